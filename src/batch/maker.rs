//! Making the rows' lists. Every call of the generator in a batch is here.

use std::collections::HashSet;
use std::path::Path;

use super::BatchObserver;
use super::journal::{Journal, Outcome, Record};
use super::row::Row;
use super::topic_file::{self, TopicFile};
use crate::base::error::{Error, Result};
use crate::base::topic::{self, Topic};
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::generate::{Generated, Generator, Plan, ValidRequest};
use crate::lists::{Paths, Store};

pub(super) struct Maker {
    pub generator: Generator,
    pub store: Store,
    /// What every row asks for, but for its topic and its own options.
    pub request: ValidRequest,
    pub plan: Plan,
    pub seed: u64,
}

impl Maker {
    /// Appends a result for each row, and writes its topic's file in `dir` if there is none yet. Where words are not to
    /// repeat, `taken` has those used so far.
    pub(super) fn run(
        &mut self,
        rows: &[Row],
        mut taken: Option<HashSet<Word>>,
        mut journal: Journal,
        dir: &Path,
        observer: &dyn BatchObserver,
    ) -> Result<()> {
        for (index, row) in rows.iter().enumerate() {
            self.look_ahead(&rows[index..])?;
            let outcome = match self
                .request(row)
                .and_then(|request| self.make(&request, taken.as_ref().unwrap_or(&HashSet::new())))
            {
                Ok(generated) => {
                    let file = TopicFile::new(dir, generated.metadata.topic.clone());
                    let list = WordList::from(generated);
                    file.create(&topic_file::entries(&list))?;
                    taken.iter_mut().for_each(|taken| taken.extend(&list.words));
                    Outcome::Listed(list)
                }
                Err(Error::Invalid(error)) => {
                    observer.failed(row.line(), &error);
                    Outcome::Failed { topic: row.topic().chars().take(topic::MAX_CHARS).collect(), error }
                }
                Err(error) => return Err(error),
            };
            journal.append(&Record { outcome, line: Some(row.line()), columns: row.carried() })?;
            observer.advanced();
        }
        journal.close()
    }

    pub(super) fn request(&self, row: &Row) -> Result<ValidRequest> {
        let topic = Topic::new(row.topic())?;
        let own =
            row.request(&self.request)?.map(|own| ValidRequest::new(own, &self.store, Paths::Allowed)).transpose()?;
        let request = own.as_ref().unwrap_or(&self.request);
        Ok(request.for_topic(topic, request.seed.unwrap_or(self.seed)))
    }

    /// Offers a model the next rows, up to one with options of its own, whose request takes more work to make.
    fn look_ahead(&mut self, rows: &[Row]) -> Result<()> {
        let (batch, seed) = (&self.request, self.request.seed.unwrap_or(self.seed));
        let plain = rows.iter().take_while(|row| matches!(row.request(batch), Ok(None)));
        let requests = plain.map_while(|row| Some(batch.for_topic(Topic::new(row.topic()).ok()?, seed)));
        self.generator.look_ahead(requests, &self.plan)
    }

    pub(super) fn make(&mut self, request: &ValidRequest, taken: &HashSet<Word>) -> Result<Generated> {
        self.generator.run(request, &self.plan, taken, &())
    }
}
