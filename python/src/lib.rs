//! The native half of the Python package. Reports cross as the JSON that the commands print, and
//! `mojiscope/__init__.py` gives them their types.

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::borrow::Cow;
    use std::ffi::OsString;
    use std::sync::LazyLock;

    use mojiscope::{Detector, Edit, Encoding, Fixer, Outcome};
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
        ) -> PyResult<Self> {
            let mut fixer = Fixer::new().guess(guess).detector(detector(language, &[])?);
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
            Ok(self.run(input)?.0)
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
