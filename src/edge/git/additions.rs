//! What commits, the index or the work tree add.
