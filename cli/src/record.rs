//! Saved games: readable TOML that holds the rules as they were.

use std::collections::BTreeMap;
use std::path::Path;

use korong::{Engine, ErrorKind, Loader, Match, Rules, Source, printable};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::failure::{Failure, Outcome};
use crate::{files, output};

const FORMAT: u32 = 1;
pub const RECORD_BYTES: usize = 64 << 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesFile {
    name: String,
    /// What its `extends` and `use` led to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    links: BTreeMap<String, String>,
    text: String,
}

/// `M` is a move's text, with its place while a file is being read.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record<M = String> {
    format: u32,
    game: String,
    /// Who sat in each seat.
    pub players: Vec<String>,
    /// The number of the player who gave the game up, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resigned: Option<usize>,
    /// Outcomes of rolls are among them.
    moves: Vec<M>,
    options: BTreeMap<String, toml::Value>,
    /// The game's own file comes first.
    rules: Vec<RulesFile>,
}

impl<M> Loader for Record<M> {
    fn load(&self, from: &Source, reference: &str) -> Result<Source, String> {
        let target = self.rules.iter().find(|file| file.name == from.name()).and_then(|file| file.links.get(reference));
        let file = self
            .rules
            .iter()
            .find(|file| Some(&file.name) == target)
            .ok_or_else(|| format!("the saved game does not hold `{reference}`"))?;
        Ok(Source::new(&file.name, &file.text))
    }
}

impl Record {
    pub fn of(played: &Match, players: &[String]) -> Record {
        let (game, rules) = (played.game(), played.game().rules());
        // Where a file lay on its author's disk is nobody else's business.
        let name = |index: usize| match Path::new(rules.sources()[index].name())
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
        {
            short if rules.sources().iter().filter(|other| other.name().ends_with(&*short)).count() > 1 => {
                format!("{index}/{short}")
            }
            short => short.into_owned(),
        };
        let files = rules.sources().iter().enumerate().map(|(index, source)| RulesFile {
            name: name(index),
            links: rules
                .links()
                .filter(|(from, ..)| *from == index)
                .map(|(_, reference, to)| (reference.to_owned(), name(to)))
                .collect(),
            text: source.text().replace("\r\n", "\n"),
        });
        Record {
            format: FORMAT,
            game: rules.title().to_owned(),
            players: players.to_vec(),
            resigned: None,
            moves: played.moves().map(|chosen| game.text(chosen)).collect(),
            options: game.options().iter().map(|option| (option.name.clone(), option.value.clone().into())).collect(),
            rules: files.collect(),
        }
    }

    pub fn to_toml(&self) -> String {
        toml::to_string_pretty(self).expect("a record is plain data")
    }

    pub fn replay(&self, engine: Engine) -> Outcome<Match> {
        let mut played = self.start(engine)?;
        played.play_all(&self.moves.join(";"))?;
        Ok(played)
    }
}

impl<M> Record<M> {
    fn start(&self, engine: Engine) -> Outcome<Match> {
        let own = self.rules.first().ok_or(Failure::Fault("the saved game holds no rules".into()))?;
        let text = |value: &toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let values: Vec<String> = self.options.values().map(text).collect();
        let options: Vec<(&str, &str)> =
            self.options.keys().zip(&values).map(|(name, value)| (&**name, &**value)).collect();
        let game = Rules::load(Source::new(&own.name, &own.text), self)?.game_on(engine, &options);
        let game = game.map_err(|error| {
            if error.kind() == ErrorKind::Usage {
                Failure::Fault(format!("the saved options are damaged: {}", error.summary()))
            } else {
                error.into()
            }
        })?;
        Ok(Match::new(&game)?)
    }
}

/// A saved game, read and played through.
pub struct Opened {
    pub played: Match,
    pub players: Vec<String>,
    /// Counted from 0.
    pub resigned: Option<usize>,
}

pub fn open(path: &Path, engine: Engine) -> Outcome<Opened> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let (text, name) = (files::read_text(path, RECORD_BYTES)?, path.display());
    let text = text.trim_start_matches('\u{feff}');
    let damaged = |at: usize, message: &str| {
        Failure::Fault(format!(
            "{name}:{}: {message}",
            text.as_bytes()[..at.min(text.len())].split(|&byte| byte == b'\n').count()
        ))
    };
    let unreadable = |error: toml::de::Error| {
        damaged(
            error.span().map_or(0, |span| span.start),
            &format!("this is not a sound saved game: {}", error.message()),
        )
    };
    let Version { format } = toml::from_str(text).map_err(unreadable)?;
    if format != FORMAT {
        return Err(Failure::Fault(format!(
            "{name} is in format {format}, and this korong reads format {FORMAT}; a newer korong may open it"
        )));
    }
    let record: Record<Spanned<String>> = toml::from_str(text).map_err(unreadable)?;
    let mut played =
        record.start(engine).inspect_err(|_| output::note(&printable(&format!("In the saved game {name}:"))))?;
    for (index, written) in record.moves.iter().enumerate() {
        let outcome = played.position().parse(written.get_ref()).and_then(|chosen| played.play(chosen));
        outcome.map_err(|error| {
            damaged(written.span().start, &format!("move {} cannot be played: {}", index + 1, error.summary()))
        })?;
    }
    if record.resigned.is_some_and(|player| !(1..=played.game().players()).contains(&player)) {
        return Err(damaged(text.find("\nresigned").map_or(0, |at| at + 1), "no such player can have resigned"));
    }
    Ok(Opened { played, players: record.players, resigned: record.resigned.map(|player| player - 1) })
}
