//! The native half of the Python package. Reports cross as the JSON that the commands print, and
//! `mojiscope/__init__.py` gives them their types.

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::borrow::Cow;
    use std::ffi::OsString;
    use std::io::{self, Write};
    use std::path::PathBuf;
    use std::sync::LazyLock;

    use mojiscope::{Cleanup, Detector, Edit, Encoding, Error, Fixer, Outcome};
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
    use pyo3::types::{PyBytes, PyString};
    use serde_json::json;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    fn value_error(error: impl ToString) -> PyErr {
        PyValueError::new_err(error.to_string())
    }

    fn detector(language: Option<&str>, among: &[String]) -> PyResult<Detector> {
        let among: Result<Vec<Encoding>, _> = among.iter().map(|name| name.parse()).collect();
        let detector = Detector::new().among(among.map_err(value_error)?);
        match language {
            Some(tag) => detector.language(tag).map_err(value_error),
            None => Ok(detector),
        }
    }

    /// A longer text is repaired without the GIL. For a shorter one, letting go of it takes too long.
    const WORTH_RELEASING: usize = 1 << 10;

    /// `fix` of a `str` without options. A text that needs no repair comes back as the same object.
    #[pyfunction]
    fn fix_str<'py>(text: Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        static FIXER: LazyLock<Fixer> = LazyLock::new(Fixer::new);
        let (py, given): (_, PyBackedStr) = (text.py(), text.extract()?);
        let fix = || FIXER.fix_str(&given);
        Ok(match if given.len() < WORTH_RELEASING { fix() } else { py.detach(fix) } {
            Cow::Borrowed(_) => text,
            Cow::Owned(fixed) => PyString::new(py, &fixed),
        })
    }

    /// A `Fixer` with its options.
    #[pyclass(frozen, name = "Fixer")]
    struct PythonFixer(Fixer);

    #[pymethods]
    impl PythonFixer {
        #[new]
        fn new(
            guess: bool,
            min_confidence: Option<f64>,
            encoding: Option<&str>,
            format: Option<&str>,
            language: Option<&str>,
            also: Vec<String>,
            fields: Vec<String>,
        ) -> PyResult<Self> {
            let also: Result<Vec<Cleanup>, _> = also.iter().map(|name| name.parse()).collect();
            let fixer = Fixer::new().guess(guess).detector(detector(language, &[])?);
            let mut fixer = fixer.also(also.map_err(value_error)?).fields(fields);
            if let Some(confidence) = min_confidence {
                fixer = fixer.min_confidence(confidence).map_err(value_error)?;
            }
            if let Some(name) = encoding {
                fixer = fixer.encoding(name.parse().map_err(value_error)?);
            }
            if let Some(name) = format {
                fixer = fixer.format(name).map_err(value_error)?;
            }
            Ok(Self(fixer))
        }

        fn fix(&self, input: &Bound<'_, PyAny>) -> PyResult<String> {
            if !input.is_instance_of::<PyString>() {
                return Ok(self.run(input)?.0);
            }
            let text: PyBackedStr = input.extract()?;
            Ok(input.py().detach(|| self.0.fix_str(&text).into_owned()))
        }

        /// Writes the repaired file to a binary stream, in flat memory.
        fn fix_file(&self, py: Python<'_>, path: PathBuf, stream: Py<PyAny>) -> PyResult<()> {
            match py.detach(|| self.0.fix_file(path, Stream(stream), drop)) {
                Ok(_) => Ok(()),
                Err(Error::Read(error) | Error::Write(error)) => Err(error.into()),
                Err(other) => Err(value_error(other)),
            }
        }

        fn explain(&self, input: &Bound<'_, PyAny>) -> PyResult<String> {
            let (text, edits, outcome) = self.run(input)?;
            let Outcome { encodings, confidence, changed, lossy, warnings, .. } = outcome;
            let encodings: Vec<_> = encodings.into_iter().map(Encoding::name).collect();
            let report = json!({
                "text": text, "edits": edits, "encodings": encodings, "confidence": confidence,
                "changed": changed, "lossy": lossy, "warnings": warnings,
            });
            Ok(report.to_string())
        }

        /// The index and the repair of each value that changes.
        fn fix_values(&self, py: Python<'_>, values: Vec<PyBackedStr>) -> Vec<(usize, String)> {
            py.detach(|| {
                let values: Vec<&str> = values.iter().map(|value| &**value).collect();
                let fixed = self.0.fix_values(&values).into_iter().enumerate();
                let changed = fixed.filter(|(_, value)| matches!(value, Cow::Owned(_)));
                changed.map(|(index, value)| (index, value.into_owned())).collect()
            })
        }
    }

    impl PythonFixer {
        fn run(&self, input: &Bound<'_, PyAny>) -> PyResult<(String, Vec<Edit>, Outcome)> {
            let py = input.py();
            if input.is_instance_of::<PyString>() {
                let text: PyBackedStr = input.extract()?;
                let fixed = py.detach(|| self.0.fix_text(&text));
                return Ok((fixed.text, fixed.edits, fixed.outcome));
            }
            let bytes = input.cast::<PyBytes>()?.as_bytes();
            let fixed = py.detach(|| self.0.fix(bytes)).map_err(value_error)?;
            let text = String::from_utf8(fixed.output).map_err(|_| {
                value_error("binary values in this input cannot be a str; use `mojiscope fix -o`")
            })?;
            Ok((text, fixed.edits, fixed.outcome))
        }
    }

    /// A buffered binary stream of Python's, whose `write` takes all that it is given.
    struct Stream(Py<PyAny>);

    impl Write for Stream {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Python::attach(|py| {
                self.0.call_method1(py, "write", (PyBytes::new(py, bytes),)).map(drop)
            })?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    /// The text of some bytes, with U+FFFD for each invalid sequence, and the start and end of each of those.
    #[pyfunction]
    fn decode(
        py: Python<'_>,
        name: &str,
        data: PyBackedBytes,
    ) -> PyResult<(String, Vec<(u64, u64)>)> {
        let encoding: Encoding = name.parse().map_err(value_error)?;
        Ok(py.detach(|| {
            let text = encoding.decode(&data);
            let tokens =
                text.contains('\u{FFFD}').then(|| encoding.tokens(&data)).into_iter().flatten();
            let invalid = tokens.filter(|token| token.is_invalid());
            (text, invalid.map(|it| (it.offset, it.offset + it.length as u64)).collect())
        }))
    }

    /// The bytes of a text, or the first character that the encoding lacks.
    #[pyfunction]
    fn encode<'py>(
        py: Python<'py>,
        name: &str,
        text: PyBackedStr,
    ) -> PyResult<(Bound<'py, PyBytes>, Option<char>)> {
        let encoding: Encoding = name.parse().map_err(value_error)?;
        Ok(match encoding.encode(&text) {
            Ok(bytes) => (PyBytes::new(py, &bytes), None),
            Err(lack) => (PyBytes::new(py, b""), Some(lack.character)),
        })
    }

    #[pyfunction]
    fn detect(
        py: Python<'_>,
        data: PyBackedBytes,
        language: Option<&str>,
        among: Vec<String>,
    ) -> PyResult<String> {
        let detector = detector(language, &among)?;
        Ok(py.detach(|| json!(detector.detect(&data)).to_string()))
    }

    #[pyfunction]
    fn run_command_line(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| mojiscope::run_command_line(&args))
    }
}
