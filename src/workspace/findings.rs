//! What readers found, as sightings.
