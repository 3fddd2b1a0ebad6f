//! The files that the editor has open, which take the place of those on disk.

use std::collections::BTreeMap;

use korong::workbench::Analysis;
use korong::{Loader, Source};
use url::Url;

use crate::files::{Disk, is_path};

#[derive(Default)]
pub struct Workspace {
    open: BTreeMap<String, Source>,
    /// Copies of bundled files, so that the editor has something to jump to.
    bundled: Option<tempfile::TempDir>,
}

impl Loader for Workspace {
    fn load(&self, from: &Source, reference: &str) -> Result<Source, String> {
        let saved = Disk.load(from, reference)?;
        Ok(self.open.values().find(|open| open.name() == saved.name()).cloned().unwrap_or(saved))
    }
}

impl Workspace {
    pub fn set(&mut self, uri: &str, text: Option<&str>) {
        let path = Url::parse(uri).ok().and_then(|url| url.to_file_path().ok());
        match text {
            Some(text) => self.open.insert(
                uri.to_owned(),
                Source::new(path.map_or(uri.to_owned(), |path| path.to_string_lossy().into_owned()), text),
            ),
            None => self.open.remove(uri),
        };
    }

    pub fn uris(&self) -> Vec<String> {
        self.open.keys().cloned().collect()
    }

    /// Whether the file at `uri` is one of `sources`. One that has been closed may be.
    pub fn is_among(&self, uri: &str, sources: &[Source]) -> bool {
        self.open.get(uri).is_none_or(|own| sources.iter().any(|source| source.name() == own.name()))
    }

    pub fn analyse(&self, uri: &str) -> Option<Analysis> {
        Some(Analysis::new(self.open.get(uri)?.clone(), self))
    }

    pub fn uri_of(&mut self, source: &Source) -> Option<String> {
        if let Some((uri, _)) = self.open.iter().find(|(_, open)| open.name() == source.name()) {
            return Some(uri.clone());
        }
        let mut path = std::path::absolute(source.name()).ok()?;
        if !is_path(source.name()) {
            self.bundled = self.bundled.take().or_else(|| tempfile::tempdir().ok());
            path = self.bundled.as_ref()?.path().join(format!("{}.rules", source.name()));
            std::fs::write(&path, source.text()).ok()?;
        }
        Url::from_file_path(path).ok().map(String::from)
    }
}
