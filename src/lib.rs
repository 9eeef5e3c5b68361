//! The engine behind the mojiscope inspector.

mod detect;
mod language;

/// The private modules, for xtask, the benchmarks and the fuzz targets. Not a stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub mod detect {
        pub use crate::detect::*;
    }
    pub mod language {
        pub use crate::language::*;
    }
}
