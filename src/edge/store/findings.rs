//! What readers found, on disk.
