//! Tells a command's options from their values and from its operands.
//!
//! Only a program knows which of its options take a value, so `programs.txt` says it for the common
//! ones. Of any other option, the next word may be either.

const PROGRAMS: &str = include_str!("programs.txt");

/// Options that take no value in any program that has them.
const SWITCHES: [&str; 12] = [
    "--help",
    "--version",
    "--verbose",
    "--quiet",
    "--silent",
    "--debug",
    "--force",
    "--yes",
    "--global",
    "--dry-run",
    "--recursive",
    "--all",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Arg<'a> {
    /// One letter of a cluster, or a whole word such as `--force`.
    Option {
        name: String,
        /// What is, or may be, its value.
        value: Option<&'a str>,
    },
    Operand {
        text: &'a str,
        /// It follows an option of which we do not know whether it takes a value.
        may_be_value: bool,
    },
}

/// What `programs.txt` says of a program, or of one of its subcommands.
#[derive(Clone, Copy, Default)]
pub struct Syntax(&'static str);

impl Syntax {
    /// `name` is such as `git` or `git commit`.
    pub fn of(name: &str) -> Option<Self> {
        let mut entries =
            PROGRAMS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'));
        entries.find(|(names, _)| names.split(", ").any(|known| known == name)).map(|(_, facts)| Self(facts))
    }

    fn has(self, fact: &str) -> bool {
        self.0.split(' ').any(|known| known == fact)
    }

    /// Whether the order of its operands means nothing, as with the files of `rm`.
    pub fn is_unordered(self) -> bool {
        self.has("unordered")
    }

    /// `None` if it is not known.
    fn takes_value(self, option: &str) -> Option<bool> {
        if self.0.split(' ').any(|known| known.strip_suffix('=') == Some(option)) {
            return Some(true);
        }
        let is_switch = self.has("complete") || self.has(option) || SWITCHES.contains(&option);
        (is_switch || option.starts_with("--no-")).then_some(false)
    }

    /// Whether `word`, which begins with a dash, is one option and not a cluster of letters.
    fn is_whole(self, word: &str) -> bool {
        word.starts_with("--") || self.has("one-dash") || !word[1..].starts_with(char::is_alphabetic)
    }

    /// The options in `word`. The last may have its value attached.
    fn split(self, word: &str) -> (Vec<String>, Option<&str>) {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        if self.is_whole(word) {
            return (vec![name.to_owned()], value);
        }
        let mut letters = Vec::new();
        for (at, letter) in name.char_indices().skip(1) {
            letters.push(format!("-{letter}"));
            let rest = &word[at + letter.len_utf8()..];
            if self.takes_value(&letters[letters.len() - 1]) == Some(true) && !rest.is_empty() {
                return (letters, Some(rest.strip_prefix('=').unwrap_or(rest)));
            }
        }
        if reads_as_a_word(name) { (vec![name.to_owned()], value) } else { (letters, value) }
    }

    /// Where the first operand is in `words`, for a program that reads no option after it.
    pub fn first_operand(self, words: &[String]) -> usize {
        let mut at = 0;
        while let Some(word) = words.get(at).filter(|word| is_option(word)) {
            at += 1;
            if word == "--" {
                break;
            }
            let (names, value) = self.split(word);
            let takes_value = names.last().and_then(|name| self.takes_value(name)) == Some(true);
            at += usize::from(takes_value && value.is_none());
        }
        at.min(words.len())
    }
}

/// `-delete` and `-auto-approve` are words, while `-rf` and `-avzhP` are clusters.
fn reads_as_a_word(option: &str) -> bool {
    const LONGEST_USUAL_CLUSTER: usize = 5;
    let letters = &option[1..];
    !letters.chars().all(char::is_alphanumeric)
        || letters.len() > LONGEST_USUAL_CLUSTER && letters.chars().skip(1).all(char::is_lowercase)
}

fn is_option(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    name.len() > 1 && name.starts_with('-')
}

/// The arguments of `program`, in their order.
pub fn read<'a>(program: &str, words: &'a [String]) -> Vec<Arg<'a>> {
    let mut syntax = Syntax::of(program).unwrap_or_default();
    let (mut args, mut words) = (Vec::new(), words.iter().map(String::as_str).peekable());
    let (mut may_be_value, mut options_ended, mut has_subcommand) = (false, false, false);
    while let Some(word) = words.next() {
        if options_ended || !is_option(word) {
            // `cargo +nightly publish`
            may_be_value |= args.is_empty() && word.starts_with('+') && syntax.has("+");
            if !has_subcommand && let Some(own) = Syntax::of(&format!("{program} {word}")) {
                (syntax, has_subcommand) = (own, true);
            }
            has_subcommand |= !may_be_value;
            args.push(Arg::Operand { text: word, may_be_value: std::mem::take(&mut may_be_value) });
            continue;
        }
        options_ended = word == "--";
        let (mut names, attached) = syntax.split(word);
        let Some(last) = names.pop() else { continue };
        let takes_value =
            if attached.is_some() || options_ended { Some(false) } else { syntax.takes_value(&last) };
        let value = match takes_value {
            Some(true) => words.next(),
            Some(false) => attached,
            None => words.peek().copied().filter(|next| !is_option(next)),
        };
        may_be_value = takes_value.is_none();
        args.extend(names.into_iter().map(|name| Arg::Option { name, value: None }));
        args.push(Arg::Option { name: last, value });
    }
    args
}

pub fn operands<'a>(args: &[Arg<'a>]) -> Vec<&'a str> {
    let text = |arg: &Arg<'a>| match arg {
        Arg::Operand { text, .. } => Some(*text),
        Arg::Option { .. } => None,
    };
    args.iter().filter_map(text).collect()
}

/// The value of the first option that has one of `names`, if there is such an option.
pub fn find<'a>(args: &[Arg<'a>], names: &[&str]) -> Option<Option<&'a str>> {
    args.iter().find_map(|arg| match arg {
        Arg::Option { name, value } if names.contains(&name.as_str()) => Some(*value),
        _ => None,
    })
}
