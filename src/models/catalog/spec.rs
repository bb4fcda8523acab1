//! One model's entry, and the rules that make it safe to turn into URLs and paths.

use std::path::PathBuf;

use serde::Deserialize;

use crate::base::error::quoted;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
const MB: u64 = 1_000_000;
const ARCHITECTURES: [&str; 3] = ["llama", "phi3", "smollm3"];
/// The longest name, and the longest part of a repository id or file path. The Hub's own limit for ids is 96.
const MAX_NAME_BYTES: usize = 120;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelSpec {
    /// The canonical name, reported as `model_used`.
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// None: the name is the repository.
    pub repo: Option<String>,
    /// A commit, branch or tag. None: `main`.
    pub revision: Option<String>,
    /// Empty: the usual files of a safetensors repository.
    #[serde(default)]
    pub files: Vec<FileSpec>,
    /// A folder or GGUF file on this machine, in place of a repository.
    pub path: Option<PathBuf>,
    /// Chat template with one `{user}`, ending where the assistant's text starts, BOS included.
    /// None: infer it from the tokenizer's special tokens.
    pub template: Option<String>,
    /// `llama`, `phi3` or `smollm3`. None: whatever the files say.
    pub architecture: Option<String>,
    /// Whether the Hub serves it only to those who have accepted its licence.
    #[serde(default)]
    pub gated: bool,
    pub download_mb: Option<u32>,
    pub prepared_mb: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileSpec {
    pub path: String,
    pub sha256: Option<String>,
    /// None: the model's repository.
    pub repo: Option<String>,
    /// None: the model's revision, or `main` in another repository.
    pub revision: Option<String>,
}

impl ModelSpec {
    /// A model outside the catalog, written `owner/name` or `owner/name/file.gguf`.
    pub(crate) fn from_hub_id(id: &str) -> Option<Self> {
        let mut spec = Self { name: id.to_owned(), ..Self::default() };
        if let Some((slash, _)) = id.match_indices('/').nth(1) {
            spec.repo = Some(id[..slash].to_owned());
            spec.files.push(FileSpec::new(&id[slash + 1..]));
        } else if is_gguf(id) {
            // Far more often a mistyped path than a repository.
            return None;
        }
        spec.check().is_ok().then_some(spec)
    }

    pub(crate) fn repo(&self) -> &str {
        self.repo.as_deref().unwrap_or(&self.name)
    }

    /// The repository and revision that `file` comes from.
    pub(crate) fn origin<'a>(&'a self, file: &'a FileSpec) -> (&'a str, &'a str) {
        let inherited =
            self.revision.as_deref().filter(|_| file.repo.as_deref().is_none_or(|repo| repo == self.repo()));
        (file.repo.as_deref().unwrap_or(self.repo()), file.revision.as_deref().or(inherited).unwrap_or("main"))
    }

    pub(crate) fn download_bytes(&self) -> Option<u64> {
        self.download_mb.map(|mb| u64::from(mb) * MB)
    }

    pub(crate) fn prepared_bytes(&self) -> Option<u64> {
        self.prepared_mb.map(|mb| u64::from(mb) * MB)
    }

    /// The handiest name to type.
    pub(crate) fn short_name(&self) -> &str {
        self.aliases.first().unwrap_or(&self.name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub(super) fn answers_to(&self, name: &str) -> bool {
        let without_owner = self.name.split_once('/').map(|(_, rest)| rest);
        self.names().chain(without_owner).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if let Some(name) = self.names().find(|name| !is_inner_path(name)) {
            return Err(format!("the name {} may hold only letters, digits and . _ - + /", quoted(name)));
        }
        if self.template.as_ref().is_some_and(|template| template.matches("{user}").count() != 1) {
            return Err("`template` must hold {user} exactly once".into());
        }
        if let Some(other) = self.architecture.as_deref().filter(|name| !ARCHITECTURES.contains(name)) {
            return Err(format!("the architecture {} is not one of {}", quoted(other), ARCHITECTURES.join(", ")));
        }
        if self.path.is_none() {
            self.check_origin(&FileSpec::default())?;
            return self.check_files();
        }
        if self.repo.is_some() || self.revision.is_some() || !self.files.is_empty() {
            return Err("`path` cannot go with `repo`, `revision` or `files`".into());
        }
        Ok(())
    }

    fn check_origin(&self, file: &FileSpec) -> Result<(), String> {
        let (repo, revision) = self.origin(file);
        if !is_inner_path(repo) || repo.matches('/').count() != 1 {
            return Err(format!("{} is not a Hub id: give `repo` as owner/name, or a local `path`", quoted(repo)));
        }
        if !is_inner_path(revision) {
            return Err(format!("the revision {} is not a commit, branch or tag", quoted(revision)));
        }
        Ok(())
    }

    fn check_files(&self) -> Result<(), String> {
        for file in &self.files {
            self.check_origin(file)?;
            if !is_inner_path(&file.path) {
                return Err(format!("{} is not a path inside a repository", quoted(&file.path)));
            }
            if file.sha256.as_ref().is_some_and(|sum| sum.len() != 64 || !sum.bytes().all(|b| b.is_ascii_hexdigit())) {
                return Err(format!("the sha256 of {} is not 64 hexadecimal digits", file.path));
            }
        }
        let count = |test: fn(&str) -> bool| self.files.iter().filter(|file| test(file.name())).count();
        match (count(is_gguf), count(is_safetensors), count(|name| name == CONFIG), count(|name| name == TOKENIZER)) {
            (1, 0, _, 0 | 1) | (0, 1.., 1, 1) => Ok(()),
            _ if self.files.is_empty() => Ok(()),
            _ => Err(format!("`files` must list one .gguf, or .safetensors files with {CONFIG} and {TOKENIZER}")),
        }
    }
}

impl FileSpec {
    pub(crate) fn new(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// The last part of the path, which tells what the file is for.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub(crate) fn is_gguf(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".gguf")
}

pub(crate) fn is_safetensors(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".safetensors")
}

/// Whether `path` stays inside whatever folder or URL it is joined to, on every platform.
pub(crate) fn is_inner_path(path: &str) -> bool {
    path.split('/').all(|part| {
        (1..=MAX_NAME_BYTES).contains(&part.len())
            && !part.starts_with('.')
            && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-+".contains(&b))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hub_id_may_name_a_gguf_file() {
        let spec = ModelSpec::from_hub_id("owner/name/q4/model.gguf").unwrap();
        assert_eq!(spec.origin(&spec.files[0]), ("owner/name", "main"));
        assert_eq!(spec.files[0].path, "q4/model.gguf");
    }

    #[test]
    fn paths_and_urls_are_not_hub_ids() {
        for id in ["", "name", "../x", "./x", "/a/b", "a/b/c", "a/b.gguf", "a/b?c", "C:/b", "a\\b/c", "https://a/b"] {
            assert_eq!(ModelSpec::from_hub_id(id), None, "{id}");
        }
    }
}
