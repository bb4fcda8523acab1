//! The start of every HTTP client.

use std::time::Duration;

/// How long a connection may take to open. A network that drops everything costs a run this much, once.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) fn client() -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .user_agent(concat!("wrdler/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
}
