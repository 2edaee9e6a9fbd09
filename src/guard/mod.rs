//! Decides whether a tool call or a change breaks a lesson. Nothing here does I/O.

mod act;

pub use act::Act;
