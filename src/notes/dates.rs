//! Dates as people write them. One that reads two ways is reported, never guessed.

use std::ops::Range;

use crate::lesson::Day;

/// A day, or why what looks like a date names none.
pub type Date = Result<Day, String>;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Eight digits are a date only within these years; otherwise they are some other number.
const YEARS: Range<u32> = 1970..2200;

/// The date of a whole file: from its path, its front matter, or a title that is only a date.
pub fn of_file(path: &str, declared: Option<&str>, body: &str) -> Option<Date> {
    let named = in_path(path);
    if matches!(named, Some(Ok(_))) {
        return named;
    }
    let declared = declared
        .map(|value| find(value).map_or_else(|| Err(unusable(value, "is not a date")), |(_, date)| date));
    let titled = || {
        let title = body.trim_start().lines().next()?.strip_prefix("# ")?;
        let (range, date) = find(title)?;
        let mut rest = [&title[..range.start], &title[range.end..]]
            .into_iter()
            .flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
        rest.all(|word| word.is_empty() || is_calendar_word(word)).then_some(date)
    };
    match (declared.or_else(titled), named) {
        (Some(Ok(day)), _) => Some(Ok(day)),
        (stated, named) => named.or(stated),
    }
}

/// The date in a file's name or, as in `2026/04/02.md`, its folders.
pub fn in_path(path: &str) -> Option<Date> {
    let name = path.rsplit('/').next().unwrap_or(path);
    find(name).or_else(|| find(path)).map(|(_, date)| date)
}

/// Whether `word` names a month, a weekday, or a unit as in `2026-W14`.
pub fn is_calendar_word(word: &str) -> bool {
    month(word).is_some()
        || WEEKDAYS.iter().any(|name| abbreviates(word, name))
        || ["w", "q", "week", "年", "月", "日"].contains(&word)
}

/// The first date in `text`, and where it is.
pub fn find(text: &str) -> Option<(Range<usize>, Date)> {
    let bytes = text.as_bytes();
    (0..bytes.len())
        .filter(|&at| bytes[at].is_ascii_alphanumeric())
        .filter(|&at| {
            at == 0
                || !bytes[at - 1].is_ascii_digit()
                    && (bytes[at].is_ascii_digit() || !bytes[at - 1].is_ascii_alphabetic())
        })
        .find_map(|at| leading(&text[at..]).map(|(length, date)| (at..at + length, date)))
}

/// The date that is nearly all of `text`, as in a table's cell.
pub fn alone(text: &str) -> Option<Date> {
    find(text).filter(|(range, _)| text.len() - range.len() <= 16).map(|(_, date)| date)
}

/// The date that opens or closes a lesson, as in `2026-04-02: …` or `… (2026-04-02)`, and the rest.
pub fn take(text: &str) -> (Option<Date>, &str) {
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    if let Some((length, date)) = leading(start) {
        let rest = after_time(&start[length..]);
        return (
            Some(date),
            rest.trim_start_matches([' ', ':', '：', ')', '）', ']', '-', '–', '—', '|', ',', '·']),
        );
    }
    let end = text.trim_end_matches(['.', '。', ' ']);
    let aside = end.strip_suffix([')', '）', ']']).and_then(|open| open.rsplit_once(['(', '（', '[']));
    if let Some((rest, inside)) = aside.or_else(|| end.rsplit_once(['—', '–', '|']))
        && let Some((range, date)) = find(inside)
        && inside.len() - range.len() <= 16
    {
        return (Some(date), rest.trim_end());
    }
    (None, text)
}

/// Skips the ` 14:05 UTC` that may follow a date.
fn after_time(text: &str) -> &str {
    let time = text.trim_start_matches([' ', 'T']);
    let rest = time.trim_start_matches(|c: char| c.is_ascii_digit() || ":+Z".contains(c));
    let is_time =
        time.starts_with(|c: char| c.is_ascii_digit()) && time[..time.len() - rest.len()].contains(':');
    if is_time { rest.strip_prefix(" UTC").unwrap_or(rest) } else { text }
}

#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    /// One or two digits.
    Number(u32),
    Month(u32),
}

/// The date at the very start of `text`, and its length.
fn leading(text: &str) -> Option<(usize, Date)> {
    let (length, readings) = compact(text).or_else(|| separated(text))?;
    let written = &text[..length];
    let day = |(year, month, day): (u32, u32, u32)| Day::new(year as i16, month as i8, day as i8).ok();
    let date = match readings.map(day) {
        [Some(one), Some(other)] if one != other => {
            Err(unusable(written, &format!("could be {one} or {other}")))
        }
        [Some(day), _] | [_, Some(day)] => Ok(day),
        [None, None] => Err(unusable(written, "is not a day of the calendar")),
    };
    Some((length, date))
}

/// Year, month and day, in the two ways that they could be meant.
type Readings = [(u32, u32, u32); 2];

/// `20260402`, perhaps with a time run on.
fn compact(text: &str) -> Option<(usize, Readings)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let number: u32 = text.get(..8).filter(|_| matches!(digits, 8 | 12 | 14))?.parse().ok()?;
    let reading = (number / 10_000, number / 100 % 100, number % 100);
    YEARS.contains(&reading.0).then_some((8, [reading; 2]))
}

fn separated(text: &str) -> Option<(usize, Readings)> {
    let (first, rest) = part(text)?;
    let (second, rest) = part(separator(rest)?)?;
    let last = separator(rest)?;
    let (third, rest) = part(last)?;
    let readings = match (first, second, third) {
        (Part::Year(y), Part::Number(m) | Part::Month(m), Part::Number(d))
        | (Part::Number(d), Part::Month(m), Part::Year(y))
        | (Part::Month(m), Part::Number(d), Part::Year(y)) => [(y, m, d); 2],
        // In `v6.3-2026-04-02` the year starts the date.
        (Part::Number(a), Part::Number(b), Part::Year(y))
            if !(rest.starts_with('-') && separated(last).is_some()) =>
        {
            [(y, a, b), (y, b, a)]
        }
        _ => return None,
    };
    Some((text.len() - rest.strip_prefix('日').unwrap_or(rest).len(), readings))
}

fn separator(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(['-', '_', '.', '/', ',', ' ', '年', '月']);
    (1..=5).contains(&(text.len() - rest.len())).then_some(rest)
}

fn part(text: &str) -> Option<(Part, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    match digits.len() {
        0 => {
            let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
            Some((Part::Month(month(word)?), rest))
        }
        1 | 2 => {
            let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|suffix| rest.strip_prefix(suffix));
            Some((Part::Number(digits.parse().ok()?), ordinal.unwrap_or(rest)))
        }
        4 => Some((Part::Year(digits.parse().ok().filter(|year| YEARS.contains(year))?), rest)),
        _ => None,
    }
}

fn month(word: &str) -> Option<u32> {
    (1..).zip(MONTHS).find(|(_, name)| abbreviates(word, name)).map(|(number, _)| number)
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

fn unusable(written: &str, why: &str) -> String {
    let written = crate::text::wording::shorten(&crate::text::wording::clean(written), 40);
    format!("the date `{written}` {why}, so it counts as no day; write it as YYYY-MM-DD")
}
