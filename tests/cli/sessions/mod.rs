//! Lessons from the transcripts of sessions.
