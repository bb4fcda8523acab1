//! A look over the settings, folders, models and machine, with a remedy for each problem. It changes nothing.

use std::path::Path;

use serde::Serialize;

use crate::base::config::{Config, Mode};
use crate::base::error::Error;
use crate::base::request::DICTIONARY;
use crate::base::units::size;
use crate::cli::setup::desktop;
use crate::llm::Kernel;
use crate::models::catalog::{Catalog, ModelSpec};
use crate::models::machine::{self, Memory, Volume};
use crate::models::{self, Status, WORKING_BYTES};

const SMALLER_MODEL: &str = "use a smaller model (see `wrdler models`) with --model, or as the chain in WRDLER_MODELS";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Severity {
    Ok,
    /// Wrdler works, but there is something to know or do.
    Note,
    Problem,
}

#[derive(Debug, Serialize)]
pub(super) struct Finding {
    pub subject: &'static str,
    #[serde(rename = "verdict")]
    pub severity: Severity,
    pub detail: String,
    /// Every severity but `Ok` has one.
    pub remedy: Option<String>,
}

impl Finding {
    pub(super) fn ok(subject: &'static str, detail: impl ToString) -> Self {
        Self { subject, severity: Severity::Ok, detail: detail.to_string(), remedy: None }
    }

    pub(super) fn note(subject: &'static str, detail: impl ToString, remedy: impl ToString) -> Self {
        Self { severity: Severity::Note, remedy: Some(remedy.to_string()), ..Self::ok(subject, detail) }
    }

    pub(super) fn problem(subject: &'static str, detail: impl ToString, remedy: impl ToString) -> Self {
        Self { severity: Severity::Problem, ..Self::note(subject, detail, remedy) }
    }
}

pub(super) fn examine(config: &Config) -> Vec<Finding> {
    let mut findings = Vec::new();
    if config.mode == Mode::Remote {
        findings.push(match config.space {
            // Not shown, because a URL can hold a password.
            Some(_) => Finding::ok("space", "HF_WORD_LIST_REPO_ID names the Space to ask"),
            None => Finding::problem(
                "space",
                "no Space is named, so every list will come from the dictionary",
                "set HF_WORD_LIST_REPO_ID to owner/name or a URL, or set USE_HF_WORDS=false",
            ),
        });
    }
    findings.extend([
        folder("words", &config.words_dir, "WRDLER_WORDS_DIR"),
        folder("downloads", &config.hf_cache, "HF_HUB_CACHE"),
        folder("prepared", &config.cache_dir, "WRDLER_CACHE_DIR"),
    ]);
    findings.push(kernel());
    match Catalog::load(config) {
        Ok(catalog) => findings.extend(models(config, &catalog)),
        Err(error) => findings.push(Finding::problem("models", error, "mend the file, or unset WRDLER_MODELS")),
    }
    findings.extend(desktop::usual_path().map(|path| claude_desktop(&path)));
    findings
}

fn folder(subject: &'static str, path: &Path, variable: &str) -> Finding {
    match machine::try_writing(path) {
        Ok(()) if path.exists() => Finding::ok(subject, path.display()),
        Ok(()) => Finding::ok(subject, format!("{} (made when first needed)", path.display())),
        Err(error) => Finding::problem(
            subject,
            format!("cannot write in {}: {error}", path.display()),
            format!("make it a folder that you can write in, or set {variable} to one"),
        ),
    }
}

fn kernel() -> Finding {
    let rejected = Kernel::rejected().collect::<Vec<_>>().join(", ");
    match Kernel::chosen() {
        Err(error) => Finding::problem("kernel", error, "unset WRDLER_KERNEL"),
        Ok(kernel) if rejected.is_empty() => Finding::ok("kernel", kernel.name()),
        Ok(kernel) => {
            let detail = format!("{}, since {rejected} gave wrong answers on this processor", kernel.name());
            Finding::note("kernel", detail, "lists are right but slower; please report it, naming the processor")
        }
    }
}

fn models(config: &Config, catalog: &Catalog) -> Vec<Finding> {
    let (mut ready, mut findings) = (Vec::new(), Vec::new());
    for spec in catalog.models().iter().filter(|spec| matches!(models::status(config, spec), Status::Ready(_))) {
        match models::verify(config, spec) {
            Err(Error::Model(cause)) => {
                let remedy = format!("run `wrdler models pull {}`", spec.short_name());
                findings.push(Finding::problem("weights", format!("{}: {cause}", spec.name), remedy));
            }
            _ => ready.push(spec.name.as_str()),
        }
    }
    ready.push(DICTIONARY);
    findings.insert(0, Finding::ok("ready", ready.join(", ")));
    if config.mode == Mode::Remote {
        return findings;
    }
    for spec in catalog.chain() {
        let pull = format!("run `wrdler models pull {}`", spec.short_name());
        if let Some(reason) = models::passed_over(config, catalog, spec) {
            findings.push(Finding::note("skipped", format!("{}: {reason}", spec.name), pull));
            continue;
        }
        let status = models::status(config, spec);
        findings.push(match &status {
            Status::Ready(_) => Finding::ok("default", &spec.name),
            Status::Downloaded => Finding::note("default", format!("{} is not prepared yet", spec.name), pull),
            Status::Failed(reason) => Finding::note("skipped", format!("{}: {reason}", spec.name), pull),
            Status::Absent if config.hf_offline => {
                let detail = format!("{} is not downloaded, and HF_HUB_OFFLINE is set", spec.name);
                Finding::note("skipped", detail, format!("unset HF_HUB_OFFLINE and {pull}"))
            }
            Status::Absent => {
                let detail = format!("{} is not downloaded yet, so the first list will wait for it", spec.name);
                Finding::note("default", detail, pull)
            }
        });
        if matches!(status, Status::Ready(_) | Status::Downloaded) || status == Status::Absent && !config.hf_offline {
            findings.extend(room_for(config, Some((spec, status))));
            return findings;
        }
    }
    findings.push(Finding::ok("default", DICTIONARY));
    findings.extend(room_for(config, None));
    findings
}

/// Memory and disk, against the needs of the model that a run would use (None: the dictionary).
fn room_for(config: &Config, model: Option<(&ModelSpec, Status)>) -> Vec<Finding> {
    let prepared = |spec: &ModelSpec| spec.prepared_bytes().unwrap_or(0);
    let (weights, to_download, to_prepare) = match model {
        None => (0, 0, 0),
        Some((_, Status::Ready(bytes))) => (bytes, 0, 0),
        Some((spec, Status::Downloaded)) => (prepared(spec), 0, prepared(spec)),
        Some((spec, _)) => (prepared(spec), spec.download_bytes().unwrap_or(0), prepared(spec)),
    };
    let mut findings = vec![memory(machine::memory(), weights + WORKING_BYTES)];
    match (machine::volume(&config.hf_cache), machine::volume(&config.cache_dir)) {
        (downloads, ours) if downloads.as_ref().map(|v| &v.mount) == ours.as_ref().map(|v| &v.mount) => {
            findings.push(disk(ours, to_download + to_prepare, "HF_HUB_CACHE and WRDLER_CACHE_DIR"));
        }
        (downloads, ours) => {
            findings.extend([disk(downloads, to_download, "HF_HUB_CACHE"), disk(ours, to_prepare, "WRDLER_CACHE_DIR")]);
        }
    }
    findings
}

fn memory(memory: Option<Memory>, needed: u64) -> Finding {
    let Some(Memory { total, available }) = memory else {
        return Finding::note("memory", "the system does not say how much it has", format!("allow {}", size(needed)));
    };
    let detail = format!("{} available of {}; the default needs about {}", size(available), size(total), size(needed));
    if needed > total {
        Finding::problem("memory", detail, SMALLER_MODEL)
    } else if needed > available {
        Finding::note("memory", detail, format!("close other programs, or {SMALLER_MODEL}"))
    } else {
        Finding::ok("memory", detail)
    }
}

fn disk(volume: Option<Volume>, needed: u64, variables: &str) -> Finding {
    let wants = if needed == 0 { "nothing more".into() } else { format!("{} more", size(needed)) };
    let Some(Volume { mount, free }) = volume else {
        let detail = format!("the system does not say how much is free for {variables}; the default needs {wants}");
        return if needed == 0 { Finding::ok("disk", detail) } else { Finding::note("disk", detail, "check by hand") };
    };
    let detail = format!("{} free on {}; the default needs {wants}", size(free), mount.display());
    if needed > free {
        Finding::problem("disk", detail, format!("free {}, or point {variables} at a larger disk", size(needed - free)))
    } else {
        Finding::ok("disk", detail)
    }
}

fn claude_desktop(path: &Path) -> Finding {
    const SUBJECT: &str = "desktop";
    const SET_UP: &str = "run `wrdler setup claude-desktop`";
    match desktop::installed_command(path) {
        Ok(Some(command)) if command.is_absolute() && command.is_file() => {
            Finding::ok(SUBJECT, format!("Claude Desktop starts {}", command.display()))
        }
        Ok(Some(command)) => Finding::problem(
            SUBJECT,
            format!("Claude Desktop starts {command:?}, which is not a program's full path"),
            SET_UP,
        ),
        Ok(None) => Finding::note(
            SUBJECT,
            format!("no entry in {}", path.display()),
            format!("to use Claude Desktop, {SET_UP}"),
        ),
        Err(error) => Finding::problem(SUBJECT, error, format!("mend the file, then {SET_UP}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_a_problem_only_when_the_model_can_never_fit() {
        let severity = |needed| memory(Some(Memory { total: 8, available: 4 }), needed).severity;
        assert_eq!([4, 5, 9].map(severity), [Severity::Ok, Severity::Note, Severity::Problem]);
    }

    #[test]
    fn a_full_disk_says_how_much_to_free() {
        let finding = disk(Some(Volume { mount: "/".into(), free: 1_000_000_000 }), 4_700_000_000, "HF_HUB_CACHE");
        assert_eq!(finding.severity, Severity::Problem);
        assert!(finding.remedy.unwrap().starts_with("free 3.7 GB"));
    }
}
