//! The commands that rule files name without forbidding them, which a new guard should not deny unseen.

use super::{Line, suggest};
use crate::formats::handwritten::Form;
use crate::text::markdown::{Span, spans, unticked};

/// The line itself in a fence of commands, and otherwise its code spans.
pub fn commands<'a>(line: &Line<'a>) -> Vec<&'a str> {
    if line.form() == Form::Command {
        return vec![line.text];
    }
    let forbidden = suggest::from(line.text, &[], &|_| true).commands;
    let code = spans(line.text).into_iter().filter_map(|span| match span {
        Span::Code(code) => Some(unticked(code)),
        Span::Prose(_) => None,
    });
    code.filter(|code| !forbidden.iter().any(|it| it == code)).collect()
}
