//! Everything that decides a batch's results, and nothing that doesn't: no time, path or shard.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Job;
use super::row::Row;
use super::swap::Swap;
use crate::base::atomic;
use crate::base::digest::hex;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::topic::Topic;
use crate::generate::ValidRequest;
use crate::lexicon;
use crate::lists::Store;

const FILE: &str = "manifest.json";
const FORMAT: u32 = 1;
/// The largest manifest. Its swaps and its `include` and `exclude` lists are all that can grow.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    wrdler_version: String,
    pub seed: u64,
    pub model: String,
    pub model_fingerprint: String,
    lexicon_version: String,
    options: Map<String, Value>,
    pub topics: usize,
    topics_sha256: String,
    /// Of the block and allow lists, and of the saved words that the options bring in.
    word_files_sha256: String,
    /// Of the cells beside the topics. Wrdler 0.2.0 did not read them, and wrote no such hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns_sha256: Option<String>,
    /// In the order that they were made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swaps: Vec<Swap>,
}

impl Manifest {
    /// The manifest of a job, with its model left blank.
    pub(super) fn new(job: &Job, request: &ValidRequest, seed: u64, store: &Store) -> Result<Self> {
        let Value::Object(mut options) = json!(job.options) else { unreachable!("a request is a JSON object") };
        options.retain(|key, _| !["topic", "model_name", "seed", "save"].contains(&key.as_str()));
        options.insert("no_repeats".into(), job.no_repeats.into());
        let topics = || job.rows.iter().map(Row::topic);
        let lists = store.user_lists()?;
        let fixed = json!([
            BTreeSet::from_iter(lists.block),
            BTreeSet::from_iter(lists.allow),
            request.selected().map(|list| &list.words)
        ]);
        // A file that cannot be read fails its own topic later.
        let saved = topics()
            .filter(|_| job.options.exclude_saved)
            .map(|topic| json!(Topic::new(topic).and_then(|topic| store.saved_words(&topic)).ok()));
        Ok(Self {
            format: FORMAT,
            wrdler_version: env!("CARGO_PKG_VERSION").into(),
            seed,
            model: String::new(),
            model_fingerprint: String::new(),
            lexicon_version: lexicon::version().into(),
            options,
            topics: job.rows.len(),
            topics_sha256: digest(topics().map(|topic| json!(topic))),
            word_files_sha256: digest(std::iter::once(fixed).chain(saved)),
            columns_sha256: Some(digest(job.rows.iter().map(|row| json!(row.cells())))),
            swaps: Vec::new(),
        })
    }

    /// Whether the batch was begun by a release that reads the columns beside the topics.
    pub(super) fn has_columns(&self) -> bool {
        self.columns_sha256.is_some()
    }

    /// The manifest in `dir`, if it has one.
    pub(super) fn read(dir: &Path) -> Result<Option<Self>> {
        let path = dir.join(FILE);
        let text = match text::read(&path, MAX_BYTES) {
            Err(Error::NotFound(_)) => return Ok(None),
            text => text?,
        };
        let foreign = |cause| {
            Error::Invalid(format!("{} is not a batch's manifest ({cause}); choose another --out", path.display()))
        };
        serde_json::from_str(&text).map_err(foreign)
    }

    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        atomic::write(&dir.join(FILE), format!("{:#}\n", json!(self)).as_bytes())
    }

    /// Fails, naming each difference, unless this is the same batch as the `earlier` one in `dir`. Another release
    /// may have begun it, since an upgrade must not strand a batch.
    pub(super) fn must_equal(&self, earlier: &Self, dir: &Path) -> Result<()> {
        let has_columns = self.has_columns() && earlier.has_columns();
        let (old, new) = (earlier.settings(has_columns), self.settings(has_columns));
        if old == new {
            return Ok(());
        }
        let shown = |value: Option<&Value>| value.map_or("left out".into(), Value::to_string);
        let differences: Vec<String> = new
            .keys()
            .chain(old.keys().filter(|&key| !new.contains_key(key)))
            .filter(|&key| old.get(key) != new.get(key))
            .map(|key| match key.as_str() {
                "topics_sha256" => "the topics differ".into(),
                "columns_sha256" => "the cells beside the topics differ".into(),
                "word_files_sha256" => "the block list, allow list or saved words that it uses differ".into(),
                _ => format!("{key} was {} and is now {}", shown(old.get(key)), shown(new.get(key))),
            })
            .collect();
        Err(Error::Invalid(format!(
            "{} holds a batch with other settings: {}; use the same settings to resume it, or choose another --out",
            dir.display(),
            differences.join(", ")
        )))
    }

    /// A warning, if another release began the batch in `dir`.
    pub(super) fn other_release(&self, earlier: &Self, dir: &Path) -> Option<String> {
        let [old, new] = [earlier, self].map(|it| format!("{} (lexicon {})", it.wrdler_version, it.lexicon_version));
        (old != new).then(|| {
            format!(
                "{} was begun with Wrdler {old}, not {new}. Its lists are kept, but a new run may give other words.",
                dir.display()
            )
        })
    }

    fn settings(&self, with_columns: bool) -> Map<String, Value> {
        let Value::Object(mut settings) = json!(self) else { unreachable!("a manifest is a JSON object") };
        settings.retain(|key, _| !["options", "wrdler_version", "lexicon_version", "swaps"].contains(&key.as_str()));
        settings.retain(|key, _| with_columns || key != "columns_sha256");
        settings.extend(self.options.clone());
        settings
    }
}

fn digest(items: impl Iterator<Item = Value>) -> String {
    let hash = items.fold(Sha256::new(), |hash, item| hash.chain_update(format!("{item}\n"))).finalize();
    hex(&hash)
}
