//! Single-purpose bitboard programs that play uniformly random games from the
//! initial position on one thread: a yardstick for a generic engine.
//!
//! ```text
//! rustc -O -C target-cpu=native tests/baseline/limit.rs -o limit
//! limit GAME SECONDS     time random playouts, print one JSON line
//! limit GAME --perft D   count the move sequences of exactly D plies
//! ```
//!
//! Every ply is played and tested for the end of the game before the next one
//! is played. Playouts and perft share the code that applies the rules.

mod connect_four;
mod gomoku;
mod loa;
mod pente;
mod yavalath;

use std::env;
use std::os::raw::{c_int, c_long};
use std::process;

const USAGE: &str = "usage: limit GAME SECONDS | limit GAME --perft DEPTH
games: connect-four, gomoku, yavalath, pente, loa";

/// The end of a game, as seen by the player who made the last move.
#[derive(Clone, Copy)]
enum Outcome {
    Win,
    Loss,
    Draw,
}

/// A position of a two-player game in which turns strictly alternate.
trait Game: Clone {
    type Move: Copy;

    fn initial() -> Self;

    /// The legal moves of an unfinished game.
    fn moves(&self) -> Vec<Self::Move>;

    /// Plays a legal move and returns the outcome if it ends the game.
    fn play(&mut self, mv: Self::Move) -> Option<Outcome>;

    /// Plays one random game and returns its outcome and its length in plies.
    fn playout(rng: &mut Rng) -> (Outcome, usize);
}

/// A Weyl sequence scrambled by one wide multiplication (the wyrand scheme).
struct Rng(u64);

impl Rng {
    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let wide = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (wide >> 64) as u64 ^ wide as u64
    }

    /// A number in `0..n`, uniform to within `n / 2^64`.
    #[inline(always)]
    fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.next()) * n as u128) >> 64) as usize
    }
}

/// An unordered list of empty cells with constant-time random removal.
struct Empties<const N: usize> {
    cells: [u16; N],
    len: usize,
}

impl<const N: usize> Empties<N> {
    const ALL: Self = {
        let mut cells = [0; N];
        let mut cell = 0;
        while cell < N {
            cells[cell] = cell as u16;
            cell += 1;
        }
        Empties { cells, len: N }
    };

    #[inline(always)]
    fn take(&mut self, index: usize) -> usize {
        let cell = self.cells[index];
        self.len -= 1;
        self.cells[index] = self.cells[self.len];
        usize::from(cell)
    }

    #[inline(always)]
    fn take_random(&mut self, rng: &mut Rng) -> usize {
        self.take(rng.below(self.len))
    }

    #[inline(always)]
    fn push(&mut self, cell: usize) {
        self.cells[self.len] = cell as u16;
        self.len += 1;
    }
}

/// The processor time used so far by the calling thread.
fn thread_cpu_seconds() -> f64 {
    #[repr(C)]
    struct Timespec {
        seconds: c_long,
        nanoseconds: c_long,
    }
    unsafe extern "C" {
        fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int;
    }
    const CLOCK_THREAD_CPUTIME_ID: c_int = if cfg!(target_os = "macos") { 16 } else { 3 };

    let mut time = Timespec {
        seconds: 0,
        nanoseconds: 0,
    };
    // SAFETY: `time` is a writable value with the layout of a C `timespec`.
    let status = unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "the thread CPU clock is unavailable");
    time.seconds as f64 + time.nanoseconds as f64 * 1e-9
}

fn benchmark<G: Game>(name: &str, seconds: f64) {
    /// Playouts between two readings of the clock.
    const ROUND: u64 = 4096;

    let mut rng = Rng(1);
    let (mut playouts, mut plies, mut draws) = (0u64, 0u64, 0u64);
    let mut wins = [0u64; 2];
    let start = thread_cpu_seconds();
    let elapsed = loop {
        for _ in 0..ROUND {
            let (outcome, length) = G::playout(&mut rng);
            plies += length as u64;
            match outcome {
                Outcome::Win => wins[1 - length % 2] += 1,
                Outcome::Loss => wins[length % 2] += 1,
                Outcome::Draw => draws += 1,
            }
        }
        playouts += ROUND;
        let elapsed = thread_cpu_seconds() - start;
        if elapsed >= seconds {
            break elapsed;
        }
    };
    println!(
        "{{\"game\":\"{name}\",\"playouts\":{playouts},\"plies\":{plies},\
         \"cpu_seconds\":{elapsed:.6},\"playouts_per_second\":{:.0},\
         \"plies_per_second\":{:.0},\"wins\":[{},{}],\"draws\":{draws}}}",
        playouts as f64 / elapsed,
        plies as f64 / elapsed,
        wins[0],
        wins[1],
    );
}

fn perft<G: Game>(game: &G, depth: u32) -> u64 {
    let leaves_after = |mv| {
        let mut next = game.clone();
        match next.play(mv) {
            None => perft(&next, depth - 1),
            Some(_) => 0,
        }
    };
    match depth {
        0 => 1,
        1 => game.moves().len() as u64,
        _ => game.moves().into_iter().map(leaves_after).sum(),
    }
}

/// Runs the command in `args`; `None` if it is malformed.
fn run<G: Game>(name: &str, args: &[String]) -> Option<()> {
    match args {
        [flag, depth] if flag == "--perft" => {
            println!("{}", perft(&G::initial(), depth.parse().ok()?));
        }
        [seconds] => {
            let is_duration = |seconds: &f64| seconds.is_finite() && *seconds > 0.0;
            benchmark::<G>(name, seconds.parse().ok().filter(is_duration)?);
        }
        _ => return None,
    }
    Some(())
}

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let done = args
        .split_first()
        .and_then(|(name, rest)| match name.as_str() {
            "connect-four" => run::<connect_four::ConnectFour>(name, rest),
            "gomoku" => run::<gomoku::Gomoku>(name, rest),
            "yavalath" => run::<yavalath::Yavalath>(name, rest),
            "pente" => run::<pente::Pente>(name, rest),
            "loa" => run::<loa::Loa>(name, rest),
            _ => None,
        });
    if done.is_none() {
        eprintln!("{USAGE}");
        process::exit(2);
    }
}
