//! Valid text that causes trouble: invisible characters, look-alike letters, mixed line endings, and
//! what else `cleanup/` would change and people do not write on purpose.

mod calm;
mod display_order;
mod scanner;
mod suspicion;
#[cfg(test)]
mod tests;
mod twice_escaped;
mod words;

pub use scanner::{CONTEXT, Scanner};
pub use suspicion::{LineEnd, Suspicion};
