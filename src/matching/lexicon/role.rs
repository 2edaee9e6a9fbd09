//! The parts that words of grammar play.

/// What a word without content does in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing that matters here: "the", "is".
    Stop,
    /// Stands between two things that cannot trade places: "to", "over".
    Preposition,
    /// Stands between two things that can: "and".
    And,
    /// As `And`, but after a comma it begins a consequence.
    Or,
    /// Denies what follows: "never", "avoid".
    Not,
    /// Denies what precedes, as Japanese does.
    NotBehind,
    /// Denies its whole clause: "is forbidden".
    Forbidden,
    /// Denies what follows if that is a gerund, and is otherwise a content word: "stop".
    Cease,
    /// "Prefer", which makes `Instead` of the next `Over`.
    Prefer,
    /// Otherwise a preposition.
    Over,
    /// Denies what follows or, after `Not`, makes it a condition.
    Without,
    /// Names the choice not taken: "instead of".
    Instead,
    Before,
    After,
    /// `Before`, written behind its clause, as in Chinese.
    BeforeBehind,
    AfterBehind,
    /// Begins the later of two steps.
    Then,
    /// Limits a ban: "unless", "until".
    Unless,
    /// Begins a clause that can give advice: "so", "but".
    Clause,
    /// Begins a condition: "if", "when".
    If,
    /// Begins a clause that only explains: "because", "otherwise".
    Aside,
    /// Shows that its clause tells what once happened: "was", "yesterday".
    Past,
    /// A content word all the same: an irregular past tense.
    PastForm,
    Comma,
    /// The end of a sentence.
    End,
}

impl Role {
    /// The role of the words in a section of a list.
    pub fn of_section(name: &str) -> Option<Self> {
        Some(match name {
            "stop" => Self::Stop,
            "preposition" => Self::Preposition,
            "and" => Self::And,
            "or" => Self::Or,
            "not" => Self::Not,
            "not-behind" => Self::NotBehind,
            "forbidden" => Self::Forbidden,
            "cease" => Self::Cease,
            "prefer" => Self::Prefer,
            "over" => Self::Over,
            "without" => Self::Without,
            "instead" => Self::Instead,
            "before" => Self::Before,
            "after" => Self::After,
            "before-behind" => Self::BeforeBehind,
            "after-behind" => Self::AfterBehind,
            "then" => Self::Then,
            "unless" => Self::Unless,
            "clause" => Self::Clause,
            "if" => Self::If,
            "aside" => Self::Aside,
            "past-form" => Self::PastForm,
            "past" => Self::Past,
            _ => return None,
        })
    }
}
