//! What the rule files cost, and what could go. Nothing here does I/O.
