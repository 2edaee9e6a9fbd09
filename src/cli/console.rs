//! Everything that reaches the terminal passes through here, so that users' text cannot steer it.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use serde::Serialize;

use super::progress::Progress;
use super::table::{self, Overflow};
use crate::edge::env;
use crate::error::Error;
use crate::lesson::State;
use crate::plan::diff::Diff;
use crate::text::wording;

/// Styles travel inside strings as noncharacters, which `wording::clean` removes from users' text.
const FIRST_MARK: u32 = 0xFDD0;

#[derive(Clone, Copy, Debug)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Id,
    Good,
    Caution,
    Bad,
    Command,
    /// Words that another wording lacks.
    Differing,
}

const COLOURS: [anstyle::Style; 9] = [
    anstyle::Style::new(),
    anstyle::Style::new().bold(),
    anstyle::Style::new().dimmed(),
    AnsiColor::Magenta.on_default(),
    AnsiColor::Green.on_default(),
    AnsiColor::Yellow.on_default(),
    AnsiColor::Red.on_default(),
    AnsiColor::Cyan.on_default(),
    AnsiColor::Yellow.on_default().underline(),
];

impl Style {
    /// The style that a state has everywhere.
    pub fn of(state: State) -> Self {
        match state {
            State::New => Self::Command,
            State::Active => Self::Caution,
            State::Decaying => Self::Good,
            State::Inactive => Self::Faint,
        }
    }

    /// `text` marked to be shown in this style by `Console::line`. Styles do not nest.
    pub fn paint(self, text: impl Display) -> String {
        let mark = |style: Self| char::from_u32(FIRST_MARK + style as u32).unwrap_or(' ');
        format!("{}{text}{}", mark(self), mark(Self::Plain))
    }
}

pub struct Console<'a> {
    out: BufWriter<&'a mut dyn Write>,
    err: &'a mut dyn Write,
    /// Whether stdout takes colour.
    pub colour: bool,
    colour_err: bool,
    /// The first failure to write a result.
    failure: Option<io::Error>,
    progress: Option<Progress>,
}

impl<'a> Console<'a> {
    pub fn new(out: &'a mut dyn Write, err: &'a mut dyn Write) -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let colour_err = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        Self { out: BufWriter::new(out), err, colour, colour_err, failure: None, progress: None }
    }

    /// Shows that `command` is at work, if a second passes before anything else is written.
    pub fn working(&mut self, command: &str) {
        self.flush();
        self.progress = Progress::start(command);
    }

    /// One line of the result.
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.raw((render(text.as_ref(), self.colour) + "\n").as_bytes());
    }

    /// Rows in columns, of which the last is cut to the terminal's width.
    pub fn table(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>) {
        self.fit(indent, rows, Overflow::Cut);
    }

    /// The same, for when every word matters: the last column goes on in further lines.
    pub fn wrapped_table(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>) {
        self.fit(indent, rows, Overflow::Wrap);
    }

    /// Text that is broken between words at the terminal's width.
    pub fn paragraph(&mut self, indent: usize, text: impl AsRef<str>) {
        self.hanging(&" ".repeat(indent), text);
    }

    /// `text` after `lead`, wrapped so that its further lines begin below its first.
    pub fn hanging(&mut self, lead: &str, text: impl AsRef<str>) {
        let lines = table::wrap(lead, text.as_ref(), columns().unwrap_or(usize::MAX));
        lines.into_iter().for_each(|line| self.line(line));
    }

    fn fit(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>, overflow: Overflow) {
        let rows: Vec<_> = rows.into_iter().collect();
        let lines = table::layout(&rows, indent, columns().unwrap_or(usize::MAX), overflow);
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// A question that is answered on the same line.
    pub fn prompt(&mut self, text: impl AsRef<str>) {
        let lines =
            table::wrap("", text.as_ref(), columns().map_or(usize::MAX, |room| room.saturating_sub(3)));
        self.raw((render(&lines.join("\n"), self.colour) + " ").as_bytes());
        self.flush();
    }

    /// Bytes of the result, exactly as they are. They must already be safe to show.
    pub fn raw(&mut self, bytes: &[u8]) {
        self.progress = None;
        if self.failure.is_none() {
            self.failure = self.out.write_all(bytes).err();
        }
    }

    pub fn json(&mut self, value: &impl Serialize) {
        match serde_json::to_vec_pretty(value) {
            Ok(bytes) => [&bytes[..], b"\n"].into_iter().for_each(|bytes| self.raw(bytes)),
            Err(cause) => self.failure = Some(cause.into()),
        }
    }

    /// A diff: byte for byte into a pipe, so that `git apply` takes it, and made safe for a terminal.
    pub fn diff(&mut self, diff: &Diff) {
        if !self.colour && !io::stdout().is_terminal() {
            return self.raw(&diff.0);
        }
        let mut in_header = false;
        for line in String::from_utf8_lossy(&diff.0).lines() {
            in_header = line.starts_with("diff --git ") || in_header && !line.starts_with("@@");
            let style = match line.as_bytes().first() {
                _ if in_header => Style::Strong,
                Some(b'@') => Style::Command,
                Some(b'+') => Style::Good,
                Some(b'-') => Style::Bad,
                _ => Style::Plain,
            };
            self.line(style.paint(line));
        }
    }

    /// A message, on stderr.
    pub fn say(&mut self, text: impl AsRef<str>) {
        self.flush();
        // One write, so that nothing comes between the line and its end. A failure has nowhere to be reported.
        let _ = self.err.write_all((render(text.as_ref(), self.colour_err) + "\n").as_bytes());
    }

    pub fn hint(&mut self, text: impl Display) {
        self.say(format!("{} {text}", Style::Command.paint("hint:")));
    }

    pub fn warnings(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            self.say(format!("{} {warning}", Style::Caution.paint("warning:")));
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.say(format!("{} {}", Style::Bad.paint("error:"), error.message));
        error.hints.iter().for_each(|hint| self.hint(hint));
    }

    /// Help, the version, or a mistake in the command line.
    pub fn clap(&mut self, problem: &clap::Error) {
        let text = problem.render();
        if problem.use_stderr() {
            // It quotes what was typed, so it is shown without styles and made safe.
            self.say(text.to_string().trim_end());
        } else {
            self.raw(if self.colour { text.ansi().to_string() } else { text.to_string() }.as_bytes());
        }
    }

    /// Sends what is waiting, and tells whether all of the result so far has been written.
    pub fn flush(&mut self) -> bool {
        self.progress = None;
        if self.failure.is_none() {
            self.failure = self.out.flush().err();
        }
        self.failure.is_none()
    }

    /// Makes a failure to write the result a warning, for a command that must exit 0.
    pub fn forgive(&mut self) {
        if let Some(cause) = self.failure.replace(ErrorKind::BrokenPipe.into()) {
            self.warnings([format!("cannot write the result: {cause}")]);
        }
    }

    /// The exit code. A reader that has closed the pipe, as `head` does, is no failure.
    pub fn finish(mut self, code: u8) -> ExitCode {
        self.flush();
        match self.failure.as_ref().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
            Some(cause) => {
                self.error(&Error::new(format!("cannot write the result: {cause}")));
                ExitCode::from(code.max(1))
            }
            None => ExitCode::from(code),
        }
    }
}

/// The width to fit results to. A pipe has none, so that `grep` sees whole lines.
pub fn columns() -> Option<usize> {
    let asked =
        env::var("COLUMNS").and_then(|columns| columns.trim().parse().ok()).filter(|columns| *columns > 0);
    asked.or_else(|| console::Term::stdout().size_checked().map(|(_, columns)| columns.into()))
}

/// Text with its style marks as colours or as nothing, and without control characters.
fn render(text: &str, colour: bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match COLOURS.get((c as u32).wrapping_sub(FIRST_MARK) as usize) {
            Some(style) if colour && style.is_plain() => shown.push_str(&anstyle::Reset.to_string()),
            Some(style) if colour => shown.push_str(&style.to_string()),
            _ if matches!(c, '\n' | '\t') || !c.is_control() && !wording::is_hidden(c) => shown.push(c),
            _ => {}
        }
    }
    shown
}
