//! The rule files of a workspace, and the rules written in them by hand.
