//! What a text asks for, what it forbids, and in which order: read from its words of grammar.

use super::lexicon::Role;
use super::tokens::Token;

/// How a text speaks of one of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// It is asked for, or stated.
    Affirmed,
    /// It is forbidden, or denied.
    Denied,
    /// It is only a circumstance, a reason or part of a story.
    Mentioned,
}

/// Two steps, as places of tokens.
pub struct Sequence {
    pub earlier: Vec<usize>,
    pub later: Vec<usize>,
}

#[derive(Default)]
pub struct Stance {
    /// One for each token.
    pub signs: Vec<Sign>,
    /// The content words under each negation, the one that it bears on first.
    pub denials: Vec<Vec<usize>>,
    pub sequences: Vec<Sequence>,
}

/// A stretch of words between two words of grammar that divide a sentence.
struct Clause {
    /// What began it.
    opener: Role,
    terms: Vec<usize>,
    /// The first of `terms` that a negation covers.
    denied_from: Option<usize>,
    is_story: bool,
}

impl Clause {
    fn new(opener: Role) -> Self {
        Self { opener, terms: Vec::new(), denied_from: None, is_story: false }
    }
}

impl Stance {
    pub fn of(tokens: &[Token]) -> Self {
        let mut stance = Self { signs: vec![Sign::Mentioned; tokens.len()], ..Self::default() };
        let clauses = clauses(tokens);
        for (at, clause) in clauses.iter().enumerate() {
            let previous = at.checked_sub(1).map(|at| &clauses[at]).filter(|_| clause.opener != Role::End);
            let next = clauses.get(at + 1).filter(|next| next.opener != Role::End);
            stance.read_signs(tokens, clause, previous, next);
            stance.read_order(clause, previous, clauses[at + 1..].iter().find(|next| !next.terms.is_empty()));
        }
        stance
    }

    fn read_signs(
        &mut self,
        tokens: &[Token],
        clause: &Clause,
        previous: Option<&Clause>,
        next: Option<&Clause>,
    ) {
        use Role::{After, Aside, Before, Instead, Unless, Without};
        let is_condition = |role| matches!(role, Without | Unless | Before);
        let follows_ban = previous.is_some_and(|previous| previous.denied_from.is_some());
        let denied_from = match clause.opener {
            Without if follows_ban => None,
            Without | Instead => Some(0),
            _ => clause.denied_from,
        };
        let (affirmed, denied) = clause.terms.split_at(denied_from.unwrap_or(clause.terms.len()));
        if !clause.is_story && !matches!(clause.opener, Aside | Before | After | Unless) {
            affirmed.iter().for_each(|at| self.signs[*at] = Sign::Affirmed);
        }
        // "Never push without testing" does not forbid pushing.
        if clause.is_story
            || clause.denied_from.is_some() && next.is_some_and(|next| is_condition(next.opener))
        {
            return;
        }
        denied.iter().for_each(|at| self.signs[*at] = Sign::Denied);
        let head = denied.iter().position(|at| !tokens[*at].is_helper).unwrap_or(0);
        if head < denied.len() && clause.opener != Aside {
            self.denials.push(denied[head..].to_vec());
        }
    }

    fn read_order(&mut self, clause: &Clause, previous: Option<&Clause>, next: Option<&Clause>) {
        // "Before pushing, test" has its main clause behind.
        let Some(main) = previous.filter(|previous| !previous.terms.is_empty()).or(next) else { return };
        let is_ban = main.denied_from.is_some();
        let comes_first = match clause.opener {
            Role::Before => is_ban,
            Role::After => !is_ban,
            Role::Then => false,
            Role::Without | Role::Unless if is_ban => true,
            _ => return,
        };
        let (this, main) = (clause.terms.clone(), main.terms.clone());
        let (earlier, later) = if comes_first { (this, main) } else { (main, this) };
        self.sequences.push(Sequence { earlier, later });
    }
}

fn clauses(tokens: &[Token]) -> Vec<Clause> {
    let mut clauses = Vec::new();
    let mut clause = Clause::new(Role::End);
    for (at, token) in tokens.iter().enumerate() {
        let opener = match token.role() {
            None => {
                // "Pushed a red commit" and "the push failed" tell; "use a signed tag" asks.
                let follows_term = at == 0 || tokens[at - 1].role() != Some(Role::Stop);
                clause.is_story |=
                    token.is_past && follows_term && clause.terms.is_empty() && clause.denied_from.is_none();
                clause.terms.push(at);
                continue;
            }
            Some(Role::Past) => {
                clause.is_story = true;
                continue;
            }
            Some(Role::Not) => {
                clause.denied_from = clause.denied_from.xor(Some(clause.terms.len()));
                continue;
            }
            Some(Role::NotBehind) => {
                clause.denied_from = clause.denied_from.xor(Some(clause.terms.len().saturating_sub(1)));
                continue;
            }
            Some(role @ (Role::BeforeBehind | Role::AfterBehind)) => {
                let opener = if role == Role::BeforeBehind { Role::Before } else { Role::After };
                clauses.push(Clause::new(Role::End));
                clause.opener = opener;
                Role::Comma
            }
            Some(Role::Or) if clause.opener == Role::Comma && clause.terms.is_empty() => Role::Aside,
            Some(Role::Stop | Role::Preposition | Role::And | Role::Or) => continue,
            Some(role) => role,
        };
        if clause.terms.is_empty() && clause.denied_from.is_none() && clause.opener == Role::Comma {
            clause.opener = opener;
        } else {
            clauses.push(std::mem::replace(&mut clause, Clause::new(opener)));
        }
    }
    clauses.push(clause);
    clauses
}
