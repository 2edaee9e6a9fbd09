//! Finds and streams the clients' transcripts.
