//! Standard output and standard error. Nothing here panics on a closed pipe.

use std::io::{self, Write};

use korong::Diagnostic;

pub const WIDTH: usize = 80;

/// Prints a result, and a line break after it.
pub fn line(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(format!("{}\n", text.trim_end_matches('\n')).as_bytes())?;
    stdout.flush()
}

pub fn json(value: &impl serde::Serialize) -> io::Result<()> {
    line(&serde_json::to_string(value)?)
}

/// Prints a remark to standard error. If that is closed, there is nobody to tell.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    let has_colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    for diagnostic in diagnostics {
        _ = write!(anstream::stderr(), "{}", diagnostic.render(has_colour));
    }
}

/// "1 move", "2 moves".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
