//! The small closed vocabularies of a lesson.

/// Defines an enum whose variants are written as the given words, and read in any letter case.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$doc])* $variant),+ }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                Self::ALL
                    .iter()
                    .copied()
                    .find(|known| known.as_str().eq_ignore_ascii_case(text.trim()))
                    .ok_or_else(|| format!("`{text}` is not one of: {}", [$($word),+].join(", ")))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use vocabulary;

vocabulary! {
    /// How binding the writer meant a lesson to be, weakest first.
    Tag { Untagged = "untagged", Heuristic = "heuristic", Pattern = "pattern", Rule = "rule" }
}

vocabulary! {
    /// What breaking the lesson costs, least first.
    Severity { Low = "low", Medium = "medium", High = "high", Critical = "critical" }
}

vocabulary! {
    /// What a person said about a lesson.
    Review { Pending = "pending", Approved = "approved", Rejected = "rejected" }
}

vocabulary! {
    /// Where a lesson is in its life.
    State { New = "new", Active = "active", Decaying = "decaying", Inactive = "inactive" }
}

vocabulary! {
    /// The question that a lesson puts to the operator.
    Request { Promote = "promote", Retire = "retire", Reinstate = "reinstate" }
}

vocabulary! {
    /// Whether a lesson is words alone, or has an executable that tests it.
    Level { Advise = "advise", Check = "check" }
}

vocabulary! {
    /// Why a sighting belongs to its lesson.
    Link {
        First = "first",
        Exact = "exact",
        Cited = "cited",
        Confirmed = "confirmed",
        Likely = "likely",
        /// A reader says so, and its quote was found in the source.
        Read = "read",
    }
}

impl Link {
    /// Only a certain link may merge records or move a state.
    pub fn is_certain(self) -> bool {
        self != Self::Likely
    }
}

impl State {
    /// Whether an approved lesson in this state reaches agents.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Active | Self::Decaying)
    }
}
