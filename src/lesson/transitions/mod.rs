//! Every change of a record's review, state, request and history.
//!
//! | File | Who |
//! |---|---|
//! | `by_person` | A person. Each takes a [`Signature`]. |
//! | `pull_request` | A person, through what they did on a forge. |
//! | `by_hand` | A person, through a line or a setting that they wrote. |
//! | `automatic` | Nobody. None of these approves, rejects or retires, or takes such a decision back. |

mod automatic;
mod by_hand;
mod by_person;
mod pull_request;

use jiff::Timestamp;

use super::history::WHOEVER_MERGES;

/// Who decided, and when.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub at: Timestamp,
    pub by: &'a str,
}

impl Signature<'_> {
    /// For a decision that is only shown, or lies on a branch: it holds once a person merges it.
    pub fn of_whoever_merges(at: Timestamp) -> Self {
        Self { at, by: WHOEVER_MERGES }
    }
}

/// What an operator changes while approving.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    pub text: Option<String>,
    /// `Some(None)` is packets only.
    pub target: Option<Option<String>>,
}

#[cfg(test)]
impl super::Record {
    /// A rule that was proposed at `at`, and given this answer at once.
    pub fn reviewed(id: super::Id, title: &str, review: super::Review, at: Timestamp) -> Self {
        let (record, signed) =
            (Self::new(id, title, super::Tag::Rule).proposed(at, None, ""), Signature { at, by: "Ada" });
        match review {
            super::Review::Pending => record,
            super::Review::Approved => {
                record.approve(None, &Amendment::default(), signed).remove(0).after.unwrap()
            }
            super::Review::Rejected => record.reject("too slow", signed).unwrap(),
        }
    }
}
