//! `lessons add`

use super::{Context, Exit};
use crate::error::{Error, Result};

/// A person's own rule, in one step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons add")]
pub struct Args {}

pub fn run(_: Args, _: &mut Context<'_>) -> Result<Exit> {
    Err(Error::new("this command is not built yet"))
}
