//! The files in which people keep lessons.
