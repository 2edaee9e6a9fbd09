//! Has a reader find lessons in notes and sessions.
