//! Reads a line that is not Bash, such as PowerShell, by its plain words. Quotes, comments and
//! here-documents still hold text, and every bracket or separator begins a new command.

use super::{Script, Streams, bash};

/// Words that stand before a command without being its program.
const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "="];

enum Token {
    Word(String),
    /// Such as `>` or `2>>`.
    Redirect(String),
    Separator,
}

pub(super) fn read(line: &str, script: &mut Script) {
    let tokens = Lexer { rest: line, heredoc_ends: Vec::new() }.collect::<Vec<_>>();
    for tokens in tokens.split(|token| matches!(token, Token::Separator)) {
        let (mut words, mut streams, mut operator) = (Vec::new(), Streams::default(), None);
        for token in tokens {
            match (token, operator.take()) {
                (Token::Redirect(next), _) => operator = Some(next),
                (Token::Word(path), Some(operator)) => {
                    streams.outputs.extend(bash::output(operator, path.clone()))
                }
                (Token::Word(word), None) => words.push(word.clone()),
                (Token::Separator, _) => {}
            }
        }
        let is_preamble = |word: &&String| KEYWORDS.contains(&word.as_str()) || word.contains('=');
        // PowerShell assigns with `$name = command`.
        let variable = usize::from(words.get(1).is_some_and(|word| word == "="));
        let start = variable + words[variable..].iter().take_while(is_preamble).count();
        if start < words.len() || !streams.outputs.is_empty() {
            script.run(&words[start..], streams);
        }
    }
}

struct Lexer<'a> {
    rest: &'a str,
    /// The words that end the here-documents which begin on this line.
    heredoc_ends: Vec<String>,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    /// Takes the text up to the first character that `ends` it.
    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn skip(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> String {
        let mut word = String::new();
        loop {
            word.push_str(self.take_until(|c| c.is_whitespace() || "'\";|&(){}<>`".contains(c)));
            if self.skip("'") {
                word.push_str(self.take_until(|c| c == '\''));
                self.skip("'");
            } else if self.skip("\"") {
                while !self.rest.is_empty() && !self.skip("\"") {
                    if self.skip("\\\"") || self.skip("`\"") {
                        word.push('"');
                    } else {
                        word.push_str(self.take(self.rest.chars().next().map_or(0, char::len_utf8)));
                    }
                }
            } else {
                return word;
            }
        }
    }

    fn skip_heredocs(&mut self) {
        for end in std::mem::take(&mut self.heredoc_ends) {
            while !self.rest.is_empty() {
                let line = self.take_until(|c| c == '\n');
                self.skip("\n");
                if line.trim() == end {
                    break;
                }
            }
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            self.take_until(|c| c == '\n' || !c.is_whitespace());
            let first = self.rest.chars().next()?;
            if ["\\\n", "\\\r\n", "`\n", "`\r\n"].iter().any(|continued| self.skip(continued)) {
                continue;
            } else if first == '#' {
                self.take_until(|c| c == '\n');
            } else if self.skip("\n") {
                self.skip_heredocs();
                return Some(Token::Separator);
            } else if !self.rest.starts_with("<<<") && (self.skip("<<-") || self.skip("<<")) {
                self.take_until(|c| c != ' ');
                let end = self.word();
                self.heredoc_ends.push(end);
            } else if self.rest.strip_prefix(['1', '2', '&']).unwrap_or(self.rest).starts_with(['<', '>']) {
                let start = self.take(1);
                return Some(Token::Redirect(format!("{start}{}", self.take_until(|c| !"<>&|".contains(c)))));
            } else if ";|&(){}`".contains(first) {
                self.take(1);
                return Some(Token::Separator);
            } else {
                return Some(Token::Word(self.word()));
            }
        }
    }
}
