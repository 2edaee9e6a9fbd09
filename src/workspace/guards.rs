//! The guards that are in force, and their events.
