//! Sheets for a reader, and the checking of its answers. Nothing here does I/O.
