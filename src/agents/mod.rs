//! What each client loads, sends and accepts: one file a client.
