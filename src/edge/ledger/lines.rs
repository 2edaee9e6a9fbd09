//! Events as JSON Lines.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::lesson::{Event, FORMAT, Warning};

/// A line has format 1 unless it says otherwise.
#[derive(Deserialize)]
struct Versioned {
    format: u64,
}

pub fn encode<T: Serialize>(events: &[Event<T>]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for event in events {
        serde_json::to_writer(&mut bytes, event)
            .map_err(|cause| Error::new(format!("cannot record the event: {cause}")))?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}

/// The lines that hold anything, without their line ends.
pub fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    numbered(bytes).map(|(_, line)| line)
}

fn numbered(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
    let lines =
        ends.scan(0, move |start, end| Some(bytes[std::mem::replace(start, end + 1)..end].trim_ascii()));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

pub fn is_newer(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"\"format\"").is_some()
        && serde_json::from_slice::<Versioned>(line).is_ok_and(|line| line.format > u64::from(FORMAT))
}

pub fn parse_one<T: DeserializeOwned>(line: &[u8]) -> Result<Event<T>, String> {
    if is_newer(line) {
        return Err("it has a newer format than this version of lessons reads".to_owned());
    }
    serde_json::from_slice(line)
        .map_err(|cause| cause.to_string().split(" at line ").next().unwrap_or_default().to_owned())
}

/// The events of one file, and one warning if any of its lines is not an event.
pub fn parse<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> (Vec<Event<T>>, Option<Warning>) {
    let (mut events, mut bad) = (Vec::new(), None);
    for (number, line) in numbered(bytes) {
        match parse_one(line) {
            Ok(event) => events.push(event),
            Err(cause) => bad.get_or_insert((number, cause, 0)).2 += 1,
        }
    }
    let warning = bad.map(|(number, cause, count)| {
        let others =
            if count > 1 { format!(" (and {} more in this file)", count - 1) } else { String::new() };
        Warning::new(path, Some(number), format!("this event was not read{others}: {cause}"))
    });
    (events, warning)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::lesson::{Id, Verdict};

    fn event() -> impl Strategy<Value = Event<Verdict>> {
        let text = || prop::option::of("(?s).{0,12}|\"format\": ?2");
        (0..4_000_000_000i64, 0..1_000_000_000, any::<u64>(), text(), text(), any::<bool>()).prop_map(
            |(second, nanosecond, seq, run, by, same)| Event {
                id: format!("{seq:x}"),
                at: jiff::Timestamp::new(second, nanosecond).unwrap(),
                seq,
                run,
                what: Verdict { a: Id::of("a"), b: Id::of("b"), same, by },
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn events_read_back_and_a_cut_costs_only_the_last(
            events in prop::collection::vec(event(), 1..6),
            line_end in prop::sample::select(&["\n", "\r\n", "\n\n"]),
            cut in 1..40usize,
        ) {
            let lines: Vec<_> = events.iter().map(|event| serde_json::to_string(event).unwrap()).collect();
            let file = lines.join(line_end).into_bytes();
            prop_assert_eq!(parse("file", &file), (events.clone(), None));

            let (read, warning) = parse::<Verdict>("file", &file[..file.len() - cut]);
            prop_assert_eq!(&read[..], &events[..events.len() - 1]);
            prop_assert!(warning.is_some());
        }
    }
}
