//! Tells when a prompt corrects the agent, which is the moment to write a lesson down.

use crate::text::phrases::{self, Hit, Phrases};
use crate::text::words;

/// It is worded as a fact of the project: agents distrust context that reads like a command from nowhere.
pub const REMINDER: &str = "That prompt reads as a correction. If it is one, this project's practice is to \
    write the note first: `lessons note \"what to do next time\" --tag rule`.";

/// A correction comes at the start. What follows is mostly the work, or pasted matter.
const CHARS_READ: usize = 500;

pub fn is_one(prompt: &str) -> bool {
    let text = own_words(prompt);
    let hits = Phrases::new(words::of("corrections")).find(&text);
    let of = |list: &'static str| hits.iter().filter(move |hit| hit.label == list).map(|hit| &hit.range);
    let mut signs =
        of("opening").filter(|sign| sign.start == 0 && !only_answers(&text, &hits)).chain(of("anywhere"));
    signs.any(|sign| !of("harmless").any(|harmless| harmless.start < sign.end && sign.start < harmless.end))
}

/// Whether an opening "no" stands alone, or goes on to say that all is well: "No, that is fine".
fn only_answers(text: &str, hits: &[Hit<&str>]) -> bool {
    let is_in = |list: &str, at: usize| hits.iter().any(|hit| hit.label == list && hit.range.contains(&at));
    let clause: Vec<_> = phrases::words(text)
        .skip_while(|(word, at)| *word == "|" || is_in("answer", *at))
        .map_while(|(word, at)| (word != "|").then_some(at))
        .collect();
    is_in("answer", 0)
        && clause.iter().all(|at| is_in("content", *at) || is_in("padding", *at))
        && (clause.is_empty() || clause.iter().any(|at| is_in("content", *at)))
}

/// The prompt from its first word, without code, quotations and apostrophes.
fn own_words(prompt: &str) -> String {
    let start: String = prompt.trim_start().chars().take(CHARS_READ).collect();
    let lines: Vec<_> = start.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    let text = phrases::fold(&lines.join(" | ")).replace("```", "`").replace('\'', "");
    let prose: Vec<_> = text.split(['`', '"', '“', '”']).step_by(2).collect();
    prose.join(" ").trim_start_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrections_are_recognised() {
        for prompt in [
            "No, I told you to use pnpm",
            "no i said the OTHER file",
            "No. Use tabs.",
            "nope - wrong branch",
            "That’s not what I asked for",
            "You forgot the tests again",
            "Why did you delete my notes?",
            "Thanks, but you didn't run the linter",
            "How many times do I have to say it",
            "Stop adding comments everywhere",
            "Wrong!",
            "No, that is not fine",
            "No, use the good one",
            "No, that's fine, but you forgot the tests",
            "I've already told you",
            "Don't ever do that again",
            "不对，我说过要先备份",
            "Nein, ich habe dir gesagt, dass das nicht geht",
            "Нет, я же просил",
        ] {
            assert!(is_one(prompt), "{prompt}");
        }
    }

    #[test]
    fn other_prompts_are_not_taken_for_one() {
        for prompt in [
            "",
            "No",
            "No, thanks",
            "No, that is fine",
            "no that is totally okay for now",
            "No, it's all good. Now add the tests",
            "Nope, that works",
            "No, leave it as it is",
            "Nein, danke",
            "Nope, looks good",
            "Again, thanks",
            "No, that's all for today",
            "no problem, carry on",
            "No tests exist yet, add some",
            "Now add a note about the release",
            "Stop the dev server",
            "Wrong passwords should lock the account",
            "Show \"You forgot your password\" on that page",
            "What does this mean?\n```\nerror: you didn't pass a key\n```",
            "Answer this:\n> No, I told you Friday",
            "Tell me if you missed anything",
            "No sé cómo hacerlo",
        ] {
            assert!(!is_one(prompt), "{prompt}");
        }
    }
}
