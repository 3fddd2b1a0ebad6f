//! Bots think on threads of their own, so that a screen never waits for one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use korong::agents::{Agent, AgentError, Sight};
use korong::study::seed_for;
use korong::{Match, Move};

use crate::agents::AgentName;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Move,
    Hint,
}

type Answer = Result<Move, AgentError>;

pub struct Bots {
    /// For each seat, its bot, or the one that gives its person hints.
    agents: Vec<Arc<Mutex<Box<dyn Agent>>>>,
    interrupt: Arc<AtomicBool>,
    thought: Option<(Purpose, Receiver<Answer>)>,
}

impl Bots {
    pub fn new(seats: &[AgentName], seed: u64, patience: Duration) -> Bots {
        let (interrupt, adviser) = (Arc::default(), AgentName::adviser());
        let agents = seats.iter().zip(0..).filter_map(|(name, seat)| {
            if name.is_human() { &adviser } else { name }.create(seed_for(seed, seat), patience, &interrupt)
        });
        Bots { agents: agents.map(|agent| Arc::new(Mutex::new(agent))).collect(), interrupt, thought: None }
    }

    /// Has the agent of the player on turn start thinking, unless one is already.
    pub fn think(&mut self, played: &Match, purpose: Purpose) {
        if self.thought.is_some() {
            return;
        }
        let (played, agent, (sender, receiver)) =
            (played.clone(), Arc::clone(&self.agents[played.position().mover()]), mpsc::channel());
        let interrupt = Arc::clone(&self.interrupt);
        std::thread::spawn(move || {
            let Ok(mut agent) = agent.lock() else { return };
            interrupt.store(false, Ordering::Relaxed);
            if let Some(sight) = Sight::new(&played).transpose() {
                _ = sender.send(sight.map_err(AgentError::from).and_then(|sight| agent.choose(&sight)));
            }
        });
        self.thought = Some((purpose, receiver));
    }

    pub fn answer(&mut self, patience: Duration) -> Option<(Purpose, Answer)> {
        let answer = self.thought.as_ref()?.1.recv_timeout(patience).ok()?;
        Some((self.thought.take()?.0, answer))
    }

    /// Drops what is being thought about.
    pub fn stop(&mut self) {
        if self.thought.take().is_some() {
            self.interrupt.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Bots {
    fn drop(&mut self) {
        self.stop();
    }
}
