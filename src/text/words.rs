//! The word lists, in one file a language. `words/en.txt` explains each list.

/// A language with word lists of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    German,
    Spanish,
    Portuguese,
    Russian,
    Chinese,
    Japanese,
}

impl Language {
    pub const ALL: [Self; 7] = [
        Self::English,
        Self::German,
        Self::Spanish,
        Self::Portuguese,
        Self::Russian,
        Self::Chinese,
        Self::Japanese,
    ];

    /// Each line of the lists `[topic.name]`, with its list's name.
    pub fn lines(self, topic: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let mut list = None;
        let written = self.file().lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        written.filter_map(move |line| {
            let Some(header) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) else {
                return Some((list?, line));
            };
            list = header.strip_prefix(topic).and_then(|rest| rest.strip_prefix('.'));
            None
        })
    }

    fn file(self) -> &'static str {
        match self {
            Self::English => include_str!("words/en.txt"),
            Self::German => include_str!("words/de.txt"),
            Self::Spanish => include_str!("words/es.txt"),
            Self::Portuguese => include_str!("words/pt.txt"),
            Self::Russian => include_str!("words/ru.txt"),
            Self::Chinese => include_str!("words/zh.txt"),
            Self::Japanese => include_str!("words/ja.txt"),
        }
    }
}

/// The entries of one line.
pub fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// Each entry of the lists `[topic.name]` in every language, with its list's name.
pub fn of(topic: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = Language::ALL.into_iter().flat_map(move |language| language.lines(topic));
    lines.flat_map(|(list, line)| entries(line).map(move |entry| (list, entry)))
}

/// The words of a list's entry, divided as a text's are.
pub fn words_of(entry: &str) -> impl Iterator<Item = &str> {
    let is_letter = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    entry.split(move |c: char| !is_letter(c) && c != '\'').filter(|word| !word.is_empty())
}
