//! Guards, and checks at their checkpoints.
