//! `lessons tidy`

use super::{Context, Exit};
use crate::error::{Error, Result};

/// Says what the rule files cost, and what could go
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons tidy")]
pub struct Args {}

pub fn run(_: Args, _: &mut Context<'_>) -> Result<Exit> {
    Err(Error::new("this command is not built yet"))
}
