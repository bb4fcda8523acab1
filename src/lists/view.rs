//! A saved list, and all that is known of it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::curate::blocked;
use super::export::{Export, Format, Rendered};
use super::file::{self, Entry, ListFile, heading_for};
use super::resolve::Target;
use super::standing::{Purpose, Standing};
use super::{GENERAL, GENERAL_NAME, MAX_FILE_BYTES, Skipped, Store, game, name, named};
use crate::base::error::{Error, Result};
use crate::base::request::{Audience, Level, Spelling};
use crate::base::text;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::difficulty::difficulty;
use crate::lexicon::safety::Safety;

/// A list's file and history, as they stand.
pub(super) struct Stored {
    pub name: String,
    /// What the game sees; `None` if there is no file.
    pub bytes: Option<Vec<u8>>,
    pub file: ListFile,
    pub skipped: Vec<Skipped>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Summary {
    pub name: String,
    /// As it was typed.
    pub title: String,
    /// Words of 4, 5 and 6 letters.
    pub counts: [usize; 3],
    /// Words of any length.
    pub total: usize,
    pub playable: bool,
    /// Why the game cannot play it, or why it could not be read.
    pub problem: Option<String>,
    /// How many more words of 4, 5 and 6 letters the game needs.
    pub gaps: [usize; 3],
    /// Whether the game misreads the file until it is fixed.
    pub needs_fix: bool,
    pub audience: Audience,
    pub filler: Vec<Word>,
    /// The words that the safety rules now block for its audience.
    pub flagged: Vec<Word>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct List {
    #[serde(flatten)]
    pub summary: Summary,
    pub topic: String,
    pub level: Level,
    pub spelling: Spelling,
    pub words: Vec<Word>,
    pub difficulties: BTreeMap<Word, f64>,
    /// People's own, and the glossary's for the other words.
    pub clues: BTreeMap<Word, String>,
    pub own_clues: BTreeMap<Word, String>,
    pub skipped: Vec<Skipped>,
}

/// What a caller may choose for an export, in place of the list's own.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Choices {
    pub seed: Option<u64>,
    pub level: Option<Level>,
    pub spelling: Option<Spelling>,
}

impl Stored {
    /// An earlier release kept the topic as typed only in the history.
    pub(super) fn title(&self) -> String {
        let written = self.file.title();
        let is_source = |topic: &&String| {
            Topic::new(topic).is_ok_and(|topic| name::of(&topic) == self.name)
                && written.as_ref().is_none_or(|title| [&heading_for(topic), &self.name].contains(&title))
        };
        let topic = self.standing.purpose.as_ref().map(|purpose| &purpose.topic).filter(is_source);
        topic.or(written.as_ref()).unwrap_or(&self.name).clone()
    }

    /// A list that no generation made is about its title.
    pub(super) fn purpose(&self) -> Purpose {
        self.standing.purpose.clone().unwrap_or_else(|| Purpose { topic: self.title(), ..Purpose::default() })
    }

    fn summary(&self, entries: &[Entry], safety: &Safety) -> Summary {
        let (words, bytes) = (file::words(entries).collect::<Vec<_>>(), self.bytes.as_deref().unwrap_or_default());
        let problem = game::problem(&self.name, bytes, &words);
        Summary {
            name: self.name.clone(),
            title: self.title(),
            counts: game::counts(&words),
            total: words.len(),
            playable: problem.is_none(),
            problem,
            gaps: game::gaps(&words),
            needs_fix: !self.file.agrees_with_game(bytes),
            audience: self.standing.audience(),
            filler: entries.iter().filter(|entry| entry.is_filler).map(|entry| entry.word).collect(),
            flagged: words.into_iter().filter(|word| !safety.allows(word.as_str())).collect(),
        }
    }
}

impl Store {
    /// Each of the lists `names`, read as it is asked for. One that cannot be read is listed with its problem.
    pub(crate) fn summaries(&self, names: Vec<String>) -> Result<impl Iterator<Item = Summary>> {
        let (family, kids) = (self.safety(Audience::Family)?, self.safety(Audience::Kids)?);
        Ok(names.into_iter().map(move |name| match self.open(&name) {
            Ok(list) => {
                let safety = if list.standing.audience() == Audience::Kids { &kids } else { &family };
                list.summary(&list.file.entries(), safety)
            }
            Err(error) => Summary { title: name.clone(), name, problem: Some(error.to_string()), ..Summary::default() },
        }))
    }

    /// Every list, by name.
    pub(crate) fn lists(&self) -> Result<Vec<Summary>> {
        Ok(self.summaries(self.names()?)?.collect())
    }

    /// `name` is a list's name (with or without `.txt`) or its topic; never a path (Invalid). Missing is NotFound.
    pub(crate) fn read(&self, name: &str) -> Result<List> {
        let list = self.find(name)?;
        let (entries, Purpose { topic, audience, level, spelling }) = (list.file.entries(), list.purpose());
        let words: Vec<Word> = file::words(&entries).collect();
        let mut list = List {
            summary: list.summary(&entries, &self.safety(audience)?),
            topic,
            level,
            spelling,
            difficulties: words.iter().map(|&word| (word, difficulty(word.as_str()))).collect(),
            words,
            clues: BTreeMap::new(),
            own_clues: own_clues(entries),
            skipped: list.skipped,
        };
        list.clues = list.export(&list.words, Choices::default()).clues();
        Ok(list)
    }

    /// The list in another format, without its flagged words.
    pub(crate) fn export(&self, list: &List, format: Format, choices: Choices) -> Result<Rendered> {
        self.render(list.export(&list.words, choices), format, list.summary.audience)
    }

    /// Any words in a format, without those that the safety rules block for the audience.
    pub(crate) fn render(&self, export: Export, format: Format, audience: Audience) -> Result<Rendered> {
        let safety = self.safety(audience)?;
        let (words, flagged): (Vec<Word>, Vec<Word>) =
            export.words.iter().partition(|word| safety.allows(word.as_str()));
        let mut rendered = format.render(&Export { words: &words, block: &self.user_lists()?.block, ..export })?;
        rendered
            .warnings
            .extend(named(&flagged).map(|words| format!("left out, being {}: {words}", blocked(audience))));
        Ok(rendered)
    }

    /// The clues that people gave the list's words; none if there is no such list.
    pub(crate) fn own_clues(&self, target: Target) -> Result<BTreeMap<Word, String>> {
        Ok(own_clues(self.open_file(&self.resolve(target)?)?.file.entries()))
    }

    /// An existing list, or the built-in one.
    pub(super) fn find(&self, given: &str) -> Result<Stored> {
        match self.resolve_existing(given) {
            Err(Error::NotFound(_)) if self.resolve(Target::Name(given))? == GENERAL_NAME => {
                self.parse(GENERAL_NAME, Some(GENERAL.into()))
            }
            name => self.open(&name?),
        }
    }

    /// The list with exactly this name, which need not exist.
    pub(super) fn open(&self, name: &str) -> Result<Stored> {
        Ok(Stored { standing: Standing::read(&self.history_path(name))?, ..self.open_file(name)? })
    }

    /// As `open`, without reading the history.
    pub(super) fn open_file(&self, name: &str) -> Result<Stored> {
        self.parse(name, self.bytes(name)?)
    }

    pub(super) fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match text::read_bytes(&self.path_of(name), MAX_FILE_BYTES) {
            Err(Error::NotFound(_)) => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    pub(super) fn parse(&self, name: &str, bytes: Option<Vec<u8>>) -> Result<Stored> {
        let path = self.path_of(name);
        let text = text::decode(bytes.as_deref().unwrap_or_default(), path.display())?;
        let (file, skipped) = ListFile::parse(&text, path.display())?;
        Ok(Stored { name: name.to_owned(), bytes, file, skipped, standing: Standing::default() })
    }
}

impl Summary {
    pub(crate) fn flagged_warning(&self) -> Option<String> {
        let words = named(&self.flagged)?;
        Some(format!(
            "the safety rules now block {words}, which exports leave out; the game plays a word until it is removed"
        ))
    }
}

impl List {
    fn export<'a>(&'a self, words: &'a [Word], choices: Choices) -> Export<'a> {
        Export {
            title: &self.summary.title,
            topic: &self.topic,
            filler: &self.summary.filler,
            own_clues: &self.own_clues,
            level: choices.level.unwrap_or(self.level),
            // American is the default, so it is no sign of what a list that a person typed wants.
            spelling: choices.spelling.or((self.spelling == Spelling::Uk).then_some(Spelling::Uk)),
            seed: choices.seed,
            ..Export::new(&self.summary.name, words)
        }
    }
}

fn own_clues(entries: Vec<Entry>) -> BTreeMap<Word, String> {
    entries.into_iter().filter_map(|entry| Some((entry.word, entry.clue?))).collect()
}
