//! From the setting that names a Space to the URL of its app.

use serde::Deserialize;
use url::Url;

use super::Cause;
use super::transport::{Transport, under};
use crate::base::config::Config;

pub(super) struct Place {
    pub url: Url,
    /// Why the app may not answer, when the Hub has said that it is not running.
    pub excuse: Option<Cause>,
}

#[derive(Deserialize)]
struct Record {
    host: Option<String>,
    runtime: Option<Runtime>,
}

#[derive(Deserialize)]
struct Runtime {
    stage: String,
}

/// `space` is `owner/name`, the Space's page on the Hub, or the URL of any Gradio app.
pub(super) async fn locate(transport: &Transport, config: &Config, space: &str) -> Result<Place, Cause> {
    let id = match web_url(space) {
        Some(url) => match url.path().strip_prefix("/spaces/") {
            Some(id) if matches!(url.domain(), Some("huggingface.co" | "hf.co")) => id.to_owned(),
            _ => return Ok(Place { url, excuse: None }),
        },
        None => space.to_owned(),
    };
    let is_name = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let (owner, name) = (id.trim_end_matches('/').split_once('/'))
        .filter(|(owner, name)| is_name(owner) && is_name(name))
        .ok_or("is not a valid name; set HF_WORD_LIST_REPO_ID to owner/name or an http(s) URL")?;
    if config.hf_offline {
        return Err("cannot be looked up while HF_HUB_OFFLINE is set".into());
    }
    let hub = web_url(&config.hf_endpoint).ok_or("cannot be looked up: HF_ENDPOINT is not an http(s) URL")?;
    let record: Record =
        transport.json(under(&hub, ["api", "spaces", owner, name]), None, "the Hub's record of a Space").await?;

    let excuse = match record.runtime.as_ref().map_or("RUNNING", |runtime| &runtime.stage) {
        stage if stage.starts_with("RUNNING") => None,
        // A request is what wakes a Space, so these two are still worth a try.
        "SLEEPING" => {
            Some("is asleep (stage SLEEPING); this call has asked it to wake, so try again in a minute".into())
        }
        "APP_STARTING" => Some("is still starting; try again in a minute".into()),
        "BUILDING" => return Err("is still building; try again in a few minutes".into()),
        "PAUSED" | "STOPPED" => return Err("is paused; its owner must restart it".into()),
        stage => return Err(format!("is not running: its stage is {}", transport.quote(stage))),
    };
    match record.host.as_deref().and_then(web_url) {
        Some(url) => Ok(Place { url, excuse }),
        None => Err(excuse.unwrap_or_else(|| "has no address on the Hub".into())),
    }
}

fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
