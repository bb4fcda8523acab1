//! Our entry in `claude_desktop_config.json`.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde_json::{Map, Value, json};

use crate::base::config::Config;
use crate::base::error::{Error, Result};

const FILE_NAME: &str = "claude_desktop_config.json";
const SERVERS: &str = "mcpServers";
const NAME: &str = "wrdler";
/// The largest config that we edit. Real ones are a few kilobytes.
const MAX_BYTES: u64 = 1 << 23;

/// How Claude Desktop should start us.
pub(crate) struct Entry {
    command: String,
    folders: Vec<Folder>,
}

/// Desktop passes on almost none of the user's environment, so the entry spells out each place. That way it shares
/// the lists and models of the command line. No token is ever copied.
struct Folder {
    variable: &'static str,
    path: String,
    /// Asked for in this run, and so to replace what the entry already has.
    is_chosen: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Installed {
    Unchanged,
    /// There is no backup of a file that did not exist.
    Written {
        backup: Option<PathBuf>,
    },
}

impl Entry {
    pub(crate) fn new(config: &Config, program: &Path) -> Result<Self> {
        let text = |path: &Path| {
            let unfit = || Error::Invalid(format!("{} is not Unicode, which a JSON config needs", path.display()));
            path.to_str().map(String::from).ok_or_else(unfit)
        };
        let has_flag = Config::from_env()?.words_dir != config.words_dir;
        let places = [
            ("WRDLER_WORDS_DIR", Some(&config.words_dir), has_flag),
            ("WRDLER_CACHE_DIR", Some(&config.cache_dir), false),
            ("HF_HUB_CACHE", Some(&config.hf_cache), false),
            ("WRDLER_MODELS", config.models_file.as_ref(), false),
        ];
        let mut folders = Vec::new();
        for (variable, path, has_flag) in places {
            let Some(path) = path else { continue };
            let is_chosen = has_flag || std::env::var_os(variable).is_some_and(|value| !value.is_empty());
            folders.push(Folder { variable, path: text(path)?, is_chosen });
        }
        Ok(Self { command: text(program)?, folders })
    }

    /// A whole config with only this entry.
    pub(crate) fn alone(&self) -> Value {
        let mut config = json!({});
        self.merge_into(&mut config).expect("an empty object has nothing in the way");
        config
    }

    /// Adds or updates the entry, keeping all else, after making a backup.
    pub(crate) fn install(&self, path: &Path) -> Result<Installed> {
        let untouched = |cause: String| {
            Error::Invalid(format!("{cause}; it was left as it is. Mend it, or use --print and add the entry by hand"))
        };
        let old = read(path).map_err(|error| untouched(error.to_string()))?;
        let mut new = old.clone().unwrap_or_else(|| json!({}));
        self.merge_into(&mut new)
            .map_err(|part| untouched(format!("in {}, {part} is not a JSON object", path.display())))?;
        if old.as_ref() == Some(&new) {
            return Ok(Installed::Unchanged);
        }
        let backup = old.map(|_| back_up(path)).transpose()?;
        crate::base::atomic::write(path, format!("{new:#}\n").as_bytes())?;
        Ok(Installed::Written { backup })
    }

    /// Fails with the name of the part that is in the way.
    fn merge_into(&self, config: &mut Value) -> Result<(), &'static str> {
        let root = config.as_object_mut().ok_or("the top level")?;
        let entry = object_at(object_at(root, SERVERS)?, NAME)?;
        // Desktop skips an entry that has one.
        entry.shift_remove("url");
        entry.insert("command".into(), json!(self.command));
        entry.insert("args".into(), json!(["serve"]));
        let env = object_at(entry, "env")?;
        for folder in &self.folders {
            if folder.is_chosen || !env.contains_key(folder.variable) {
                env.insert(folder.variable.into(), json!(folder.path));
            }
        }
        Ok(())
    }
}

fn object_at<'a>(
    parent: &'a mut Map<String, Value>,
    key: &'static str,
) -> Result<&'a mut Map<String, Value>, &'static str> {
    let value = parent.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = json!({});
    }
    value.as_object_mut().ok_or(key)
}

/// None if there is no file.
fn read(path: &Path) -> Result<Option<Value>> {
    match crate::base::text::read(path, MAX_BYTES) {
        Err(Error::NotFound(_)) => Ok(None),
        Err(error) => Err(error),
        Ok(text) if text.trim().is_empty() => Ok(Some(json!({}))),
        Ok(text) => serde_json::from_str(&text)
            .map(Some)
            .map_err(|e| Error::Invalid(format!("{} is not valid JSON: {e}", path.display()))),
    }
}

/// Never replaces an earlier backup. A copy has the original's permissions, which matters: configs hold secrets.
fn back_up(path: &Path) -> Result<PathBuf> {
    let mut backup = path.with_added_extension("bak");
    let mut number = 1;
    while backup.symlink_metadata().is_ok() {
        number += 1;
        backup = path.with_added_extension(format!("{number}.bak"));
    }
    std::fs::copy(path, &backup).map_err(|e| Error::storage("write", &backup, e))?;
    Ok(backup)
}

/// The program that the config starts as Wrdler, if it has such an entry.
pub(crate) fn installed_command(path: &Path) -> Result<Option<PathBuf>> {
    Ok(read(path)?.and_then(|config| config[SERVERS][NAME]["command"].as_str().map(PathBuf::from)))
}

/// Where Claude Desktop keeps its config on this platform.
pub(crate) fn usual_path() -> Result<PathBuf> {
    let platform = etcetera::base_strategy::choose_native_strategy()
        .map_err(|_| Error::Invalid("cannot find your home folder; name the config with --config".into()))?;
    let folder = if cfg!(target_os = "macos") { platform.data_dir() } else { platform.config_dir() };
    let packaged = if cfg!(windows) { packaged_path(&platform.cache_dir()) } else { None };
    Ok(packaged.unwrap_or_else(|| folder.join("Claude").join(FILE_NAME)))
}

/// Windows gives a Microsoft Store app a private `%APPDATA%` in its package's folder. A fresh install has that folder
/// and no config yet.
fn packaged_path(local_app_data: &Path) -> Option<PathBuf> {
    let packages = local_app_data.join("Packages").read_dir().ok()?.flatten();
    packages
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_") && package.path().is_dir())
        .map(|package| package.path().join("LocalCache").join("Roaming").join("Claude").join(FILE_NAME))
        .max_by_key(|path| (path.is_file(), path.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_install_is_found_before_it_has_a_config_and_one_in_use_is_preferred() {
        let dir = tempfile::tempdir().unwrap();
        let package = |name: &str| dir.path().join("Packages").join(name);
        let config = |name: &str| package(name).join("LocalCache/Roaming/Claude").join(FILE_NAME);
        std::fs::create_dir_all(package("Other_abc")).unwrap();
        assert_eq!(packaged_path(dir.path()), None);
        std::fs::create_dir_all(package("Claude_new")).unwrap();
        assert_eq!(packaged_path(dir.path()), Some(config("Claude_new")));
        crate::base::atomic::write(&config("Claude_abc"), b"{}").unwrap();
        assert_eq!(packaged_path(dir.path()), Some(config("Claude_abc")));
    }
}
