//! `lessons pr`, against a bare repository, a stand-in for each forge's API, and a real Gitea.

/// Makes a test of a function of a `Team` for each stand-in, and with `and NAME` for Gitea.
macro_rules! on_stand_ins {
    ($($name:ident $(and $real:ident)?),+ $(,)?) => {$(
        mod $name {
            use crate::pr::team::{Hosting, Team};

            #[test]
            fn stand_in() {
                super::$name(&Team::on(Hosting::StandIn));
            }

            #[test]
            #[ignore = "needs gh: .ci/checks/github"]
            fn real_gh() {
                super::$name(&Team::on(Hosting::GitHub));
            }

            $(
                #[test]
                #[ignore = "needs a Gitea server: .ci/checks/gitea"]
                fn $real() {
                    super::$name(&Team::on(Hosting::Gitea));
                }
            )?
        }
    )+};
}

macro_rules! on_every_forge {
    ($($name:ident),+ $(,)?) => { on_stand_ins!($($name and real_gitea),+); };
}

mod answers;
mod branches;
mod clones;
mod faults;
mod http;
mod install;
mod rolling;
mod stand_in;
mod team;
mod tls;
