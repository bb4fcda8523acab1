//! An MCP bundle (`.mcpb`): a zip of this program, its manifest and its licences.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::base::error::{Error, Result};

/// Each file of the repository as its path and its text.
macro_rules! embed {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../../", $path)))),*]
    };
}

/// The program embeds the lexicon, so the data's credits and notices travel with it.
const NOTICES: &[(&str, &str)] = embed![
    "LICENSE",
    "words/lexicon/README.md",
    "words/lexicon/notices/apache-2.0.txt",
    "words/lexicon/notices/cuss.txt",
    "words/lexicon/notices/dale-chall.txt",
    "words/lexicon/notices/gpt2.txt",
    "words/lexicon/notices/scowl.txt",
    "words/lexicon/notices/wordnet.txt",
];

pub(crate) fn pack(program: &Path, target: &Path) -> Result<()> {
    if target.extension().is_none_or(|extension| extension != "mcpb") {
        return Err(Error::Invalid(format!("{} does not end in .mcpb, as a bundle must", target.display())));
    }
    let mut program = File::open(program).map_err(|e| Error::storage("read", program, e))?;
    crate::base::atomic::write_with(target, |file| {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        let plain = SimpleFileOptions::default().unix_permissions(0o644);
        zip.start_file("manifest.json", plain)?;
        writeln!(zip, "{:#}", manifest())?;
        for (name, text) in NOTICES {
            zip.start_file(name, plain)?;
            zip.write_all(text.as_bytes())?;
        }
        zip.start_file(entry_point(), plain.unix_permissions(0o755))?;
        io::copy(&mut program, &mut zip)?;
        zip.finish()?.flush()
    })
}

fn entry_point() -> String {
    format!("server/wrdler{}", std::env::consts::EXE_SUFFIX)
}

fn manifest() -> Value {
    let platform = match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    json!({
        "manifest_version": "0.3",
        "name": "wrdler",
        "display_name": "Wrdler",
        "version": env!("CARGO_PKG_VERSION"),
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "author": { "name": "The Wrdler authors" },
        "license": env!("CARGO_PKG_LICENSE"),
        "server": {
            "type": "binary",
            "entry_point": entry_point(),
            "mcp_config": {
                "command": format!("${{__dirname}}/{}", entry_point()),
                "args": ["serve"],
                "env": { "WRDLER_WORDS_DIR": "${user_config.words_dir}", "HF_TOKEN": "${user_config.hf_token}" },
            },
        },
        // The server itself lists them, so they cannot go out of date here.
        "tools_generated": true,
        "prompts_generated": true,
        "compatibility": { "platforms": [platform] },
        // An option with no default reaches the server as its placeholder, when the user leaves it empty.
        "user_config": {
            "words_dir": {
                "type": "directory",
                "title": "Words folder",
                "description": "Where word lists are saved. Leave it empty for Wrdler's own folder.",
                "default": "",
                "required": false,
            },
            "hf_token": {
                "type": "string",
                "title": "Hugging Face token",
                "description": "Needed only for a gated model, such as Llama.",
                "sensitive": true,
                "default": "",
                "required": false,
            },
        },
    })
}
