//! A batch's output folder.
//!
//! A whole run appends to `results.jsonl`. Shards append to their own files under `shards/`, and each that finishes
//! joins the finished ones into `results.jsonl`; the last removes `shards/`. The topic files and the
//! report follow from the results.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::journal::{self, Outcome};
use super::manifest::Manifest;
use super::report::{self, Grade, Report};
use super::row::Row;
use super::shard::Shard;
use super::topic_file::{self, Entry, TopicFile};
use super::{swap, topic_of};
use crate::base::atomic;
use crate::base::error::{Error, Result};
use crate::base::topic::Topic;
use crate::lists::MAX_WORDS;

/// How long a shard waits for another to join the results, which takes seconds for thousands of topics.
pub(super) const JOIN_PATIENCE: Duration = Duration::from_secs(600);
/// The most edited files that a warning names.
const MAX_NAMED: usize = 5;

pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub(super) fn lock(&self, patience: Duration) -> Result<File> {
        atomic::lock(&self.0.join(".lock"), patience)
    }

    /// Where a shard's results go while it runs.
    pub(super) fn journal(&self, shard: Shard) -> PathBuf {
        if shard == Shard::WHOLE { self.results() } else { self.shards_dir().join(shard.file_name()) }
    }

    pub(super) fn results(&self) -> PathBuf {
        self.0.join("results.jsonl")
    }

    fn shards_dir(&self) -> PathBuf {
        self.0.join("shards")
    }

    /// Exists until the topic files have all their words.
    fn unfinished_mark(&self) -> PathBuf {
        self.0.join(".unfinished")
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
        let files = topics.map(|topic| TopicFile::new(&self.0, topic).path);
        let mut ours = files.chain([self.results(), self.shards_dir(), self.0.join(report::FILE)]);
        match ours.find(|path| path.exists()) {
            Some(path) => Err(Error::Invalid(format!(
                "the batch would overwrite {}; move it, or choose another --out",
                path.display()
            ))),
            None => manifest.write(&self.0),
        }
    }

    /// Readies the folder for a shard's results, unless the unfinished work here was split another way.
    pub(super) fn admit(&self, shard: Shard) -> Result<()> {
        let begun = self.shards().first().map(|other| other.count).or(self.results().exists().then_some(1));
        let how = match begun.filter(|&count| count != shard.count) {
            None => return atomic::write(&self.unfinished_mark(), b""),
            Some(1) => "without --shard".to_owned(),
            Some(count) => format!("with --shard I/{count}"),
        };
        Err(Error::Invalid(format!(
            "the batch in {} was begun {how}; resume it that way, or choose another --out",
            self.0.display()
        )))
    }

    /// Brings `results.jsonl`, the topic files and the report up to date with the finished work and its swaps. The
    /// `rows`, if they are known, give the lines that a result lacks. The caller holds the lock.
    pub(super) fn publish(&self, manifest: &Manifest, rows: &[Row]) -> Result<Report> {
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
        let is_complete = report.awaited.is_empty();
        if is_complete {
            swap::apply(&manifest.swaps, &self.0, &self.results())?;
        }
        self.write_topics(if is_complete { rows } else { &[] }, &mut report)?;
        report.write(&self.0)?;
        if is_complete {
            let mark = self.unfinished_mark();
            if mark.exists() {
                fs::remove_file(&mark).map_err(|cause| Error::storage("remove", &mark, cause))?;
            }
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

    /// Grades each result, and gives each topic the words of all its lines. It holds in memory only the words of topics
    /// that are yet to recur.
    fn write_topics(&self, rows: &[Row], report: &mut Report) -> Result<()> {
        let mut last_results = HashMap::new();
        journal::scan(&self.results(), |index, mut record| {
            record.line = record.line.or(rows.get(index).map(Row::line));
            report.grades.push(Grade::of(&record));
            if let Outcome::Listed(list) = &record.outcome {
                last_results.insert(topic_of(list)?.key().to_owned(), index);
            }
            Ok(())
        })?;
        let is_growing = self.unfinished_mark().exists();
        let (mut open, mut edited) = (HashMap::<String, (Topic, Vec<Vec<Entry>>)>::new(), Vec::new());
        journal::scan(&self.results(), |index, record| {
            let Outcome::Listed(list) = record.outcome else { return Ok(()) };
            let topic = topic_of(&list)?;
            let key = topic.key().to_owned();
            let (topic, mut lists) = open.remove(&key).unwrap_or((topic, Vec::new()));
            let entries = topic_file::entries(&list);
            if lists.last() != Some(&entries) {
                lists.push(entries);
            }
            if last_results.get(&key) != Some(&index) {
                open.insert(key, (topic, lists));
                return Ok(());
            }
            let (file, words) = (TopicFile::new(&self.0, topic), topic_file::joined(&lists).len());
            if words > MAX_WORDS {
                report.warnings.push(format!(
                    "{} stops at the game's limit of {MAX_WORDS} words; results.jsonl has all {words}",
                    file.path.display()
                ));
            }
            if !file.complete(&lists, is_growing)? {
                edited.push(file.path.display().to_string());
            }
            Ok(())
        })?;
        // Until then, a file may also have words from a shard that is still running.
        if !edited.is_empty() && report.awaited.is_empty() {
            let more = edited.len().checked_sub(MAX_NAMED + 1).map(|more| format!(" and {} more", more + 1));
            edited.truncate(MAX_NAMED);
            report.warnings.push(format!(
                "kept your edits to {}{}; results.jsonl has the batch's own words, and a deleted file is written again",
                edited.join(", "),
                more.unwrap_or_default()
            ));
        }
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
        journal::scan(path, |_, record| {
            let Outcome::Listed(list) = record.outcome else { return Ok(()) };
            topics.extend(topic_of(&list));
            Ok(())
        })?;
    }
    let folder = Folder(out.to_owned());
    let _lock = folder.lock(JOIN_PATIENCE)?;
    folder.claim(&manifest, topics.into_iter())?;
    if !folder.is_complete(&manifest)? {
        for (shard, path) in parts {
            folder.admit(shard)?;
            join(&[path], &folder.journal(shard))?;
        }
    }
    let mut report = folder.publish(&Manifest::read(out)?.unwrap_or(manifest), &[])?;
    report.warnings.extend(warnings);
    Ok(report)
}
