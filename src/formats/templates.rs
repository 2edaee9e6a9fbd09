//! The files under `templates/`, compiled in.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

pub const BLOCK: &str = include_str!("../../templates/block.md");
pub const CONFIG: &str = include_str!("../../templates/config.yaml");
pub const CONFIG_FOR_CODE: &str = include_str!("../../templates/config-code.yaml");
pub const HOW_TO: &str = include_str!("../../templates/how-to.md");
pub const QUEUE: &str = include_str!("../../templates/queue.md");
pub const QUEUE_ENTRY: &str = include_str!("../../templates/queue-entry.md");
pub const RECORD: &str = include_str!("../../templates/record.md");
pub const RULE_LINE: &str = include_str!("../../templates/rule-line.md");

static ENGINE: LazyLock<Environment<'static>> = LazyLock::new(engine);

/// An engine in which a line that holds only a tag leaves nothing behind.
pub fn engine() -> Environment<'static> {
    let mut engine = Environment::new();
    let syntax =
        SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    engine.set_syntax(syntax.expect("the default delimiters are valid"));
    engine
}

/// Fills a template that is not HTML. Values go in as they are, so escape them first.
pub fn render(template: &'static str, values: impl Into<Value>) -> String {
    ENGINE.render_str(template, values).expect("a compiled-in template renders, whatever its values")
}
