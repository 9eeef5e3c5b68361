//! Sentences as data, and the message files that word them in each language.
//!
//! The engine returns a [`Phrase`]: the name of a message, with its arguments. The inspector words
//! it in the user's [`Locale`]. Its `Display` is English, which is what the commands print.

mod locale;
mod phrase;
#[cfg(test)]
mod tests;

pub use locale::Locale;
pub use phrase::Phrase;
pub(crate) use phrase::phrase;
