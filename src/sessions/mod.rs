//! The clients' transcripts, cut down to what may hold a lesson. Nothing here does I/O.
