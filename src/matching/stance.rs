//! What a text asks for, what it forbids, and in which order: read from its words of grammar.

use super::lexicon::{Cue, Role};
use super::tokens::{Class, Token};

/// How a clause speaks of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    /// It advises, or states a fact.
    Claim,
    /// It says when the advice applies.
    Condition,
    /// It gives a reason, a consequence or a time.
    Aside,
    /// It tells what once happened, which is often the opposite of the advice.
    Story,
}

/// The words between two marks or conjunctions.
pub struct Clause {
    opener: Role,
    pub mood: Mood,
    /// The places of its content words.
    pub terms: Vec<usize>,
    /// The first of `terms` that a negation covers.
    denied_from: Option<usize>,
    /// It ends with "first", or begins with it.
    is_first: bool,
    /// What follows and limits it: "never push *without* testing" does not forbid pushing.
    pub limit: Option<Role>,
}

impl Clause {
    fn new(opener: Role) -> Self {
        Self { opener, mood: Mood::Claim, terms: Vec::new(), denied_from: None, is_first: false, limit: None }
    }

    pub fn affirmed(&self) -> &[usize] {
        &self.terms[..self.denied_from.unwrap_or(self.terms.len())]
    }

    pub fn denied(&self) -> &[usize] {
        &self.terms[self.affirmed().len()..]
    }

    /// Two negations cancel.
    fn negate(&mut self, from: usize) {
        self.denied_from = self.denied_from.xor(Some(from));
    }
}

/// Two steps, as places in `Stance::clauses`.
pub struct Sequence {
    pub earlier: usize,
    pub later: usize,
}

pub struct Stance {
    pub clauses: Vec<Clause>,
    pub sequences: Vec<Sequence>,
}

impl Stance {
    pub fn of(tokens: &[Token]) -> Self {
        let mut stance = Self { clauses: divide(tokens), sequences: Vec::new() };
        for at in 0..stance.clauses.len() {
            stance.attach(at);
            stance.put_first(at);
        }
        // "Before and after" puts nothing in order.
        let is_both_ways = |words: &[Token]| {
            words.iter().map(Token::role).eq([Role::Before, Role::And, Role::After].map(Some))
        };
        if tokens.windows(3).any(is_both_ways) {
            stance.sequences.clear();
        }
        stance
    }

    /// Reads what a clause does to its main clause.
    fn attach(&mut self, at: usize) {
        use Role::{After, Aside, Before, If, Instead, Then, Unless, Without};
        let opener = self.clauses[at].opener;
        let main = self.main_clause(at);
        let is_ban = main.is_some_and(|main| self.clauses[main].denied_from.is_some());
        let clause = &mut self.clauses[at];
        if opener == Instead || matches!(opener, Without | Unless) && !is_ban {
            clause.negate(0);
        }
        clause.mood = match opener {
            _ if clause.mood == Mood::Story => Mood::Story,
            If | Unless => Mood::Condition,
            Aside | Before | After => Mood::Aside,
            _ => Mood::Claim,
        };
        let Some(main) = main else { return };
        if self.clauses[main].mood == Mood::Story {
            if matches!(opener, Without | Instead | Before | After | Then) {
                self.clauses[at].mood = Mood::Story;
            }
            return;
        }
        if matches!(opener, Without | Unless | Before) {
            self.clauses[main].limit = Some(opener);
        }
        let comes_first = match opener {
            Before => is_ban,
            After => !is_ban,
            Then => false,
            Without | Unless if is_ban => true,
            _ => return,
        };
        let (earlier, later) = if comes_first { (at, main) } else { (main, at) };
        self.sequences.push(Sequence { earlier, later });
    }

    /// A step that comes "first" is earlier than the advice on either side of it.
    fn put_first(&mut self, at: usize) {
        let is_step = |at: &usize| {
            let clause = &self.clauses[*at];
            clause.mood == Mood::Claim && clause.denied_from.is_none() && !clause.terms.is_empty()
        };
        if self.clauses[at].is_first && is_step(&at) {
            let others = [(0..at).rfind(is_step), (at + 1..self.clauses.len()).find(is_step)];
            self.sequences.extend(others.into_iter().flatten().map(|later| Sequence { earlier: at, later }));
        }
    }

    /// The clause before this one in its sentence or, as in "before pushing, test", the one after.
    fn main_clause(&self, at: usize) -> Option<usize> {
        let clauses = &self.clauses;
        let is_worded = |at: &usize| !clauses[*at].terms.is_empty();
        let start = (0..=at).rfind(|at| clauses[*at].opener == Role::End).unwrap_or(0);
        let mut rest = (at + 1..clauses.len()).take_while(|at| clauses[*at].opener != Role::End);
        (start..at).rfind(is_worded).or_else(|| rest.find(is_worded))
    }
}

fn divide(tokens: &[Token]) -> Vec<Clause> {
    let mut clauses = Vec::new();
    let mut clause = Clause::new(Role::End);
    for (at, token) in tokens.iter().enumerate() {
        let is_bare = clause.terms.is_empty() && clause.denied_from.is_none() && clause.opener == Role::Comma;
        let mut opener = None;
        match token.role() {
            None => {
                if is_told(tokens, at) && clause.denied_from.is_none() {
                    clause.mood = Mood::Story;
                }
                let next = tokens.get(at + 1);
                let leads = clause.terms.is_empty();
                match token.cue {
                    Some(Cue::First) => clause.is_first |= leads || next.is_none_or(|next| !next.is_term()),
                    // In "never skip or delete a test", the ban is on both verbs.
                    Some(Cue::Refusal)
                        if leads
                            && next
                                .is_some_and(|next| !matches!(next.role(), Some(Role::And | Role::Or))) =>
                    {
                        clause.negate(0);
                        continue;
                    }
                    _ => {}
                }
                clause.terms.push(at);
            }
            // "Don't amend what was pushed" is still a ban.
            Some(Role::Past) if clause.denied_from.is_none() => clause.mood = Mood::Story,
            Some(Role::Not) => clause.negate(clause.terms.len()),
            Some(Role::Without) if clause.terms.is_empty() && clause.denied_from.is_some() => {
                clause.negate(0)
            }
            Some(Role::NotBehind) => clause.negate(clause.terms.len().saturating_sub(1)),
            Some(role @ (Role::BeforeBehind | Role::AfterBehind)) => {
                clauses.push(Clause::new(Role::End));
                clause.opener = if role == Role::BeforeBehind { Role::Before } else { Role::After };
                opener = Some(Role::Comma);
            }
            Some(Role::Forbidden) => clause.negate(0),
            Some(Role::And) if clause.is_first => opener = Some(Role::Comma),
            Some(Role::Or) if is_bare => opener = Some(Role::Aside),
            Some(Role::Past | Role::Stop | Role::Prefer | Role::Preposition | Role::And | Role::Or) => {}
            role => opener = role,
        }
        match opener {
            Some(opener) if is_bare => clause.opener = opener,
            Some(opener) => clauses.push(std::mem::replace(&mut clause, Clause::new(opener))),
            None => {}
        }
    }
    clauses.push(clause);
    clauses
}

/// Whether a past form is its clause's verb, as in "pushed a red commit" or "the push failed", and
/// not an adjective, as in "use signed tags" or "is cached".
fn is_told(tokens: &[Token], at: usize) -> bool {
    let next = tokens.get(at + 1);
    tokens[at].is_past
        && match at.checked_sub(1).map(|at| tokens[at].role()) {
            None | Some(Some(Role::End)) => true,
            Some(None) => {
                next.is_none_or(|next| matches!(next.class, Class::Grammar(_) | Class::Name | Class::Number))
            }
            Some(Some(_)) => false,
        }
}
