//! The report's page. The engine escapes every value, so users' text stays text.

use minijinja::value::Serde;
use minijinja::{HtmlEscape, Value};
use serde::Serialize;

use crate::formats::templates;
use crate::lesson::Day;
use crate::lifecycle::Rate;
use crate::text::markdown::Span;
use crate::text::{markdown, wording};

/// Every report holds this, which tells one from a file that must not be overwritten.
pub const GENERATOR: &str = r#"<meta name="generator" content="lessons report">"#;

const TEMPLATES: [(&str, &str); 4] = [
    ("page.html", include_str!("../../templates/report/page.html")),
    ("parts.html", include_str!("../../templates/report/parts.html")),
    ("lesson.html", include_str!("../../templates/report/lesson.html")),
    ("style.css", include_str!("../../templates/report/style.css")),
];

pub fn render(page: &impl Serialize) -> String {
    let mut engine = templates::engine();
    engine.add_global("generator", Value::from_safe_string(GENERATOR.to_owned()));
    engine.add_global("fewest", Rate::FEWEST_SHOWN);
    engine.add_filter("prose", prose);
    engine.add_filter("shorten", |text: &str, most: usize| wording::shorten(text, most));
    engine.add_filter("number", wording::thousands);
    engine.add_filter("count", |number: usize, noun: &str| {
        format!("{} {noun}{}", wording::thousands(number), wording::plural(number))
    });
    engine.add_filter("percent", percent);
    engine.add_filter("date", date);
    let page = TEMPLATES
        .into_iter()
        .try_for_each(|(name, source)| engine.add_template(name, source))
        .and_then(|()| engine.get_template("page.html")?.render(Serde(page)))
        .expect("the compiled-in templates render, whatever their values");
    // The templates are indented for their readers, which a thousand lessons would pay for.
    page.lines().map(str::trim_start).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

/// Users' text, without hidden characters, and with its code spans set as code.
fn prose(text: &str) -> Value {
    let span = |span| match span {
        Span::Prose(words) => HtmlEscape(words).to_string(),
        Span::Code(code) => format!("<code>{}</code>", HtmlEscape(markdown::unticked(code))),
    };
    Value::from_safe_string(markdown::spans(&wording::clean(text)).into_iter().map(span).collect())
}

fn percent(rate: &Value) -> String {
    let field = |name| rate.get_attr(name).ok().and_then(|value| value.as_usize()).unwrap_or_default();
    format!("{:.0}%", Rate { failures: field("failures"), of: field("of") }.percent())
}

/// Such as "9 Mar 2026".
fn date(day: Option<&str>) -> String {
    let day = day.and_then(|day| day.parse::<Day>().ok());
    day.map_or_else(|| "undated".to_owned(), |day| day.strftime("%-d %b %Y").to_string())
}
