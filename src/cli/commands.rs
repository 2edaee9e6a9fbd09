//! The table of commands.

use super::{Context, Exit};
use crate::error::Result;

/// Each command is a module with `Args`, whose doc comment is its help, and `run`.
macro_rules! commands {
    ($($name:ident => $module:ident,)+) => {
        // Building the arguments of every command would take longer than a hook's whole work.
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command { $($name(Box<super::$module::Args>)),+ }

        impl Command {
            pub fn run(self, context: &mut Context<'_>) -> Result<Exit> {
                match self { $(Self::$name(args) => super::$module::run(*args, context)),+ }
            }
        }
    };
}

commands! {
    Note => note,
    Find => find,
    Link => link,
    Inject => inject,
    Vote => vote,
    DeadEnd => dead_end,
    Outcome => outcome,
    Close => close,
    Reflect => reflect,
    Scan => scan,
    Propose => propose,
    Maintain => maintain,
    Review => review,
    Approve => approve,
    Reject => reject,
    Retire => retire,
    Edit => edit,
    Add => add,
    Tidy => tidy,
    Forget => forget,
    Pr => pr,
    Sync => sync,
    Status => status,
    List => list,
    Show => show,
    Log => log,
    Audit => audit,
    Report => report,
    Init => init,
    Install => install,
    Doctor => doctor,
    Completions => completions,
    Check => check,
    Enforce => enforce,
    Hook => hook,
    Mcp => mcp,
}
