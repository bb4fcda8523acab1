//! The model thread and its queue, shared by MCP and HTTP. SKELETON
use crate::{Config, Request, WordList, error::Result, watch::Progress};

/// How far a caller is trusted to name things.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// On stdio: catalog names and Hub ids, never paths.
    Local,
    /// Over HTTP: catalog names only.
    Network,
}

#[derive(Clone)]
pub(crate) struct Service {
    config: Config,
}

impl Service {
    pub(crate) fn start(config: Config) -> Result<Self> {
        Ok(Self { config })
    }
    pub(crate) fn config(&self) -> &Config {
        &self.config
    }
    /// Ends within 45 s. Dropping the future cancels the work. A full queue is Error::Busy.
    pub(crate) async fn generate(
        &self,
        request: Request,
        _caller: Caller,
        _progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Result<WordList> {
        crate::Generator::new(self.config.clone())?.generate(&request)
    }
}
