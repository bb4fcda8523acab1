//! Does once what would slow every start: hashing the embedded word data and ranking weights, and indexing the themes.

#[path = "src/lexicon/themes/pack.rs"]
mod pack;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

/// The files directly in these decide a list's words and clues.
const FOLDERS: [&str; 3] = ["words/lexicon", "words/lexicon/rankers", "words/lexicon/safety"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let (heads, words, entries) = pack::pack(&fs::read_to_string("words/lexicon/themes.tsv")?);
    fs::write(out.join("theme-heads"), heads)?;
    fs::write(out.join("theme-words"), words)?;
    fs::write(out.join("theme-entries"), entries)?;
    publish_version()
}

fn publish_version() -> io::Result<()> {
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
