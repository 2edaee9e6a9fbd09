//! Reading an operator's keys and words. The terminal is raw only while one key is awaited.

use std::io;

use console::{Key, Term};

use crate::cli::{Console, Style};
use crate::edge::env;
use crate::error::{Error, Result};

/// One answer that a key gives.
pub struct Choice<T> {
    pub key: char,
    /// Holds the key's letter.
    pub word: &'static str,
    pub meaning: String,
    pub value: T,
}

/// The value of the key that is pressed. `None` is `q`, Ctrl-C, Ctrl-D, or a terminal that has gone.
pub fn key<T: Copy>(console: &mut Console<'_>, choices: &[Choice<T>]) -> Option<T> {
    let marked = |key: char, word: &str| word.replacen(key, &format!("[{}]", Style::Command.paint(key)), 1);
    let words: Vec<_> = choices.iter().map(|choice| marked(choice.key, choice.word)).collect();
    loop {
        console.prompt(format!("{} {} {}", words.join(" "), marked('q', "quit"), marked('?', "?")));
        let pressed = loop {
            match Term::stdout().read_key_raw() {
                Ok(Key::CtrlC | Key::Char('\u{4}')) | Err(_) => break 'q',
                Ok(Key::Char(key)) => break key.to_ascii_lowercase(),
                // An Enter out of habit must not answer the next item.
                Ok(_) => {}
            }
        };
        console.line(pressed.to_string());
        match choices.iter().find(|choice| choice.key == pressed) {
            Some(choice) => return Some(choice.value),
            None if pressed == 'q' => return None,
            None => {
                let keys = choices.iter().map(|choice| (choice.key, choice.meaning.as_str()));
                let keys = keys.chain([('q', "stop here; what you have decided is kept")]);
                console.wrapped_table(
                    2,
                    keys.map(|(key, meaning)| vec![Style::Command.paint(key), meaning.to_owned()]),
                );
            }
        }
    }
}

/// A typed line. `None` if it is empty.
pub fn line(console: &mut Console<'_>, question: &str) -> Option<String> {
    console.prompt(question);
    let mut typed = String::new();
    if io::stdin().read_line(&mut typed).is_err() || !typed.ends_with('\n') {
        console.line("");
        return None;
    }
    // The further lines of a paste would be taken for keys, and approve what nobody has read.
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
    Some(typed.trim().to_owned()).filter(|typed| !typed.is_empty())
}

/// `text` as the operator leaves it in their editor. `None` if they empty it.
pub fn in_editor(console: &mut Console<'_>, text: &str) -> Result<Option<String>> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(env::var).find(|name| !name.trim().is_empty());
    let program = named.unwrap_or_else(|| if cfg!(windows) { "notepad.exe" } else { "vi" }.to_owned());
    // The space keeps a lesson that begins like a comment from being taken for one.
    let guard = if text.starts_with('#') { " " } else { "" };
    let draft = format!(
        "{guard}{text}\n\n# Word the rule as an agent should read it. Its lines are joined into one.\n\
         # Lines that begin with \"# \" are left out. An empty text changes nothing.\n"
    );
    console.flush();
    let edited = dialoguer::Editor::default().executable(&program).require_save(false).edit(&draft);
    let edited = edited.map_err(|dialoguer::Error::IO(cause)| {
        Error::new(format!("cannot edit with `{program}`: {cause}"))
            .hint("set VISUAL or EDITOR to your editor")
    })?;
    let kept: Vec<_> =
        edited.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with("# ")).collect();
    Ok(Some(kept.join(" ")).filter(|text| !text.trim().is_empty()))
}
