//! Turns an agent's repeated mistakes into rules that a person approved.

mod lesson;
mod matching;
mod notes;
mod promotion;
mod store;
