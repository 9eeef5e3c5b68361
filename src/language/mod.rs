//! How plausible is this text?
