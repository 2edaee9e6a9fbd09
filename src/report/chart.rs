//! A lesson's fail rate over time, as coordinates. The template makes the SVG of them.
//!
//! Paths are in a box of `WIDTH` by `HEIGHT`, which is stretched to fit. Everything that has text is
//! placed in per cent of that box, so that it keeps its size on a phone.

use std::fmt::Write;

use jiff::Timestamp;
use serde::Serialize;

use crate::lesson::{Action, Day, Record};
use crate::lifecycle::{Assessment, Observation, Rate};

const WIDTH: u16 = 400;
const HEIGHT: f64 = 200.0;
/// The width of a card's small line, which has the same height.
const SPARK_WIDTH: u16 = 40;

/// The room that a numbered mark needs across a phone's chart, and a label down it, in per cent.
const MARK_GAP: f64 = 9.0;
const LABEL_GAP: f64 = 9.0;
/// So many marks fit side by side. Earlier ones are left to the list beside the chart.
const MOST_MARKS: usize = 10;

#[derive(Debug, Serialize)]
pub struct Chart {
    from: Day,
    to: Day,
    /// The per cent at the upper edge.
    top: u16,
    /// The rate while there was less than a window of observations.
    early: String,
    /// The rate from then on.
    line: String,
    /// Where `line` begins.
    line_from: i32,
    /// A tick for each failure.
    failures: String,
    spark: String,
    /// The latest observation.
    end: (f64, f64),
    limits: Vec<Limit>,
    marks: Vec<Mark>,
}

#[derive(Debug, Serialize)]
struct Limit {
    name: &'static str,
    rate: Rate,
    y: f64,
    label_y: f64,
}

#[derive(Debug, Serialize)]
struct Mark {
    /// From 1, in the order of `marked_steps`.
    number: usize,
    is_approval: bool,
    x: f64,
    label_x: f64,
}

/// The places in a record's history of its approvals and changes of state.
pub fn marked_steps(record: &Record) -> Vec<usize> {
    let history = record.history();
    let is_marked = |at: &usize| {
        history[*at].action == Action::Approved || *at > 0 && history[at - 1].state != history[*at].state
    };
    (0..history.len()).filter(is_marked).collect()
}

impl Chart {
    /// `None` for a lesson with no observation.
    pub fn of(
        record: &Record,
        assessment: &Assessment,
        window: u16,
        today: Day,
        day_of: impl Fn(Timestamp) -> Day,
    ) -> Option<Self> {
        let observations = &assessment.observations;
        let rates = rolling(observations, window.into());
        let latest = *rates.last()?;
        let steps: Vec<_> = marked_steps(record).into_iter().map(|at| &record.history()[at]).collect();
        let moments = observations.iter().map(|it| (it.day, it.at));
        let moments: Vec<_> = moments.chain(steps.iter().map(|it| (day_of(it.at), Some(it.at)))).collect();
        let (from, to) = moments.iter().fold((today, today), |(from, to), it| (from.min(it.0), to.max(it.0)));
        let places = along(&moments, from, to);
        let (xs, step_xs) = places.split_at(observations.len());

        // One failure in one observation is 100%, and would flatten all that follows it. So the scale
        // fits the full windows, and the line begins once it stays inside.
        let settled = usize::from(window).min(rates.len()) - 1;
        let highest = rates[settled..].iter().fold(assessment.threshold.percent(), |most, it| it.max(most));
        let top = [20, 30, 40, 60, 80].into_iter().find(|top| f64::from(*top) > highest).unwrap_or(100);
        let y = |rate: f64| 100.0 - rate * 100.0 / f64::from(top);
        let points: Vec<_> = xs.iter().zip(&rates).map(|(x, rate)| (*x, y(*rate))).collect();
        let inside = points.iter().rposition(|(_, y)| *y < 0.0).map_or(0, |at| at + 1);
        let is_full = rates.len() >= window.into();

        let limits = [
            ("active", assessment.threshold),
            ("decaying", assessment.decaying_at),
            ("inactive", assessment.inactive_below),
        ];
        let label_ys = spread(limits.iter().map(|(_, rate)| y(rate.percent())), LABEL_GAP);
        let limit = |((name, rate), label_y): ((_, Rate), _)| Limit {
            name,
            rate,
            y: round(y(rate.percent())),
            label_y,
        };
        let first = steps.len().saturating_sub(MOST_MARKS);
        let label_xs = spread(step_xs[first..].iter().copied(), MARK_GAP);
        let mark = |(at, label_x): (usize, f64)| Mark {
            number: at + 1,
            is_approval: steps[at].action == Action::Approved,
            x: round(step_xs[at]),
            label_x,
        };
        Some(Self {
            from,
            to,
            top,
            early: stairs(&points[inside..=settled], WIDTH),
            line: if is_full { stairs(&points[settled..], WIDTH) } else { String::new() },
            line_from: column(xs[settled], WIDTH),
            failures: ticks(xs.iter().zip(observations).filter(|(_, it)| it.failed).map(|(x, _)| *x)),
            spark: stairs(&points[inside..], SPARK_WIDTH),
            end: (round(xs[xs.len() - 1]), round(y(latest))),
            limits: limits.into_iter().zip(label_ys).map(limit).collect(),
            marks: (first..).zip(label_xs).map(mark).collect(),
        })
    }
}

/// The recent rate after each observation, in per cent.
fn rolling(observations: &[Observation], window: usize) -> Vec<f64> {
    let mut failures = 0;
    let rate = |(at, observation): (usize, &Observation)| {
        failures += usize::from(observation.failed);
        failures -= usize::from(at >= window && observations[at - window].failed);
        Rate { failures, of: window.min(at + 1) }.percent()
    };
    observations.iter().enumerate().map(rate).collect()
}

/// Each moment's place, in per cent. Days are equally wide, and what happened on one day is spread
/// over it in order, so that a hundred outcomes imported in one second still make a line.
fn along(moments: &[(Day, Option<Timestamp>)], from: Day, to: Day) -> Vec<f64> {
    let days_to = |day: Day| (day.duration_since(from).as_hours() / 24) as f64;
    let mut order: Vec<usize> = (0..moments.len()).collect();
    order.sort_by_key(|at| moments[*at]);
    let mut places = vec![0.0; moments.len()];
    for day in order.chunk_by(|a, b| moments[*a].0 == moments[*b].0) {
        for (nth, at) in day.iter().enumerate() {
            let within = (nth as f64 + 0.5) / day.len() as f64;
            places[*at] = (days_to(moments[*at].0) + within) * 100.0 / (days_to(to) + 1.0);
        }
    }
    places
}

/// A path that holds each value until the next. Points that share a column give its extremes and
/// its last value, so that the size is bounded and no peak is lost.
fn stairs(points: &[(f64, f64)], width: u16) -> String {
    let cell = |(x, y): &(f64, f64)| (column(*x, width), (y * HEIGHT / 100.0).round() as i32);
    let cells: Vec<_> = points.iter().map(cell).collect();
    let Some(&(mut x, mut y)) = cells.first() else { return String::new() };
    let mut path = format!("M{x} {y}");
    for column in cells.chunk_by(|a, b| a.0 == b.0) {
        let (ys, (next_x, last)) = (|| column.iter().map(|cell| cell.1), column[column.len() - 1]);
        let (low, high) = (y.min(last), y.max(last));
        let extremes = [ys().min().filter(|min| *min < low), ys().max().filter(|max| *max > high)];
        for next_y in extremes.into_iter().flatten().chain([last]) {
            if next_y != y {
                let _ = write!(path, "H{next_x}V{next_y}");
                y = next_y;
            }
        }
        x = next_x;
    }
    format!("{path}H{x}")
}

fn ticks(xs: impl Iterator<Item = f64>) -> String {
    let mut columns: Vec<_> = xs.map(|x| column(x, WIDTH)).collect();
    columns.dedup();
    columns.iter().map(|x| format!("M{x} 205v9")).collect()
}

fn column(x: f64, width: u16) -> i32 {
    (x * f64::from(width) / 100.0).round() as i32
}

/// Rising places, moved just enough to lie `gap` apart and not past 100.
fn spread(wanted: impl Iterator<Item = f64>, gap: f64) -> Vec<f64> {
    let mut places: Vec<f64> = Vec::new();
    for place in wanted {
        places.push(places.last().map_or(place, |before| place.max(before + gap)));
    }
    for (after, place) in places.iter_mut().rev().enumerate() {
        *place = round(place.min(100.0 - after as f64 * gap));
    }
    places
}

fn round(place: f64) -> f64 {
    (place * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(day: i8) -> Day {
        Day::new(2026, 3, day).unwrap()
    }

    #[test]
    fn the_rate_is_that_of_the_last_window() {
        let observations =
            [true, false, false, true, true].map(|failed| Observation { day: day(1), at: None, failed });
        assert_eq!(rolling(&observations, 2), [100.0, 50.0, 0.0, 50.0, 100.0]);
    }

    #[test]
    fn days_are_equally_wide_and_a_note_comes_before_that_days_decision() {
        let noon = Timestamp::from_second(0).ok();
        let moments = [(day(1), None), (day(5), noon), (day(5), None)];
        assert_eq!(along(&moments, day(1), day(5)), [10.0, 95.0, 85.0]);
    }

    #[test]
    fn a_long_series_makes_a_short_path_that_keeps_its_peak() {
        let point = |at: i32| (f64::from(at) / 1_000.0, if at == 50_001 { 10.0 } else { 100.0 });
        let points: Vec<_> = (0..100_000).map(point).collect();
        assert_eq!(stairs(&points, WIDTH), "M0 200H200V20H200V200H400");
    }

    #[test]
    fn crowded_labels_move_apart_and_stay_inside() {
        assert_eq!(spread([10.0, 11.0, 99.0, 99.0].into_iter(), 9.0), [10.0, 19.0, 91.0, 100.0]);
    }
}
