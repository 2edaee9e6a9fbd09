//! A change of one record.

use super::Record;

/// One record, before and after. `None` is a record that does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub before: Option<Record>,
    pub after: Option<Record>,
}

impl Change {
    pub fn create(record: Record) -> Self {
        Self { before: None, after: Some(record) }
    }

    pub fn update(before: &Record, after: Record) -> Self {
        Self { before: Some(before.clone()), after: Some(after) }
    }

    pub fn remove(record: &Record) -> Self {
        Self { before: Some(record.clone()), after: None }
    }

    /// The record as it will be, or as it last was.
    pub fn record(&self) -> Option<&Record> {
        self.after.as_ref().or(self.before.as_ref())
    }
}
