//! `lessons forget`

use super::{Context, Exit};
use crate::error::{Error, Result};

/// Drop the kept copy of a lesson whose note was overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons forget")]
pub struct Args {}

pub fn run(_: Args, _: &mut Context<'_>) -> Result<Exit> {
    Err(Error::new("this command is not built yet"))
}
