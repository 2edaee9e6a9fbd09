//! Tests that drive the real binary and real Git, in a sealed environment. One module a subject.
#![expect(clippy::disallowed_methods, reason = "the ban is for the product")]

mod sandbox;

mod close;
mod commits;
mod core_loop;
mod enforce;
mod faults;
mod guard;
mod kills;
mod lifecycle;
mod maintain;
mod note;
#[cfg(unix)]
mod pr;
mod reading;
mod rule_files;
mod timeline;
