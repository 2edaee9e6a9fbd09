//! The ways in which agents are connected: hooks, `install`, `doctor` and MCP.

mod doctor;
mod hooks;
mod install;
mod mcp;
