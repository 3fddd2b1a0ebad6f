//! Keeps a game's file up to date, and never writes over what it did not write.

use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::files;
use crate::record::RECORD_BYTES;

#[derive(Clone, Default)]
pub enum Saver {
    #[default]
    Off,
    /// To a new file that is named like this, with a number.
    Numbered(PathBuf),
    /// With what the file holds, once there is one.
    File(PathBuf, Option<String>),
}

impl Saver {
    /// Saves among the user's other games, under a name like `name`.
    pub fn automatic(name: &str) -> Saver {
        let stem = Path::new(name).file_stem().unwrap_or("game".as_ref());
        dirs::data_dir().map_or(Saver::Off, |folder| Saver::Numbered(folder.join("korong").join(stem)))
    }

    /// Goes on with the file that a game was resumed from.
    pub fn resumed(path: &Path) -> Outcome<Saver> {
        Ok(Saver::File(path.to_owned(), Some(files::read_text(path, RECORD_BYTES)?)))
    }

    /// For another game: the file so far is left as it is.
    pub fn next(&self) -> Saver {
        match self {
            Saver::File(path, Some(_)) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                Saver::Numbered(
                    path.with_file_name(
                        stem.rsplit_once('-')
                            .filter(|(_, number)| number.parse::<u32>().is_ok())
                            .map_or(&*stem, |(name, _)| name),
                    ),
                )
            }
            unused => unused.clone(),
        }
    }

    pub fn is_wanted(&self) -> bool {
        !matches!(self, Saver::Off)
    }

    /// The file that holds the game.
    pub fn path(&self) -> Option<&Path> {
        if let Saver::File(path, Some(_)) = self { Some(path) } else { None }
    }

    pub fn write(&mut self, text: &str) -> Outcome {
        let path = match self {
            Saver::Off => return Ok(()),
            Saver::Numbered(stem) => {
                stem.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                let numbered = (1..).map(|number: u32| PathBuf::from(format!("{}-{number}.toml", stem.display())));
                let path =
                    numbered.into_iter().find(|path| path.symlink_metadata().is_err()).expect("some number is free");
                files::create(&path, text).map(|()| path)?
            }
            Saver::File(path, None) => files::create(path, text).map(|()| path.clone())?,
            Saver::File(path, Some(last)) => {
                if path.exists() && files::read_text(path, RECORD_BYTES)? != *last {
                    return Err(Failure::Fault(format!(
                        "{} has been changed from elsewhere, so it is left as it is",
                        path.display()
                    )));
                }
                files::write_atomically(path, text).map(|()| path.clone())?
            }
        };
        *self = Saver::File(path, Some(text.to_owned()));
        Ok(())
    }
}
