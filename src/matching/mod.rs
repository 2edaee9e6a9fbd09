//! Scores how alike two wordings are.
