//! File names that are safe on Linux, macOS and Windows.

use sha2::{Digest, Sha256};

use crate::base::digest::hex;
use crate::base::topic::Topic;

/// The longest readable part of a name, in bytes. It leaves room for deep folders under Windows' 260-character paths.
const MAX_STEM: usize = 64;
/// The bytes of hash that tell apart topics with the same readable part.
const HASH_BYTES: usize = 5;

/// The name of the topic's file, without `.txt`.
///
/// A topic of plain words is spelled out, with underscores for spaces. Any other loses something in the spelling, so a
/// hyphen and its hash follow. The name depends on the topic alone, and never on which files exist.
pub(crate) fn of(topic: &Topic) -> String {
    let mut stem = topic.words().join("_");
    stem.truncate(MAX_STEM);
    if stem.replace('_', " ") == topic.key() && !is_device(&stem) {
        return stem;
    }
    let hash = hex(&Sha256::digest(topic.key())[..HASH_BYTES]);
    format!("{}-{hash}", if stem.is_empty() { "topic" } else { stem.trim_end_matches('_') })
}

/// Whether a name that the user chose can be a file's name as it stands.
pub(super) fn is_portable(name: &str) -> bool {
    name.len() <= MAX_STEM + 1 + 2 * HASH_BYTES
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
        && !is_device(name)
}

/// Windows reserves these names, with any extension.
fn is_device(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn name(topic: &str) -> String {
        of(&Topic::new(topic).unwrap())
    }

    #[test]
    fn case_spacing_and_unicode_form_do_not_change_a_name() {
        assert_eq!(name("  OCEAN   Life "), "ocean_life");
        assert_eq!(name("Cafe\u{301}"), name("CAFÉ"));
    }

    #[test]
    fn names_never_change_between_versions() {
        assert_eq!(name("Café"), "cafe-850f7dc439");
    }

    #[test]
    fn topics_that_look_alike_get_their_own_files() {
        let long = "a".repeat(199);
        let topics = ["C", "C++", "C#", "Cafe", "Café", "CON", "x", "../x", "海", "害", "?", "!", "a b", "a_b", "a-b"];
        let names: HashSet<String> =
            topics.into_iter().chain([&*format!("{long}b"), &*format!("{long}c")]).map(name).collect();
        assert_eq!(names.len(), topics.len() + 2);
        assert!(names.iter().all(|name| is_portable(name)), "{names:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_topic_has_a_portable_name(text in r"\PC{1,200}") {
            let topic = Topic::new(&text);
            prop_assume!(topic.is_ok());
            prop_assert!(is_portable(&of(&topic.unwrap())));
        }
    }
}
