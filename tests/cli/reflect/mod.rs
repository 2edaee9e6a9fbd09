//! `reflect`: sheets, answers, findings and sessions.
