//! `lessons reflect`

use super::{Context, Exit};
use crate::error::{Error, Result};

/// Has a reader find lessons in notes and sessions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons reflect")]
pub struct Args {}

pub fn run(_: Args, _: &mut Context<'_>) -> Result<Exit> {
    Err(Error::new("this command is not built yet"))
}
