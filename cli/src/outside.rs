//! Another program in a seat. It is sent its view as a line of JSON, and answers with a move.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use korong::agents::{Agent, AgentError, Sight};
use korong::{Move, printable};

use crate::{input, protocol};

pub struct Outside {
    command: Vec<String>,
    patience: Duration,
    running: Option<Running>,
}

struct Running {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<String>,
}

impl Outside {
    pub fn new(command: Vec<String>, patience: Duration) -> Outside {
        Outside { command, patience, running: None }
    }

    /// A thread does the talking, because a program that stalls may not even read.
    fn start(&self) -> std::io::Result<Running> {
        let mut child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut stdin, mut stdout) =
            (child.stdin.take().expect("it is piped"), BufReader::new(child.stdout.take().expect("it is piped")));
        let ((requests, waiting), (answered, answers)) = (mpsc::channel::<String>(), mpsc::channel());
        std::thread::spawn(move || {
            waiting.iter().try_for_each(|request| {
                stdin.write_all(request.as_bytes()).ok()?;
                answered.send(input::next_line(&mut stdout).ok()??).ok()
            })
        });
        Ok(Running { child, requests, answers })
    }
}

impl Agent for Outside {
    fn choose(&mut self, sight: &Sight) -> Result<Move, AgentError> {
        let forfeit =
            |reason: String| AgentError::Forfeit(printable(&format!("`{}` {reason}", self.command.join(" "))));
        let running = match self.running.take() {
            Some(running) => running,
            None => self.start().map_err(|error| forfeit(format!("could not be started: {error}")))?,
        };
        let request =
            serde_json::to_string(&protocol::view(sight.view()?, sight.player())).expect("a view is plain data");
        _ = running.requests.send(request + "\n");
        let answer = running.answers.recv_timeout(self.patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => forfeit(format!("gave no move within {} s", self.patience.as_secs_f64())),
            RecvTimeoutError::Disconnected => forfeit("stopped without giving a move".into()),
        })?;
        let text = serde_json::from_str::<serde_json::Value>(&answer)
            .ok()
            .and_then(|json| Some(json["move"].as_str()?.to_lowercase()))
            .unwrap_or(answer.to_lowercase());
        let is_meant = |legal: &&Move| {
            sight.game().words(**legal).iter().map(|word| word.to_lowercase()).eq(text.split_whitespace())
        };
        let chosen = sight.moves().iter().find(is_meant).ok_or_else(|| {
            forfeit(format!("answered `{}`, which is not a legal move", answer.chars().take(80).collect::<String>()))
        })?;
        self.running = Some(running);
        Ok(*chosen)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
