//! A request that is known to be good, with the file that it names already read.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::request::Request;
use crate::base::topic::Topic;
use crate::lists::{Paths, SavedList, Store};

/// Made before any costly work, so that a mistake never comes to light after a download.
#[derive(Debug, Clone)]
pub(crate) struct ValidRequest {
    request: Request,
    selected: Option<Arc<SavedList>>,
}

impl ValidRequest {
    pub(crate) fn new(request: Request, store: &Store, paths: Paths) -> Result<Self> {
        request.validate()?;
        let selected = request.selected_file.as_deref().map(|name| store.read_name_or_path(name, paths)).transpose();
        let selected = selected.map_err(|error| match paths {
            Paths::Allowed => error,
            Paths::Refused => Error::Invalid(format!("selected_file: {error}")),
        })?;
        Ok(Self { request, selected: selected.map(Arc::new) })
    }

    /// What `selected_file` holds.
    pub(crate) fn selected(&self) -> Option<&SavedList> {
        self.selected.as_deref()
    }

    pub(crate) fn unsaved(mut self) -> Self {
        self.request.save = false;
        self
    }

    /// The same request for another topic, with the seed settled.
    pub(crate) fn for_topic(&self, topic: Topic, seed: u64) -> Self {
        Self { request: Request { topic, seed: Some(seed), ..self.request.clone() }, selected: self.selected.clone() }
    }
}

impl Deref for ValidRequest {
    type Target = Request;

    fn deref(&self) -> &Request {
        &self.request
    }
}
