//! Any file is a table or a clear error, and warnings name real lines.
#![no_main]

use mojiscope::internals::encoding::table::Table;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok((_, warnings)) = Table::parse("fuzz.tbl", file) {
        let line_ends = file.iter().filter(|&&byte| byte == b'\n' || byte == b'\r').count();
        assert!(warnings.iter().all(|warning| (1..=line_ends + 1).contains(&warning.line)));
    }
});
