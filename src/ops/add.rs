//! A person's own rule, in one step.
