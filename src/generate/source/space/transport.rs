//! Requests to a Space or the Hub: where the token may go, how much is read, and what a failure means.

use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Response, StatusCode, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::Cause;
use crate::base::net;

const MAX_REDIRECTS: usize = 5;
/// The largest JSON document. An app's configuration is the largest, and is seldom a tenth of this.
const MAX_JSON_BYTES: usize = 8 << 20;
/// How much of a Space's own error message is passed on.
const MAX_MESSAGE_CHARS: usize = 200;

pub(super) struct Transport {
    client: Client,
    token: Option<String>,
    token_withheld: Option<String>,
}

impl Transport {
    pub(super) fn new(token: Option<String>, token_withheld: Option<String>) -> Result<Self, Cause> {
        // We follow redirects ourselves: the client would carry a custom header to any host.
        let client = net::client().redirect(redirect::Policy::none());
        Ok(Self { client: client.build().map_err(unreachable)?, token, token_withheld })
    }

    /// A GET, or a POST when there is a body. Any status but success is an error.
    pub(super) async fn send(&self, url: Url, body: Option<&Value>) -> Result<Response, Cause> {
        self.send_if_served(url, body).await?.ok_or_else(|| self.refusal(StatusCode::NOT_FOUND))
    }

    /// The same, with None for a route that the server does not have.
    pub(super) async fn send_if_served(&self, mut url: Url, body: Option<&Value>) -> Result<Option<Response>, Cause> {
        for _ in 0..=MAX_REDIRECTS {
            let request = match body {
                Some(body) => self.client.post(url.clone()).json(body),
                None => self.client.get(url.clone()),
            };
            let response =
                request.headers(self.credentials(&url).into_iter().collect()).send().await.map_err(unreachable)?;
            let status = response.status();
            let target = response.headers().get(LOCATION).and_then(|target| url.join(target.to_str().ok()?).ok());
            match target {
                Some(target) if status.is_redirection() => url = target,
                _ if status.is_success() => return Ok(Some(response)),
                _ if matches!(status.as_u16(), 404 | 405) => return Ok(None),
                _ => return Err(self.refusal(status)),
            }
        }
        Err(format!("redirected more than {MAX_REDIRECTS} times"))
    }

    pub(super) async fn json<T: DeserializeOwned>(
        &self,
        url: Url,
        body: Option<&Value>,
        what: &str,
    ) -> Result<T, Cause> {
        read_json(self.send(url, body).await?, what).await
    }

    fn refusal(&self, status: StatusCode) -> Cause {
        let code = status.as_u16();
        let meaning = match code {
            401 | 403 => "is private or does not exist; check its name, and set HF_TOKEN to a token that can use it",
            404 => "was not found; check its name, and set HF_TOKEN if it is private",
            402 | 429 => "is over its quota or rate limit; try again later",
            502..=504 => "is unavailable, and may be asleep or starting; try again in a minute",
            _ => "failed",
        };
        match self.token_withheld.as_ref().filter(|_| status.is_client_error()) {
            Some(withheld) => format!("{meaning} (HTTP {code}); {withheld}"),
            None => format!("{meaning} (HTTP {code})"),
        }
    }

    /// The token's header, for Hugging Face's hosts over HTTPS and for nobody else.
    fn credentials(&self, url: &Url) -> Option<(HeaderName, HeaderValue)> {
        let host = url.domain().filter(|_| url.scheme() == "https")?;
        let name = match host {
            "huggingface.co" | "hf.co" => AUTHORIZATION,
            // The header that Gradio's own client uses for a Space.
            _ if host.ends_with(".hf.space") => HeaderName::from_static("x-hf-authorization"),
            _ => return None,
        };
        let mut value = HeaderValue::from_str(&format!("Bearer {}", self.token.as_ref()?)).ok()?;
        value.set_sensitive(true);
        Some((name, value))
    }

    /// Text from a Space, which could repeat the token that it was sent.
    pub(super) fn redact(&self, text: &str) -> String {
        self.token.as_ref().map_or_else(|| text.to_owned(), |token| text.replace(token, "[HF_TOKEN]"))
    }

    /// A Space's own message, made safe to print.
    pub(super) fn quote(&self, message: &str) -> String {
        format!("{:?}", self.redact(message).chars().take(MAX_MESSAGE_CHARS).collect::<String>())
    }
}

/// `base` with more path segments, each escaped.
pub(super) fn under<'a>(base: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments.into_iter().filter(|segment| !segment.is_empty()));
    }
    url
}

/// `what` names the document that was expected, for the error.
pub(super) async fn read_json<T: DeserializeOwned>(mut response: Response, what: &str) -> Result<T, Cause> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(cut_off)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_JSON_BYTES {
            return Err(too_much(MAX_JSON_BYTES));
        }
    }
    serde_json::from_slice(&bytes).map_err(|_| format!("sent something that is not {what}"))
}

pub(super) fn too_much(limit: usize) -> Cause {
    format!("sent too much: an endless or oversized reply, past the limit of {} MiB", limit >> 20)
}

pub(super) fn cut_off(error: reqwest::Error) -> Cause {
    format!("broke off its reply: {}", root_cause(error))
}

fn unreachable(error: reqwest::Error) -> Cause {
    format!("could not be reached: {}", root_cause(error))
}

/// The innermost error, such as "connection refused". The outer ones say only that a request failed.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_for_hugging_face_over_https_only() {
        let transport = Transport::new(Some("hf_secret".into()), None).unwrap();
        let header = |url: &str| transport.credentials(&url.parse().unwrap()).map(|(name, _)| name.to_string());
        assert_eq!(header("https://huggingface.co/api/spaces/a/b").unwrap(), "authorization");
        assert_eq!(header("https://a-b.hf.space/config").unwrap(), "x-hf-authorization");
        for url in [
            "http://a-b.hf.space/",
            "https://a-b.hf.space.other.test/",
            "https://nothf.space/",
            "https://huggingface.co@other.test/",
            "https://other.test/huggingface.co",
            "https://127.0.0.1/",
        ] {
            assert_eq!(header(url), None, "{url}");
        }
    }

    #[test]
    fn a_quoted_message_holds_neither_the_token_nor_a_control_character() {
        let transport = Transport::new(Some("hf_secret".into()), None).unwrap();
        assert_eq!(transport.quote("bad hf_secret\u{1b}[2J"), r#""bad [HF_TOKEN]\u{1b}[2J""#);
    }
}
