//! Reads a command line with Bash's grammar.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::{Output, Script, Streams, plain};

/// The parser reports every 100 steps, and a line that needs more reports is read by its plain
/// words. Counting steps, unlike time, gives the same answer on every machine.
const MOST_REPORTS: usize = 2_000;

/// Deeper syntax is read by its plain words, so that the stack cannot overflow.
const MOST_DEPTH: usize = 100;

/// Adds the commands of `line` to `script`. False, with nothing added, if it is not Bash.
pub(super) fn read(line: &str, script: &mut Script) -> bool {
    let Some(tree) = parse(line) else { return false };
    Walk { line, depth: 0 }.statement(tree.root_node(), Extras::default(), script);
    true
}

/// False if the shell would see more in `line` than one program and its words.
pub fn is_one_command(line: &str) -> bool {
    let Some(tree) = parse(line) else { return !line.contains(['|', ';', '&', '<', '>']) };
    let statements = children(tree.root_node());
    let is_compound =
        |node: &Node<'_>| node.kind().ends_with("_substitution") || node.kind().ends_with("_redirect");
    matches!(&statements[..], [only] if only.kind().ends_with("command") && !children(*only).iter().any(is_compound))
        && !line.trim_end().ends_with([';', '&'])
}

fn parse(line: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut reports = 0;
    let mut limit = |_: &ParseState| {
        reports += 1;
        if reports > MOST_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut limit);
    let mut text = |at: usize, _| line.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut text, None, Some(options)).filter(|tree| !tree.root_node().has_error())
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// What a statement's surroundings give to it.
#[derive(Default)]
struct Extras<'t> {
    /// From the command before it in a pipe.
    input: Option<String>,
    /// The grammar hangs them on a whole list or pipe, though they belong to its last command.
    redirects: Vec<Node<'t>>,
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    line: &'a str,
    depth: usize,
}

impl Walk<'_> {
    fn text(&self, node: Node<'_>) -> &str {
        self.line.get(node.byte_range()).unwrap_or_default()
    }

    /// Adds the commands in and below `node`. Gives what the last of them prints, if that is known.
    fn statement<'t>(self, node: Node<'t>, mut extras: Extras<'t>, script: &mut Script) -> Option<String> {
        if self.depth > MOST_DEPTH {
            plain::read(self.text(node), script);
            return None;
        }
        let (inner, mut parts) = (Self { depth: self.depth + 1, ..self }, children(node));
        match node.kind() {
            "command" => inner.command(&parts, extras, script),
            "declaration_command" | "unset_command" => {
                parts.splice(0..0, node.child(0));
                inner.command(&parts, extras, script)
            }
            "redirected_statement" => {
                let body = node.child_by_field_name("body");
                extras.redirects.splice(0..0, parts.into_iter().filter(|part| Some(*part) != body));
                match body {
                    Some(body) => inner.statement(body, extras, script),
                    None => inner.command(&[], extras, script),
                }
            }
            "list" | "negated_command" | "pipeline" => {
                let last = parts.pop()?;
                for part in parts {
                    let given = Extras { input: extras.input.take(), redirects: Vec::new() };
                    extras.input = inner.statement(part, given, script).filter(|_| node.kind() == "pipeline");
                }
                inner.statement(last, extras, script)
            }
            kind => {
                if !extras.redirects.is_empty() {
                    inner.command(&[], extras, script);
                }
                let each = |script: &mut Script| {
                    parts.iter().for_each(|part| drop(inner.statement(*part, Extras::default(), script)));
                };
                if kind == "subshell" || kind.ends_with("_substitution") {
                    script.in_subshell(each)
                } else {
                    each(script)
                }
                None
            }
        }
    }

    fn command<'t>(self, parts: &[Node<'t>], extras: Extras<'t>, script: &mut Script) -> Option<String> {
        let mut simple =
            Simple { streams: Streams { input: extras.input, outputs: Vec::new() }, ..Simple::default() };
        parts.iter().chain(&extras.redirects).for_each(|part| self.gather(*part, &mut simple, script));
        let mut printed = script.run(&simple.words, simple.streams);
        for (statement, is_piped) in simple.following {
            let input = printed.filter(|_| is_piped);
            printed = self.statement(statement, Extras { input, redirects: Vec::new() }, script);
        }
        printed
    }

    /// Adds one part of a simple command to it, and to `script` the commands substituted in that part.
    fn gather<'t>(self, part: Node<'t>, simple: &mut Simple<'t>, script: &mut Script) {
        let inside = children(part);
        match part.kind() {
            "heredoc_redirect" => {
                let following = part.child_by_field_name("right");
                for part in inside {
                    match part.kind() {
                        "heredoc_start" | "heredoc_end" | "file_descriptor" => {}
                        "pipeline" if Some(part) != following => simple.following.push((part, true)),
                        _ if Some(part) == following => simple.following.push((part, false)),
                        _ => self.gather(part, simple, script),
                    }
                }
                return;
            }
            "heredoc_body" => simple.streams.input = Some(self.text(part).to_owned()),
            "herestring_redirect" => simple.streams.input = inside.last().map(|word| self.word(*word)),
            "file_redirect" => {
                // The grammar takes every word after the operator for the file, and the shell only the first.
                let mut cursor = part.walk();
                let mut words =
                    part.children_by_field_name("destination", &mut cursor).map(|word| self.word(word));
                let operator =
                    self.text(part).split(|c: char| !"0123456789<>&|".contains(c)).next().unwrap_or_default();
                simple.streams.outputs.extend(words.next().and_then(|path| output(operator, path)));
                simple.words.extend(words);
            }
            "variable_assignment" if simple.words.is_empty() => {}
            // The grammar reads `time (…)` as a command with a subshell for its argument.
            "subshell" => {}
            _ => simple.words.push(self.word(part)),
        }
        self.statement(part, Extras::default(), script);
    }

    /// A word as the program would get it.
    fn word(self, node: Node<'_>) -> String {
        let text = self.text(node);
        let inside = |quotes: usize| text.get(quotes..text.len().saturating_sub(1)).unwrap_or_default();
        match node.kind() {
            "command_name" | "concatenation" => {
                children(node).into_iter().map(|part| self.word(part)).collect()
            }
            // PowerShell's lines are often good Bash, apart from the backslashes in their paths.
            "word" if is_windows_path(text) => text.to_owned(),
            "word" => unescape(text, |_| true),
            "string" => unescape(inside(1), |c| "$`\"\\\n".contains(c)),
            "raw_string" => inside(1).to_owned(),
            "ansi_c_string" => unescape(&inside(2).replace("\\n", "\n").replace("\\t", "\t"), |_| true),
            _ => text.to_owned(),
        }
    }
}

/// A simple command while its parts are gathered.
#[derive(Default)]
struct Simple<'t> {
    words: Vec<String>,
    streams: Streams,
    /// The rest of the line on which a here-document begins, and whether a pipe leads to it.
    following: Vec<(Node<'t>, bool)>,
}

/// The file that a redirection such as `2>>` writes. `2>&1` and `<` write none.
pub(super) fn output(operator: &str, path: String) -> Option<Output> {
    let is_descriptor = operator.contains(">&") && (path == "-" || path.parse::<u8>().is_ok());
    let is_stdout = operator.starts_with(['>', '&']) || operator.starts_with("1>");
    (operator.contains('>') && !is_descriptor).then(|| Output {
        path,
        appends: operator.contains(">>"),
        is_stdout,
    })
}

fn is_windows_path(word: &str) -> bool {
    word.starts_with(".\\") || word.starts_with("..\\") || word.get(1..3) == Some(":\\")
}

/// Drops the backslash before each character that `is_escaped`, and a line break along with it.
fn unescape(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let (mut plain, mut chars) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && is_escaped(*next)) {
            Some('\n') => {}
            escaped => plain.push(escaped.unwrap_or(c)),
        }
    }
    plain
}
