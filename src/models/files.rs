//! Which files make up a model, in a repository or in a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::config::Config;
use crate::base::error::{Error, Result, quoted};
use crate::base::progress::Observer;
use crate::llm::{self, ModelFiles, Weights};
use crate::models::catalog::{CONFIG, FileSpec, ModelSpec, TOKENIZER, is_gguf, is_inner_path, is_safetensors};
use crate::models::hub::{Failure, Hub, Kind, RemoteFile};

const SINGLE_SHARD: &str = "model.safetensors";
const SHARD_INDEX: &str = "model.safetensors.index.json";
/// The largest index of shards that we read. An 8B model's is about 25 kB.
const MAX_INDEX_BYTES: u64 = 1 << 22;

/// A Hub model's files, and the commits that they came from.
pub(crate) fn download(
    config: &Config,
    spec: &ModelSpec,
    online: bool,
    observer: &dyn Observer,
) -> Result<(ModelFiles, Vec<String>), Failure> {
    let work = || {
        let hub = Hub::new(config, &spec.name, online, observer);
        Ok((fetch(&hub, spec)?, hub.into_commits()))
    };
    // On a thread of its own, because a library's caller may be inside an async runtime.
    std::thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Whether the model could be prepared with no network.
pub(super) fn are_here(config: &Config, spec: &ModelSpec) -> bool {
    if let Some(path) = &spec.path {
        return local(path).is_ok();
    }
    let hub = Hub::new(config, &spec.name, false, &());
    let listed = if spec.files.is_empty() { usual_files(&hub, spec) } else { Ok(spec.files.clone()) };
    listed.is_ok_and(|files| files.iter().all(|file| hub.has(&remote(spec, file)) == Ok(true)))
}

fn fetch(hub: &Hub, spec: &ModelSpec) -> Result<ModelFiles, Failure> {
    let mut files = if spec.files.is_empty() { usual_files(hub, spec)? } else { spec.files.clone() };
    let has_gguf = files.iter().any(|file| is_gguf(&file.path));
    if has_gguf && !files.iter().any(|file| file.name() == TOKENIZER) {
        let tokenizer = FileSpec::new(TOKENIZER);
        // A mirror may refuse what it lacks. If the whole repository is refused, the weights will say so.
        if hub.has(&remote(spec, &tokenizer)).or_else(|e| if e.kind == Kind::Refused { Ok(false) } else { Err(e) })? {
            files.push(tokenizer);
        }
    }
    if let Some(config) = files.iter().find(|file| file.name() == CONFIG && !has_gguf) {
        llm::check_config(&fetch_one(hub, spec, config)?)?;
    }
    let paths = hub.fetch(&files.iter().map(|file| remote(spec, file)).collect::<Vec<_>>())?;
    let named = |test: fn(&str) -> bool| {
        files.iter().zip(&paths).filter(move |(file, _)| test(file.name())).map(|(_, path)| path.clone())
    };
    let weights = match named(is_gguf).next() {
        Some(path) => Weights::Gguf(path),
        None => Weights::Safetensors {
            config: named(|name| name == CONFIG).next().unwrap_or_default(),
            shards: named(is_safetensors).collect(),
        },
    };
    Ok(ModelFiles { weights, tokenizer: named(|name| name == TOKENIZER).next() })
}

/// The files of a repository that the catalog does not list.
fn usual_files(hub: &Hub, spec: &ModelSpec) -> Result<Vec<FileSpec>, Failure> {
    let config = fetch_one(hub, spec, &FileSpec::new(CONFIG)).map_err(|mut failure| {
        if failure.kind == Kind::Missing {
            failure.reason += &format!(", or for a GGUF repository name the file, as in {}/FILE.gguf", spec.repo());
        }
        failure
    })?;
    llm::check_config(&config)?;
    let index = FileSpec::new(SHARD_INDEX);
    let shards = if hub.has(&remote(spec, &FileSpec::new(SINGLE_SHARD)))? {
        BTreeSet::from([SINGLE_SHARD.to_owned()])
    } else {
        shard_names(&fetch_one(hub, spec, &index).map_err(|failure| match failure.kind {
            Kind::Missing => {
                Failure::new(Kind::Missing, "it has no safetensors weights, and no other kind is supported")
            }
            _ => failure,
        })?)?
    };
    Ok([CONFIG, TOKENIZER].into_iter().chain(shards.iter().map(String::as_str)).map(FileSpec::new).collect())
}

fn fetch_one(hub: &Hub, spec: &ModelSpec, file: &FileSpec) -> Result<PathBuf, Failure> {
    Ok(hub.fetch(&[remote(spec, file)])?.remove(0))
}

fn remote(spec: &ModelSpec, file: &FileSpec) -> RemoteFile {
    let (repo, revision) = spec.origin(file);
    RemoteFile { repo: repo.into(), revision: revision.into(), path: file.path.clone(), sha256: file.sha256.clone() }
}

fn shard_names(index: &Path) -> Result<BTreeSet<String>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    let damaged = |cause: String| Error::Model(format!("{SHARD_INDEX} is damaged: {cause}"));
    let Index { weight_map } =
        serde_json::from_str(&crate::base::text::read(index, MAX_INDEX_BYTES)?).map_err(|e| damaged(e.to_string()))?;
    let names: BTreeSet<String> = weight_map.into_values().collect();
    match names.iter().find(|name| !is_inner_path(name) || !is_safetensors(name)) {
        Some(name) => Err(damaged(format!("{} is not a safetensors file beside it", quoted(name)))),
        None if names.is_empty() => Err(damaged("it names no file".into())),
        None => Ok(names),
    }
}

/// A GGUF file, or a folder with safetensors weights or one GGUF file.
pub(super) fn local(path: &Path) -> Result<ModelFiles> {
    let is_folder = path.metadata().map_err(|e| Error::storage("read", path, e))?.is_dir();
    let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
    let tokenizer = Some(folder.join(TOKENIZER)).filter(|path| path.is_file());
    if !is_folder {
        if !path.is_file() || is_safetensors(&path.to_string_lossy()) {
            return Err(Error::Model("it is not a GGUF file; for safetensors weights, name their folder".into()));
        }
        return Ok(ModelFiles { weights: Weights::Gguf(path.to_owned()), tokenizer });
    }
    let entries = folder.read_dir().map_err(|e| Error::storage("read", folder, e))?;
    let all: BTreeSet<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    let matching = |test: fn(&str) -> bool| all.iter().filter(move |path| test(&path.to_string_lossy())).cloned();
    let shards: Vec<PathBuf> = if all.contains(&folder.join(SINGLE_SHARD)) {
        vec![folder.join(SINGLE_SHARD)]
    } else if all.contains(&folder.join(SHARD_INDEX)) {
        shard_names(&folder.join(SHARD_INDEX))?.iter().map(|name| folder.join(name)).collect()
    } else {
        matching(is_safetensors).collect()
    };
    if shards.is_empty() {
        return match &matching(is_gguf).collect::<Vec<_>>()[..] {
            [only] => local(only),
            [] => {
                Err(Error::Model("the folder has no .safetensors or .gguf file, and no other kind is supported".into()))
            }
            _ => Err(Error::Model("the folder has several GGUF files; name one of them".into())),
        };
    }
    let config = folder.join(CONFIG);
    let missing = shards.iter().chain([&config, &folder.join(TOKENIZER)]).find(|path| !path.is_file()).cloned();
    match missing {
        Some(path) => Err(Error::Model(format!("{} is missing", path.display()))),
        None => Ok(ModelFiles { weights: Weights::Safetensors { config, shards }, tokenizer }),
    }
}

pub(super) fn paths(files: &ModelFiles) -> Vec<&Path> {
    let (first, shards) = match &files.weights {
        Weights::Gguf(path) => (path, &[][..]),
        Weights::Safetensors { config, shards } => (config, &shards[..]),
    };
    std::iter::once(first).chain(shards).chain(&files.tokenizer).map(PathBuf::as_path).collect()
}
