//! `lessons list`

use super::phrases::count;
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::lesson::{Review, State, Tag};
use crate::ops::list::{self, Filter, Listing, Row};

/// List the lessons that have a record
///
/// A filter takes several values, repeated or with commas, and keeps a lesson that has any of them.
/// A lesson must pass every filter.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons list --state active,decaying\n  lessons list --review rejected --tag rule"
)]
pub struct Args {
    /// Only in this state: new, active, decaying or inactive
    #[arg(long, value_delimiter = ',')]
    state: Vec<State>,
    /// Only with this review: pending, approved or rejected
    #[arg(long, value_delimiter = ',')]
    review: Vec<Review>,
    /// Only with this tag: rule, pattern, heuristic or untagged
    #[arg(long, value_delimiter = ',')]
    tag: Vec<Tag>,
    /// Only those that name this role; a lesson for every role names none
    #[arg(long, alias = "role", value_name = "ROLE", value_delimiter = ',')]
    who: Vec<String>,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let filter = Filter { states: args.state, reviews: args.review, tags: args.tag, roles: args.who };
    context.emit(&list::run(&context.workspace()?, &filter)?, text)
}

fn text(console: &mut Console<'_>, listing: &Listing) {
    console.table(0, listing.lessons.iter().map(row));
    match (listing.lessons.len(), listing.filtered_out) {
        (0, 0) => console.say("No lesson has a record yet. `lessons scan` shows those in your notes."),
        (0, all) => console.say(format!("Of {}, none passes these filters.", count(all, "lesson"))),
        _ => {}
    }
    console.warnings(&listing.warnings);
}

fn row(row: &Row) -> Vec<String> {
    let review = match (row.review, row.request) {
        (Review::Approved, Some(request)) => Style::Strong.paint(format!("{request}?")),
        (review, _) => review.to_string(),
    };
    vec![
        Style::Id.paint(row.id),
        Style::of(row.state).paint(row.state),
        review,
        Style::Faint.paint(row.tag),
        row.title.clone(),
    ]
}
