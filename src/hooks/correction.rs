//! Tells when a prompt corrects the agent, which is the moment to write a lesson down.

use crate::text::wording::is_cjk;

/// It is worded as a fact of the project: agents distrust context that reads like a command from nowhere.
pub const REMINDER: &str = "That prompt reads as a correction. If it is one, this project's practice is to \
    write the note first: `lessons note \"what to do next time\" --tag rule`.";

const CUES: &str = include_str!("words/corrections.txt");

/// A correction comes at the start. What follows is mostly the work, or pasted matter.
const CHARS_READ: usize = 500;

pub fn is_one(prompt: &str) -> bool {
    let text = own_words(prompt);
    let section = |name: &'static str| {
        let lines = CUES.lines().skip_while(move |line| *line != name).skip(1);
        lines.take_while(|line| !line.is_empty()).flat_map(|line| line.split(", "))
    };
    let spaced = |cue: &str| if cue.contains(is_cjk) { cue.to_owned() } else { format!(" {cue} ") };
    let opens = |cue: &str| text.trim_start().starts_with(spaced(cue).trim_start());
    let text = section("[harmless]").fold(text.clone(), |text, phrase| text.replace(&spaced(phrase), " _ "));
    // A bare "no" answers a question.
    let is_harmless =
        text.starts_with(" _ ") || matches!(text.trim(), "no |" | "nope |" | "nein |" | "não |" | "нет |");
    !is_harmless && section("[opening]").any(opens)
        || section("[anywhere]").any(|cue| text.contains(&spaced(cue)))
}

/// The prompt's first words, without code and quotations: in lower case, without apostrophes, with
/// `|` for a pause, and with a space on either side of each.
fn own_words(prompt: &str) -> String {
    let start: String = prompt.trim_start().chars().take(CHARS_READ).collect();
    let lines: Vec<_> = start.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    let text =
        lines.join("\n").to_lowercase().replace("```", "`").replace(['\'', '’'], "").replace(" - ", ",");
    let prose = text.split(['`', '"', '“', '”']).step_by(2).flat_map(|part| part.chars().chain([' ']));
    let marked: String = prose
        .map(|c| match c {
            c if c.is_alphanumeric() => c.to_string(),
            c if ",.!?;:—–…\n，。！？、".contains(c) => " | ".to_owned(),
            _ => " ".to_owned(),
        })
        .collect();
    let mut words: Vec<_> = marked.split_whitespace().chain(["|"]).collect();
    words.dedup_by(|a, b| *a == "|" && *b == "|");
    format!(" {} ", words.join(" "))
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
