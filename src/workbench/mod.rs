//! Tools for the authors of rules: checking by playing, tests, traces, formatting and explanations.

mod audit;
mod testing;
mod trace;

pub use audit::{Thoroughness, audit};
pub use testing::{TestResult, run_tests, uncovered};
pub use trace::trace;

pub use crate::check::manual::ManualEntry;
pub use crate::check::tree::NameRole;
