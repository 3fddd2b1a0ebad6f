//! Where the files come from that `extends` and `use` name.

use crate::diagnostic::Source;

/// Finds the files that a rules file names. The library reads no files by itself.
pub trait Loader {
    /// The file that `reference` means when `from` names it, or why it cannot be had.
    ///
    /// The same file has to come back under the same name each time.
    fn load(&self, from: &Source, reference: &str) -> Result<Source, String>;
}
