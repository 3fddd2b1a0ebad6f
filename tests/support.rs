use korong::{
    Bundled, Engine, Error, Game, Match, Move, OptionValues, Playouts, Position, Random, Rules, Source, Turn, Viewer,
};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

pub const ENGINES: [Engine; 3] = [Engine::Interpreter, Engine::Hooks, Engine::Jit];

/// The start of a small game, for tests to go on from.
pub const PREAMBLE: &str = "game \"Test\"\nboard grid(3, 3)\nplayers White, Black\npiece stone(owner: Player)\n";

pub fn load(text: &str) -> Result<Rules, Error> {
    Rules::load(Source::new("test.rules", text), &Bundled)
}

pub fn pairs(options: &str) -> Vec<(&str, &str)> {
    options.split_whitespace().map(|option| option.split_once('=').unwrap()).collect()
}

/// A bundled game from its name and options, as in "amoba width=3".
pub fn game_on(engine: Engine, described: &str) -> Game {
    let (name, options) = described.split_once(' ').unwrap_or((described, ""));
    Rules::bundled(name).unwrap().game_on(engine, &pairs(options)).unwrap()
}

pub fn game(described: &str) -> Game {
    game_on(Engine::default(), described)
}

pub fn played(game: &Game, moves: &str) -> Match {
    let mut played = Match::new(game).unwrap();
    played.play_all(moves).unwrap();
    played
}

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// A random game of at most `most` moves.
pub fn random_game(game: &Game, seed: u64, most: usize) -> Match {
    let (mut played, mut random) = (Match::new(game).unwrap(), random(seed));
    while let Some(chosen) = played.position().random_move(&mut random).unwrap().filter(|_| played.moves().len() < most)
    {
        played.play(chosen).unwrap();
    }
    played
}

/// Each position of a game, from the start.
pub fn positions(played: &Match) -> Vec<Position> {
    let mut positions = vec![played.game().start().unwrap()];
    for chosen in played.moves() {
        let mut next = positions.last().unwrap().clone();
        next.play(chosen).unwrap();
        positions.push(next);
    }
    positions
}

/// Options that the game accepts, with numbers near the low end of their range or their default.
pub fn random_options(name: &str, seed: u64) -> String {
    let (default, mut random) = (game(name), random(seed));
    loop {
        let settings = default.options().iter().map(|option| match &option.values {
            OptionValues::Range(low, high) => format!(
                "{}={}",
                option.name,
                random.random_range(*low..=(*high).min(option.value.parse::<i64>().unwrap() + 3))
            ),
            OptionValues::Listed(values) => format!("{}={}", option.name, values.choose(&mut random).unwrap()),
        });
        let options = settings.collect::<Vec<_>>().join(" ");
        if default.rules().game_on(Engine::Interpreter, &pairs(&options)).is_ok() {
            return options;
        }
    }
}

/// What all layers have to agree on. A fault counts by its code.
fn facts(position: &Position) -> Result<impl PartialEq + std::fmt::Debug + use<>, Error> {
    let mut moves = position.moves()?;
    moves.sort_unstable();
    let view = position.view(Viewer::Referee)?;
    Ok((position.turn(), moves, position.weights()?, position.winners(), view.players, view.cells))
}

/// Has each of `games` draw a random game, and holds the first, the interpreter, and itself to it
/// at every move. Gives how many moves were compared.
pub fn assert_layers_agree(games: &[Game], seed: u64, most: u32, context: &str) -> usize {
    let mut compared = 0;
    let Ok(reference) = games[0].start() else {
        assert!(games.iter().all(|game| game.start().is_err()), "{context}");
        return 0;
    };
    for game in games {
        let (seed, start) = (random(seed).next_u64(), game.start().unwrap());
        let mut playouts = Playouts::recorded(&start).unwrap();
        let outcome = playouts.run(seed, most);
        let trail: Vec<(usize, Move)> = playouts.trail().collect();
        let (mut own, mut expected) = (start.clone(), reference.clone());
        for (index, &(player, chosen)) in trail.iter().enumerate() {
            let at = format!(
                "{context}\nafter {:?}",
                trail[..index].iter().map(|(_, chosen)| game.text(*chosen)).collect::<Vec<_>>()
            );
            let (Ok(own_facts), Ok(expected_facts)) = (facts(&own), facts(&expected)) else { return compared };
            assert_eq!(own_facts, expected_facts, "{at}");
            assert_eq!(player, expected.mover(), "{at}");
            assert!(
                expected.is_legal(chosen).unwrap() && own.is_legal(chosen).unwrap(),
                "{} is not legal in {at}",
                game.text(chosen)
            );
            if own.play(chosen).is_err() | expected.play(chosen).is_err() {
                return compared;
            }
            compared += 1;
        }
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                assert!(expected.moves().is_err(), "only a playout fails: {error}\n{context}");
                return compared;
            }
        };
        assert_eq!(
            (outcome.is_finished, outcome.winners),
            (expected.turn() == Turn::Over, expected.winner_bits()),
            "{context}"
        );
        assert_eq!(outcome.moves as usize, trail.len(), "{context}");
        let mut plain = Playouts::new(&start).unwrap();
        assert_eq!(plain.run(seed, most).unwrap(), outcome, "{context}");
        if outcome.is_finished {
            assert_eq!(plain.scores().ok(), expected.scores().ok(), "{context}");
        }
    }
    compared
}
