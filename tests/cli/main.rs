//! Tests that drive the real binary and real Git, in a sealed environment. One module a subject.
#![expect(clippy::disallowed_methods, reason = "the ban is for the product")]

mod sandbox;

mod agents;
mod close;
mod commits;
mod core_loop;
#[cfg(unix)]
mod docs;
mod enforce;
mod faults;
mod frozen;
mod gate;
#[cfg(unix)]
mod guards;
mod kills;
mod layout;
mod lifecycle;
mod links;
mod maintain;
mod manners;
mod missing;
mod note;
mod overview;
mod packets;
#[cfg(unix)]
mod pr;
mod reading;
#[cfg(unix)]
mod reflect;
#[cfg(unix)]
mod review;
mod rule_files;

mod tidy;
mod timeline;
