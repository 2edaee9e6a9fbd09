//! A person's own workspace, beside every project's.
