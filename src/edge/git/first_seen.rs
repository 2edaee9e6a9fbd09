//! The day on which Git first saw a line.
