//! The table of commands.

use super::{Context, Exit};
use crate::error::Result;

/// Each command is a module with `Args`, whose doc comment is its help, and `run`.
macro_rules! commands {
    ($($name:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command { $($name(Box<super::$module::Args>)),+ }

        impl Command {
            pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
                match self { $(Self::$name(args) => super::$module::run(*args, context)),+ }
            }
        }
    };
}

commands! {
    // Agents: notes.
    Note => note,

    // Agents: recurrence.
    Find => find,
    Link => link,
    Scan => scan,

    // Agents: packets.
    Inject => inject,
    Vote => vote,
    DeadEnd => dead_end,

    // Agents: outcomes.
    Outcome => outcome,
    Close => close,
    Maintain => maintain,

    Propose => propose,

    // Operators.
    Review => review,
    Approve => approve,
    Reject => reject,
    Retire => retire,
    Edit => edit,
    Sync => sync,
    Pr => pr,

    // Seeing.
    Status => status,
    List => list,
    Show => show,
    Log => log,
    Audit => audit,
    Report => report,

    // Set-up.
    Init => init,
    Install => install,
    Completions => completions,

    // Machines.
    Check => check,
    Enforce => enforce,
}
