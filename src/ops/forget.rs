//! `forget`: drop the kept copy of a lesson whose note was overwritten.
