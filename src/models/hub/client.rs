//! Requests to the Hub, as blocking calls that time out, retry and can be cancelled.

use std::cell::Cell;
use std::ops::Range;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use reqwest::header::{ACCEPT_ENCODING, CONTENT_LENGTH, ETAG, LOCATION, RANGE, RETRY_AFTER};
use reqwest::{Method, Response, StatusCode, redirect};
use tokio::runtime::Runtime;
use url::Url;

use super::cache::is_commit;
use super::{Failure, Kind, POLL, RemoteFile};
use crate::base::config::Config;
use crate::base::digest::short_digest;
use crate::base::error::Error;
use crate::base::net;
use crate::base::progress::Observer;

/// How long the Hub may take to describe a file, unless `HF_HUB_ETAG_TIMEOUT` says otherwise.
const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a transfer may be silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const STALL_TIMEOUT: Duration = Duration::from_secs(20);
/// The most that either variable can ask for.
const MAX_TIMEOUT: Duration = Duration::from_secs(300);
/// The pauses between tries that gain nothing. After the last, we give up.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(2)];
/// The longest wait that we sit out when the Hub asks for one. Past it we give up, and ask no more.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
/// The longest run of redirects that we follow to learn about a file.
const MAX_REDIRECTS: usize = 5;

/// What the Hub says of a file.
pub(super) struct Description {
    pub commit: String,
    /// Safe as a file name.
    pub etag: String,
    pub size: u64,
}

pub(super) struct Client<'a> {
    following: reqwest::Client,
    /// Follows no redirect. The Hub puts a large file's commit and checksum on the redirect to its CDN.
    direct: reqwest::Client,
    endpoint: Url,
    config: &'a Config,
    /// Set once the Hub has refused the token and then answered without it.
    token_is_stale: Cell<bool>,
    observer: &'a dyn Observer,
    runtime: Background,
}

/// A runtime that is dropped without waiting for a name lookup that hangs.
struct Background(Option<Runtime>);

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl<'a> Client<'a> {
    pub(super) fn new(config: &'a Config, observer: &'a dyn Observer) -> Result<Self, Failure> {
        let broken =
            |e: &dyn std::error::Error| Failure::new(Kind::Unreachable, format!("cannot start a download: {e}"));
        let endpoint = Url::parse(&config.hf_endpoint).ok().filter(Url::has_host);
        let endpoint = endpoint.ok_or_else(|| Failure::new(Kind::Unreachable, "HF_ENDPOINT is not a URL"))?;
        let http = |policy| net::client().redirect(policy).build().map_err(|e| broken(&e));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|e| broken(&e))?;
        Ok(Self {
            following: http(redirect::Policy::default())?,
            direct: http(redirect::Policy::none())?,
            endpoint,
            config,
            token_is_stale: Cell::new(false),
            observer,
            runtime: Background(Some(runtime)),
        })
    }

    pub(super) fn describe(&self, file: &RemoteFile) -> Result<Description, Failure> {
        let limit = timeout("HF_HUB_ETAG_TIMEOUT", DESCRIBE_TIMEOUT);
        let mut failures = 0;
        loop {
            match self.wait(self.head(file), limit)?.unwrap_or_else(|| Err(self.unreachable("it does not answer"))) {
                Err(failure) if failure.kind == Kind::Flaky => self.pause(&mut failures, failure)?,
                result => return result,
            }
        }
    }

    /// One try at a range of a file, handed to `sink` piece by piece.
    pub(super) fn stream(
        &self,
        file: &RemoteFile,
        commit: &str,
        range: Option<Range<u64>>,
        sink: &mut dyn FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let limit = timeout("HF_HUB_DOWNLOAD_TIMEOUT", STALL_TIMEOUT);
        let stalled = || Failure::new(Kind::Stalled, format!("the download of {} stalled and timed out", file.path));
        let url = self.url(file, commit);
        let sent = self.wait(self.send(&self.following, Method::GET, &url, range), limit)?.ok_or_else(stalled)?;
        let response = sent.map_err(|e| self.explain(file, &e))?;
        if !response.status().is_success() {
            return Err(self.refusal(file, &response));
        }
        let mut body = response.bytes_stream();
        while let Some(piece) = self.wait(body.next(), limit)?.ok_or_else(stalled)? {
            sink(&piece.map_err(|_| cut(file))?)?;
        }
        Ok(())
    }

    /// Sleeps before another try, or gives `failure` back if there have been enough.
    pub(super) fn pause(&self, failures: &mut usize, failure: Failure) -> Result<(), Failure> {
        let asked = failure.retry_after.unwrap_or_default();
        let Some(&pause) = PAUSES.get(*failures).filter(|_| asked <= MAX_RETRY_AFTER) else { return Err(failure) };
        *failures += 1;
        self.wait(std::future::pending::<()>(), pause.max(asked)).map(drop)
    }

    /// Runs `work` until it ends, `limit` passes (None) or the caller withdraws.
    fn wait<T>(&self, work: impl Future<Output = T>, limit: Duration) -> Result<Option<T>, Failure> {
        let (mut work, start) = (std::pin::pin!(work), Instant::now());
        let Some(runtime) = &self.runtime.0 else { return Ok(None) };
        while start.elapsed() < limit {
            if self.observer.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            if let Ok(result) = runtime.block_on(async { tokio::time::timeout(POLL, &mut work).await }) {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    async fn head(&self, file: &RemoteFile) -> Result<Description, Failure> {
        let odd = |what| Failure::new(Kind::Corrupt, format!("{} gave {what} for {}", self.host(), file.path));
        let mut url = self.url(file, &file.revision);
        let mut commit = Some(file.revision.clone()).filter(|revision| is_commit(revision));
        let (mut etag, mut size) = (None, None);
        for _ in 0..=MAX_REDIRECTS {
            let sent = self.send(&self.direct, Method::HEAD, &url, None).await;
            let response = sent.map_err(|e| self.explain(file, &e))?;
            let (status, field) = (response.status(), |name: &str| header(&response, name));
            if !status.is_success() && !status.is_redirection() {
                return Err(self.refusal(file, &response));
            }
            let own = |name: &str| field(name).filter(|_| status.is_success());
            commit = commit.or(field("x-repo-commit").filter(|commit| is_commit(commit)));
            etag = etag.or(field("x-linked-etag")).or(own(ETAG.as_str()));
            size = size.or(field("x-linked-size").or(own(CONTENT_LENGTH.as_str())).and_then(|text| text.parse().ok()));
            if let (Some(commit), Some(etag), Some(size)) = (&commit, &etag, size) {
                return Ok(Description { commit: commit.clone(), etag: blob_name(etag), size });
            }
            let next = field(LOCATION.as_str()).and_then(|location| url.join(&location).ok());
            url = next.ok_or_else(|| odd("no commit, checksum or size"))?;
        }
        Err(odd("too many redirects"))
    }

    fn url(&self, file: &RemoteFile, revision: &str) -> Url {
        let mut url = self.endpoint.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(file.repo.split('/')).extend(["resolve", revision]);
            segments.extend(file.path.split('/'));
        }
        url
    }

    /// The Hub refuses an expired token even for a public model, so a request that it refuses is sent again without.
    async fn send(
        &self,
        client: &reqwest::Client,
        method: Method,
        url: &Url,
        range: Option<Range<u64>>,
    ) -> reqwest::Result<Response> {
        let request = || {
            let request = client.request(method.clone(), url.clone()).header(ACCEPT_ENCODING, "identity");
            match &range {
                Some(range) => request.header(RANGE, format!("bytes={}-{}", range.start, range.end - 1)),
                None => request,
            }
        };
        // Only the Hub itself gets the token. reqwest drops it too, at a redirect to anywhere else.
        let is_hub = |url: &Url| url.origin() == self.endpoint.origin();
        let Some(token) = self.config.hf_token.as_ref().filter(|_| is_hub(url) && !self.token_is_stale.get()) else {
            return request().send().await;
        };
        let response = request().bearer_auth(token).send().await?;
        if response.status() != StatusCode::UNAUTHORIZED || !is_hub(response.url()) {
            return Ok(response);
        }
        let response = request().send().await?;
        if response.status().is_success() || response.status().is_redirection() {
            self.token_is_stale.set(true);
            tracing::warn!("{} refused your token, which may have expired; going on without it", self.host());
        }
        Ok(response)
    }

    fn explain(&self, file: &RemoteFile, error: &reqwest::Error) -> Failure {
        if !error.is_connect() && !error.is_builder() {
            return cut(file);
        }
        let root = std::iter::successors(Some(error as &dyn std::error::Error), |e| e.source()).last();
        self.unreachable(&root.map(ToString::to_string).unwrap_or_default())
    }

    fn refusal(&self, file: &RemoteFile, response: &Response) -> Failure {
        let status = response.status();
        let is_gated = header(response, "x-error-code").is_some_and(|code| code == "GatedRepo");
        let (kind, advice) = match status.as_u16() {
            403 if !is_gated && self.config.hf_token.is_none() && self.config.token_withheld.is_some() => {
                (Kind::Blocked, self.advice_on_access())
            }
            403 if !is_gated => {
                (Kind::Blocked, "an outage or a filter can do that, so try later or on another network")
            }
            401 | 403 => (Kind::Refused, self.advice_on_access()),
            404 => (Kind::Missing, "check the model's name and revision"),
            429 => (Kind::Flaky, "its rate limit is reached, so try again a few minutes later"),
            408 | 500.. => (Kind::Flaky, "try again later"),
            _ => (Kind::Corrupt, "check HF_ENDPOINT and any proxy"),
        };
        // Every answer has a `RateLimit`, but it explains only a 429.
        let renewal = header(response, "ratelimit").filter(|_| status == StatusCode::TOO_MANY_REQUESTS);
        let asked = header(response, RETRY_AFTER.as_str()).and_then(|text| text.parse().ok());
        let retry_after = asked.max(renewal.as_deref().and_then(seconds_to_renewal)).map(Duration::from_secs);
        let details = format!("{} answered {status} for {} of {}; {advice}", self.host(), file.path, file.repo);
        Failure { retry_after, ..Failure::new(kind, details) }
    }

    fn advice_on_access(&self) -> &str {
        match (&self.config.hf_token, &self.config.token_withheld) {
            (Some(_), _) => "check that HF_TOKEN has not expired and that its account has access to the model",
            (None, Some(withheld)) => withheld,
            (None, None) => "if the model is gated or private, get access on its Hub page and set HF_TOKEN",
        }
    }

    fn unreachable(&self, cause: &str) -> Failure {
        Failure::new(Kind::Unreachable, format!("cannot reach {}: {cause}", self.host()))
    }

    fn host(&self) -> &str {
        self.endpoint.host_str().unwrap_or_default()
    }
}

pub(super) fn cut(file: &RemoteFile) -> Failure {
    Failure::new(Kind::Flaky, format!("the connection was cut while fetching {}; the next try resumes", file.path))
}

fn header(response: &Response, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

/// The seconds until the spent quotas of a `RateLimit` header, such as `"resolvers";r=0;t=55`, are renewed.
fn seconds_to_renewal(limits: &str) -> Option<u64> {
    let parameter = |limit: &str, key| limit.split(';').find_map(|part| part.trim().strip_prefix(key)?.parse().ok());
    let spent = limits.split(',').filter(|limit| parameter(limit, "r=").is_none_or(|remaining: u64| remaining == 0));
    spent.filter_map(|limit| parameter(limit, "t=")).max()
}

/// The ETag is the server's text, and must not steer where we write.
fn blob_name(etag: &str) -> String {
    let etag = etag.trim_start_matches("W/").trim_matches('"');
    let is_plain = (1..=64).contains(&etag.len()) && etag.bytes().all(|b| b.is_ascii_alphanumeric());
    if is_plain { etag.to_owned() } else { short_digest([etag]) }
}

fn timeout(variable: &str, default: Duration) -> Duration {
    let seconds = std::env::var(variable).ok().and_then(|text| text.trim().parse().ok()).filter(|&seconds| seconds > 0);
    seconds.map_or(default, Duration::from_secs).min(MAX_TIMEOUT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_spent_quota_is_waited_for() {
        assert_eq!(seconds_to_renewal("\"resolvers\";r=0;t=55"), Some(55));
        assert_eq!(seconds_to_renewal("\"api\";r=9;t=290, \"resolvers\"; r=0; t=3"), Some(3));
        assert_eq!(seconds_to_renewal("\"api\";r=0;t=soon"), None);
    }

    #[test]
    fn an_etag_cannot_name_a_path() {
        assert_eq!(blob_name("W/\"abc123\""), "abc123");
        for etag in ["\"../../x\"", "", "a\\b", &"a".repeat(300)] {
            assert!(blob_name(etag).len() == 16 && blob_name(etag).bytes().all(|b| b.is_ascii_hexdigit()));
        }
    }
}
