//! The topics file.

use std::path::Path;

use crate::base::error::Result;
use crate::lists::reader::{Column, Input, TopicFile};

pub(crate) struct Topics {
    pub entries: Vec<(usize, String)>,
    pub notes: Vec<String>,
}

impl Topics {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let file = TopicFile::read(Input::open(path)?, &Column::Auto)?;
        Ok(Self { entries: file.rows.into_iter().map(|row| (row.line, row.topic)).collect(), notes: file.notes })
    }
}
