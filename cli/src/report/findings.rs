//! What the games of a report show, and no more than that.

use korong::study::{Sample, Share};

use super::Studied;

/// Fewer games than this are not put into words or figures.
const FEWEST_GAMES: u64 = 10;
/// How many standard errors a seat has to lead by. One report in twenty finds the smaller lead by
/// chance, and more among many seats.
const LIKELY_Z: f64 = 1.96;
const SURE_Z: f64 = 3.2;
/// The same for one among all the cells of a board.
const MANY_CELLS_Z: f64 = 3.8;

pub fn is_enough(sample: &Sample) -> bool {
    sample.results.games >= FEWEST_GAMES
}

pub fn draws(sample: &Sample) -> Share {
    Share::new(sample.results.draws, sample.results.games)
}

/// Each line of a table: its heading, and a value for the random and the skilled games.
pub type Row = (String, [String; 2]);

impl Studied<'_> {
    pub fn samples(&self) -> [&Sample; 2] {
        [&self.survey.random, &self.survey.skilled]
    }

    pub fn seat_shares(&self, sample: &Sample) -> Vec<Share> {
        (0..self.view.players.len())
            .map(|seat| Share::new(sample.results.wins.get(seat).copied().unwrap_or(0), sample.results.games))
            .collect()
    }

    pub fn unused_verbs(&self) -> Vec<&str> {
        let is_unused = |verb: &&String| {
            self.survey.random.results.games > 0
                && self.samples().iter().all(|sample| !sample.verbs.contains_key(*verb))
        };
        self.survey.offered.iter().filter(is_unused).map(String::as_str).collect()
    }

    pub fn sentences(&self) -> Vec<String> {
        let (random, skilled) = (&self.survey.random, &self.survey.skilled);
        let (sample, kind) = if is_enough(skilled) { (skilled, "skilled") } else { (random, "random") };
        if !is_enough(sample) {
            return vec!["Too few games were finished to say anything. Allow more with --seconds or --games.".into()];
        }
        let mut sentences = self.balance(sample, kind);
        sentences.push(format!("{} of {kind} games are drawn.", draws(sample)));
        if sample.results.unfinished > 0 {
            sentences.push(format!(
                "{} of {kind} games had not ended when they were stopped.",
                Share::new(sample.results.unfinished, sample.results.games)
            ));
        }
        let (length, choices) = (sample.length_at(0.5), sample.choices as f64 / sample.decisions.max(1) as f64);
        sentences.push(format!(
            "A {kind} game typically takes {length} moves, with {choices:.0} to choose from on average."
        ));
        sentences.extend(self.thinking());
        if kind == "random" {
            sentences
                .push("Too few skilled games were finished to go by. Allow more with --seconds or --games.".into());
        }
        let unused = self.unused_verbs();
        sentences.extend((!unused.is_empty()).then(|| format!("Nobody ever played: {}.", unused.join(", "))));
        sentences
    }

    fn balance(&self, sample: &Sample, kind: &str) -> Vec<String> {
        let (shares, name) = (self.seat_shares(sample), |seat: usize| &self.view.players[seat].name);
        let seats = shares.len();
        let (best, worst) = (
            (0..seats).rev().max_by_key(|&seat| shares[seat].count).unwrap_or(0),
            (0..seats).min_by_key(|&seat| shares[seat].count).unwrap_or(0),
        );
        let all_wins: u64 = shares.iter().map(|share| share.count).sum();
        let leads = |z: f64| Share::at_confidence(shares[best].count, all_wins, z).low > 1.0 / seats as f64;
        let verdict = if leads(SURE_Z) {
            format!("The game favours {}.", name(best))
        } else if seats == 2 && leads(LIKELY_Z) {
            format!("The game may favour {}, but it takes more games to be sure.", name(best))
        } else {
            "These games show no advantage for any seat.".into()
        };
        match seats {
            1 => vec![format!("{} of {kind} games are won.", shares[0])],
            2 => {
                vec![format!("{} wins {} of {kind} games, and {} {}.", name(0), shares[0], name(1), shares[1]), verdict]
            }
            _ => vec![
                format!(
                    "The seats win from {} ({}) to {} ({}) of {kind} games.",
                    shares[worst],
                    name(worst),
                    shares[best],
                    name(best)
                ),
                verdict,
            ],
        }
    }

    fn thinking(&self) -> Option<String> {
        let (series, seats) = (&self.survey.thinking, self.view.players.len() as f64);
        let &[own, others] = &series.wins[..] else { return None };
        let (share, of_wins) = (Share::new(own, series.games), Share::new(own, own + others));
        let verdict = match (of_wins.low > 1.0 / seats, of_wins.high < 1.0 / seats) {
            (true, _) => "More thinking wins more",
            (_, true) => "More thinking wins less",
            _ => "These games do not show that more thinking wins more",
        };
        let fair = if seats > 2.0 { format!(", where an equal share is {:.0}%", 100.0 / seats) } else { String::new() };
        (series.games >= FEWEST_GAMES).then(|| {
            format!("{verdict}: a player who thinks four times as long as the rest wins {share} of games{fair}.")
        })
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |heading: &str, value: &dyn Fn(&Sample) -> String| {
            (
                heading.to_owned(),
                self.samples().map(|sample| if is_enough(sample) { value(sample) } else { "-".into() }),
            )
        };
        let mut rows = vec![("games".to_owned(), self.samples().map(|sample| sample.results.games.to_string()))];
        rows.extend(self.view.players.iter().enumerate().map(|(seat, player)| {
            row(&format!("{} wins", player.name), &|sample| self.seat_shares(sample)[seat].to_string())
        }));
        rows.push(row("draws", &|sample| draws(sample).to_string()));
        rows.push(row("unfinished", &|sample| sample.results.unfinished.to_string()));
        rows.push(row("moves, median", &|sample| sample.length_at(0.5).to_string()));
        rows.push(row("moves, middle 80%", &|sample| format!("{}-{}", sample.length_at(0.1), sample.length_at(0.9))));
        rows.push(row("legal moves, mean", &|sample| {
            format!("{:.1}", sample.choices as f64 / sample.decisions.max(1) as f64)
        }));
        rows
    }

    /// How games end, from the most common way.
    pub fn endings(&self) -> Vec<Row> {
        let mut rules: Vec<&String> = self.samples().iter().flat_map(|sample| sample.endings.keys()).collect();
        let count = |sample: &Sample, rule: &String| sample.endings.get(rule).copied().unwrap_or(0);
        rules.sort_by_key(|&rule| {
            (std::cmp::Reverse([count(&self.survey.skilled, rule), count(&self.survey.random, rule)]), rule)
        });
        rules.dedup();
        let share = |sample: &Sample, rule| {
            if !is_enough(sample) {
                "-".into()
            } else {
                format!("{:.1}%", 100.0 * Share::new(count(sample, rule), sample.results.games).rate())
            }
        };
        rules.into_iter().map(|rule| (rule.clone(), self.samples().map(|sample| share(sample, rule)))).collect()
    }

    pub fn has_openings(&self) -> bool {
        is_enough(&self.survey.skilled) && !self.survey.skilled.openings.is_empty()
    }

    /// Whether random games are won more often from some openings than from others.
    pub fn openings_differ(&self) -> bool {
        let shares =
            self.survey.random.openings.values().map(|&[games, wins]| Share::at_confidence(wins, games, MANY_CELLS_Z));
        let (games, wins) = shares.clone().fold((0, 0), |(games, wins), share| (games + share.of, wins + share.count));
        shares.into_iter().any(|share| !(share.low..=share.high).contains(&Share::new(wins, games).rate()))
    }

    /// How often skilled play opens on `cell`, from 0 to 1 for the favourite.
    pub fn popularity(&self, cell: &str) -> Option<f64> {
        let openings = &self.survey.skilled.openings;
        Some(openings.get(cell)?[0] as f64 / openings.values().map(|[games, _]| *games).max()?.max(1) as f64)
    }

    /// How often a random game that opens on `cell` is won by whoever opened it.
    pub fn promise(&self, cell: &str) -> Option<Share> {
        self.survey
            .random
            .openings
            .get(cell)
            .map(|&[games, wins]| Share::new(wins, games))
            .filter(|share| share.of >= 2 * FEWEST_GAMES)
    }
}

/// The rows of all the variants side by side, under the headings of any of them.
pub fn comparison(studied: &[Studied]) -> Vec<(String, Vec<String>)> {
    let tables: Vec<Vec<Row>> = studied.iter().map(Studied::rows).collect();
    let mut headings: Vec<&String> = tables
        .iter()
        .max_by_key(|rows| rows.len())
        .into_iter()
        .chain(&tables)
        .flatten()
        .map(|(heading, _)| heading)
        .collect();
    let mut seen = std::collections::BTreeSet::new();
    headings.retain(|heading| seen.insert(*heading));
    let values = |heading: &String, kind: usize| {
        tables
            .iter()
            .map(|rows| {
                rows.iter().find(|(own, _)| own == heading).map_or("-".into(), |(_, values)| values[kind].clone())
            })
            .collect()
    };
    let kinds = [(1, "skilled"), (0, "random")].into_iter();
    kinds
        .flat_map(|(kind, name)| {
            headings.iter().map(move |heading| (format!("{name}: {heading}"), values(heading, kind)))
        })
        .collect()
}
