//! A token as JSON, for `dump` and `explain`.

use serde::Serialize;

use crate::encoding::TokenKind;
use crate::explain::Subject;

#[derive(Serialize)]
pub struct TokenJson {
    offset: u64,
    length: usize,
    kind: &'static str,
    /// Empty for a BOM or a shift, so that the texts of all tokens join into the decoded text.
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl From<&Subject<'_>> for TokenJson {
    fn from(subject: &Subject) -> Self {
        let token = subject.token;
        let (reason, message) =
            subject.fault().map(|fault| (fault.reason.name(), fault.message)).unzip();
        let kind = match token.kind {
            TokenKind::Char(_) | TokenKind::Text(_) => "char",
            TokenKind::Bom => "bom",
            TokenKind::Shift => "shift",
            TokenKind::Invalid(_) => "invalid",
        };
        let text = (!token.is_invalid()).then(|| token.chars().collect());
        Self { offset: token.offset, length: token.length, kind, text, reason, message }
    }
}
