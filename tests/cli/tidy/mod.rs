//! Hand-written rules, `add` and `tidy`.
