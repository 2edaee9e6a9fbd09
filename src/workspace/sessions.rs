//! The sessions of this workspace, as a reader gets them.
