//! Tests that drive the real binary and real Git, in a sealed environment. One module a subject.

mod sandbox;

mod core_loop;
