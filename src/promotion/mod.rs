//! Decides which lessons recur.
