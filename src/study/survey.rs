//! The games behind a designer's report. They are played in rounds, each with a seed of its own,
//! and only counted, so that rounds can be played anywhere and added up in any order.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::series::{Seated, Series, add_all, seed_for};
use crate::agents::{Agent, Budget, Mcts, RandomAgent};
use crate::{Error, Match};

const RANDOM_GAMES: u64 = 100;
/// In the game that tests thinking, the others think this many times less.
const HANDICAP: u64 = 4;

/// Counts over games between like players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// The results, with a seat in the place of each agent.
    pub results: Series,
    /// How many games took each number of moves.
    pub lengths: BTreeMap<u64, u64>,
    /// How many decisions the players made.
    pub decisions: u64,
    /// How many legal moves those had in all.
    pub choices: u64,
    /// How many games each line of the rules ended.
    pub endings: BTreeMap<String, u64>,
    /// How often each verb was played.
    pub verbs: BTreeMap<String, u64>,
    /// For each cell: the games in which the first move to name a cell ended on it, and how many
    /// of those that move's maker won.
    pub openings: BTreeMap<String, [u64; 2]>,
}

/// All the games of a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// Games in which every move is random.
    pub random: Sample,
    /// Games between equal searchers.
    pub skilled: Sample,
    /// Games between one searcher, agent 0, and others that think a quarter as long.
    pub thinking: Series,
    /// The verbs that the rules offer under these options.
    pub offered: BTreeSet<String>,
}

impl Sample {
    fn add(&mut self, seated: &Seated, start: &Match) -> Result<(), Error> {
        let (game, moves) =
            (start.game(), || seated.played.moves().zip(seated.played.movers()).skip(start.moves().len()));
        self.results.merge(&Series::of_game(seated, &Vec::from_iter(0..game.players()), game.players())?);
        *self.lengths.entry(moves().count() as u64).or_default() += 1;
        self.decisions += seated.choices.len() as u64;
        self.choices += seated.choices.iter().sum::<usize>() as u64;
        if let Some(rule) = seated.played.position().ending_rule() {
            *self.endings.entry(rule).or_default() += 1;
        }
        let mut by_signature = BTreeMap::new();
        moves().for_each(|(chosen, _)| by_signature.entry(chosen.signature()).or_insert((chosen, 0)).1 += 1);
        by_signature
            .into_values()
            .for_each(|(chosen, count)| *self.verbs.entry(game.words(chosen).swap_remove(0)).or_default() += count);
        if let Some((cells, player)) = moves().find_map(|(chosen, player)| {
            Some((game.cells_of(chosen).into_iter().rfind(|cells| !cells.is_empty())?, player))
        }) {
            for cell in cells {
                let [games, wins] = self.openings.entry(cell).or_default();
                (*games, *wins) = (*games + 1, *wins + u64::from(seated.winners().contains(&player)));
            }
        }
        Ok(())
    }

    fn merge(&mut self, other: &Sample) {
        self.results.merge(&other.results);
        (self.decisions, self.choices) = (self.decisions + other.decisions, self.choices + other.choices);
        other.lengths.iter().for_each(|(length, count)| *self.lengths.entry(*length).or_default() += count);
        for (own, theirs) in [(&mut self.endings, &other.endings), (&mut self.verbs, &other.verbs)] {
            theirs.iter().for_each(|(name, count)| *own.entry(name.clone()).or_default() += count);
        }
        for (cell, counts) in &other.openings {
            self.openings
                .entry(cell.clone())
                .or_default()
                .iter_mut()
                .zip(counts)
                .for_each(|(total, more)| *total += more);
        }
    }

    /// The least length that at least this `share` of the games keep within.
    pub fn length_at(&self, share: f64) -> u64 {
        let mut so_far = 0;
        let reached = self.lengths.iter().find(|(_, count)| {
            so_far += **count;
            so_far as f64 >= share * self.results.games as f64
        });
        reached.map_or(0, |(length, _)| *length)
    }
}

impl Survey {
    /// Plays one round from `start`: some random games, a skilled one at `playouts` a move, and one
    /// that tests thinking. A game that `goes_on` breaks off is left out.
    pub fn round(
        start: &Match,
        round: u64,
        seed: u64,
        playouts: u64,
        most_moves: usize,
        goes_on: impl Fn() -> bool,
    ) -> Result<Survey, Error> {
        let (seats, seed) = (start.game().players(), seed_for(seed, round));
        let play = |part: u64, agent: &dyn Fn(usize, u64) -> Box<dyn Agent>| {
            let mut agents: Vec<_> =
                (0..seats).map(|seat| agent(seat, seed_for(seed_for(seed, part), seat as u64))).collect();
            Ok(Some(Seated::play(start, &mut agents, seed_for(seed, part), most_moves, &goes_on)?)
                .filter(|_| goes_on()))
        };
        let searcher =
            |playouts: u64, seed| Box::new(Mcts::new(Budget::Playouts(playouts.max(1)), seed)) as Box<dyn Agent>;
        let mut survey = Survey { offered: start.game().verbs(), ..Survey::default() };
        for part in 0..RANDOM_GAMES {
            play(part, &|_, seed| Box::new(RandomAgent::new(seed)))?
                .map(|seated| survey.random.add(&seated, start))
                .transpose()?;
        }
        play(RANDOM_GAMES, &|_, seed| searcher(playouts, seed))?
            .map(|seated| survey.skilled.add(&seated, start))
            .transpose()?;
        let seating: Vec<usize> = Series::seating(seats, seats, round).into_iter().map(|agent| agent.min(1)).collect();
        if seats > 1
            && let Some(seated) = play(RANDOM_GAMES + 1, &|seat, seed| {
                searcher(if seating[seat] == 0 { playouts } else { playouts / HANDICAP }, seed)
            })?
        {
            // The others' seats count one by one, so that their share can be set against the thinker's.
            survey.thinking = Series::of_game(&seated, &seating, 2)?;
            add_all(
                &mut survey.thinking.wins,
                &[0, seated.winners().iter().filter(|&&seat| seating[seat] == 1).count().saturating_sub(1) as u64],
            );
        }
        Ok(survey)
    }

    /// Adds the games of `other`.
    pub fn merge(&mut self, other: &Survey) {
        self.random.merge(&other.random);
        self.skilled.merge(&other.skilled);
        self.thinking.merge(&other.thinking);
        self.offered.extend(other.offered.iter().cloned());
    }
}
