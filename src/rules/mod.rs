//! The rule files that agents load, and the rules that people wrote in them. Nothing here does I/O.
