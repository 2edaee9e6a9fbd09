//! Says what the rule files cost, and what could go.
