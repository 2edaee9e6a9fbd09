//! Finds the lessons in a note.
