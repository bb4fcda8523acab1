//! A batch's output folder.
//!
//! A whole run appends to `results.jsonl`. Shards append to their own files under `shards/`, and each that finishes
//! joins the finished ones into `results.jsonl`; the last removes `shards/`. The topic files follow from the results.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::journal::{self, Outcome};
use super::manifest::Manifest;
use super::shard::Shard;
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::lists::{self, Format, MAX_WORDS};

/// How long a shard waits for another to join the results, which takes seconds for thousands of topics.
pub(super) const JOIN_PATIENCE: Duration = Duration::from_secs(600);

pub(super) struct Folder(pub PathBuf);

/// The state of a folder when a run ends.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub results: PathBuf,
    pub listed: usize,
    pub failed: usize,
    /// The lists that have warnings.
    pub warned: usize,
    /// The shards that have yet to finish.
    pub awaited: Vec<Shard>,
    pub warnings: Vec<String>,
}

impl Folder {
    pub(super) fn lock(&self, patience: Duration) -> Result<File> {
        atomic::lock(&self.0.join(".lock"), patience)
    }

    /// Where a shard's results go while it runs.
    pub(super) fn journal(&self, shard: Shard) -> PathBuf {
        if shard == Shard::WHOLE { self.results() } else { self.shards_dir().join(shard.file_name()) }
    }

    fn results(&self) -> PathBuf {
        self.0.join("results.jsonl")
    }

    fn shards_dir(&self) -> PathBuf {
        self.0.join("shards")
    }

    fn topic_file(&self, topic: &Topic) -> PathBuf {
        self.0.join(lists::name_of(topic) + ".txt")
    }

    /// The shards that have started here, in order.
    fn shards(&self) -> Vec<Shard> {
        let files = fs::read_dir(self.shards_dir()).into_iter().flatten().flatten();
        let mut shards: Vec<Shard> =
            files.filter_map(|file| Shard::from_file_name(file.file_name().to_str()?)).collect();
        shards.sort();
        shards
    }

    pub(super) fn is_complete(&self, manifest: &Manifest) -> Result<bool> {
        Ok(journal::count(&self.results())? == manifest.topics)
    }

    /// Makes the folder this batch's, unless it is another's or the batch would overwrite a file. The caller holds the lock.
    pub(super) fn claim(&self, manifest: &Manifest, topics: impl Iterator<Item = Topic>) -> Result<()> {
        if let Some(earlier) = Manifest::read(&self.0)? {
            return manifest.must_equal(&earlier, &self.0);
        }
        let mut ours = topics.map(|topic| self.topic_file(&topic)).chain([self.results(), self.shards_dir()]);
        match ours.find(|path| path.exists()) {
            Some(path) => Err(Error::Invalid(format!(
                "the batch would overwrite {}; move it, or choose another --out",
                path.display()
            ))),
            None => manifest.write(&self.0),
        }
    }

    /// Fails if the unfinished work here was split another way.
    pub(super) fn must_fit(&self, shard: Shard) -> Result<()> {
        let begun = self.shards().first().map(|other| other.count).or(self.results().exists().then_some(1));
        let how = match begun.filter(|&count| count != shard.count) {
            None => return Ok(()),
            Some(1) => "without --shard".to_owned(),
            Some(count) => format!("with --shard I/{count}"),
        };
        Err(Error::Invalid(format!(
            "the batch in {} was begun {how}; resume it that way, or choose another --out",
            self.0.display()
        )))
    }

    /// Writes a topic's file as soon as it has words. `publish` adds those of the topic's later lines.
    pub(super) fn preview(&self, topic: &Topic, words: &[Word]) -> Result<()> {
        if self.topic_file(topic).exists() { Ok(()) } else { self.write_topic(topic, words) }
    }

    fn write_topic(&self, topic: &Topic, words: &[Word]) -> Result<()> {
        let (path, text) =
            (self.topic_file(topic), Format::Text.render(&crate::lists::Export::new(topic.as_str(), words))?.text);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            Ok(())
        } else {
            atomic::write(&path, text.as_bytes())
        }
    }

    /// Brings `results.jsonl` and the topic files up to date with the finished work. The caller holds the lock.
    pub(super) fn publish(&self, manifest: &Manifest) -> Result<Report> {
        let mut report = Report { results: self.results(), ..Report::default() };
        if let Some(&Shard { count, .. }) = self.shards().first()
            && !self.is_complete(manifest)?
        {
            let mut finished = Vec::new();
            for shard in (1..=count).map(|index| Shard { index, count }) {
                match self.finished(shard, manifest)? {
                    Some(path) => finished.push(path),
                    None => report.awaited.push(shard),
                }
            }
            join(&finished, &self.results())?;
        }
        self.write_topics(&mut report)?;
        if report.awaited.is_empty() {
            atomic::sweep(&self.0);
            if self.shards_dir().exists() {
                fs::remove_dir_all(self.shards_dir())
                    .map_err(|cause| Error::storage("remove", &self.shards_dir(), cause))?;
            }
        }
        Ok(report)
    }

    /// The shard's file, if it has all its results.
    fn finished(&self, shard: Shard, manifest: &Manifest) -> Result<Option<PathBuf>> {
        let path = self.journal(shard);
        Ok((path.exists() && journal::count(&path)? == shard.range(manifest.topics).len()).then_some(path))
    }

    /// Gives each topic the words of all its lines, holding in memory only those of topics that are yet to recur.
    fn write_topics(&self, report: &mut Report) -> Result<()> {
        let topic_of = |list: &WordList| Topic::new(list.metadata.get("topic").map_or("", String::as_str));
        let mut last_lines = HashMap::new();
        journal::scan(&self.results(), |line, outcome| {
            match outcome {
                Outcome::Failed { .. } => report.failed += 1,
                Outcome::Listed(list) => {
                    report.listed += 1;
                    report.warned += usize::from(!list.warnings.is_empty());
                    last_lines.insert(topic_of(&list)?.key().to_owned(), line);
                }
            }
            Ok(())
        })?;
        let mut open = HashMap::<String, (Topic, Vec<Word>)>::new();
        journal::scan(&self.results(), |line, outcome| {
            let Outcome::Listed(list) = outcome else { return Ok(()) };
            let topic = topic_of(&list)?;
            let key = topic.key().to_owned();
            let (topic, mut words) = open.remove(&key).unwrap_or((topic, Vec::new()));
            let new: Vec<Word> = list.words.into_iter().filter(|word| !words.contains(word)).collect();
            words.extend(new);
            if last_lines.get(&key) != Some(&line) {
                open.insert(key, (topic, words));
                return Ok(());
            }
            if words.len() > MAX_WORDS {
                let file = self.topic_file(&topic);
                report.warnings.push(format!(
                    "{} stops at the game's limit of {MAX_WORDS} words; results.jsonl has all {}",
                    file.display(),
                    words.len()
                ));
                words.truncate(MAX_WORDS);
            }
            self.write_topic(&topic, &words)
        })?;
        Ok(())
    }
}

fn join(parts: &[PathBuf], target: &Path) -> Result<()> {
    atomic::write_with(target, |file| {
        parts.iter().try_for_each(|part| io::copy(&mut File::open(part)?, file).map(drop))
    })
}

/// Gathers into `out` the shards that ran in folders of their own.
pub(crate) fn merge(sources: &[PathBuf], out: &Path) -> Result<Report> {
    let no_batch = |dir: &Path| Error::NotFound(format!("{} holds no batch: it has no manifest.json", dir.display()));
    let manifest_in = |dir: &PathBuf| Manifest::read(dir)?.ok_or_else(|| no_batch(dir));
    let manifest = manifest_in(sources.first().ok_or_else(|| no_batch(out))?)?;
    let (mut parts, mut topics) = (Vec::new(), Vec::new());
    let mut warnings = Vec::from_iter(Manifest::read(out)?.and_then(|earlier| manifest.other_release(&earlier, out)));
    for dir in sources {
        let theirs = manifest_in(dir)?;
        manifest.must_equal(&theirs, dir)?;
        warnings.extend(manifest.other_release(&theirs, dir));
        let source = Folder(dir.clone());
        for shard in if source.is_complete(&manifest)? { vec![Shard::WHOLE] } else { source.shards() } {
            parts.extend(source.finished(shard, &manifest)?.map(|path| (shard, path)));
        }
    }
    if parts.is_empty() {
        return Err(Error::Invalid("none of those folders holds a finished shard".into()));
    }
    for (_, path) in &parts {
        journal::scan(path, |_, outcome| {
            let Outcome::Listed(list) = outcome else { return Ok(()) };
            topics.extend(list.metadata.get("topic").and_then(|topic| Topic::new(topic).ok()));
            Ok(())
        })?;
    }
    let folder = Folder(out.to_owned());
    let _lock = folder.lock(JOIN_PATIENCE)?;
    folder.claim(&manifest, topics.into_iter())?;
    if !folder.is_complete(&manifest)? {
        for (shard, path) in parts {
            folder.must_fit(shard)?;
            join(&[path], &folder.journal(shard))?;
        }
    }
    let mut report = folder.publish(&manifest)?;
    report.warnings.extend(warnings);
    Ok(report)
}
