//! Finds and reads the notes of a workspace.
