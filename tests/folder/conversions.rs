// The table of inputs that every way to write is held to. The inspector's tests include it too.

/// Each input's name, encoding and bytes, and what it must become in UTF-8.
pub fn conversions() -> Vec<(&'static str, &'static str, Vec<u8>, Vec<u8>)> {
    let row =
        |name, from, input: &[u8], wanted: &[u8]| (name, from, input.to_vec(), wanted.to_vec());
    vec![
        row("a.txt", "GBK", b"\xC9\xCF\xBA\xA3\xCA\xD0\r\n", "上海市\r\n".as_bytes()),
        row(
            "a.xml",
            "ISO-8859-1",
            b"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><a>K\xF6ln</a>",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?><a>Köln</a>".as_bytes(),
        ),
        row("a.py", "KOI8-R", b"# coding: koi8-r\nx = '\xCD\xC9\xD2'\n", "# coding: utf-8\nx = 'мир'\n".as_bytes()),
        row(
            "a.sql",
            "windows-1252",
            b"-- MySQL dump\nSET NAMES latin1;\nINSERT INTO t VALUES ('s:4:\\\"Ren\xE9\\\";',_binary '\xC0\xA8');\n",
            b"-- MySQL dump\nSET NAMES utf8mb4;\nINSERT INTO t VALUES ('s:5:\\\"Ren\xC3\xA9\\\";',_binary '\xC0\xA8');\n",
        ),
        row(
            "a.eml",
            "ISO-8859-1",
            b"From: a@example.org\nContent-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: 8bit\n\nK\xF6ln\n",
            "From: a@example.org\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\nKöln\n".as_bytes(),
        ),
    ]
}
