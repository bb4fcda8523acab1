//! Hashes the embedded word data and ranking weights, since hashing megabytes would slow every start.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

/// The files directly in these decide a list's words and clues.
const FOLDERS: [&str; 3] = ["words/lexicon", "words/lexicon/rankers", "words/lexicon/safety"];

fn main() -> io::Result<()> {
    let mut hash = Sha256::new();
    for folder in FOLDERS {
        let mut files =
            Path::new(folder).read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
        files.retain(|file| {
            file.extension().is_some_and(|ending| ["bin", "tsv", "txt"].iter().any(|data| ending == *data))
        });
        files.sort();
        for file in files {
            hash.update(fs::read(file)?);
        }
        println!("cargo::rerun-if-changed={folder}");
    }
    let version: String = hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rustc-env=WRDLER_LEXICON_VERSION={version}");
    Ok(())
}
