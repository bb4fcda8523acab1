//! Text files as people save them: in any common encoding, with any line ending.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Result};

/// How the files begin that people mistake for plain text, and what to call each.
const DOCUMENTS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a zip file, such as an Excel or Word document"),
    (b"\xd0\xcf\x11\xe0", "an Excel or Word document"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a rich text document"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
];

/// The file's text, with `\n` for every line ending and no byte-order mark. A missing file is `Error::NotFound`.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String> {
    decode(&read_bytes(path, max_bytes)?, path.display())
}

/// As `read`, for standard input.
pub(crate) fn read_stdin(max_bytes: u64) -> Result<String> {
    const LABEL: &str = "standard input";
    decode(&read_at_most(std::io::stdin(), LABEL, max_bytes)?, LABEL)
}

pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    if path.is_dir() {
        return Err(Error::Invalid(format!("{} is a folder, not a file", path.display())));
    }
    let file = File::open(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotFound(format!("{} does not exist", path.display())),
        _ => Error::storage("read", path, cause),
    })?;
    read_at_most(file, path.display(), max_bytes)
}

/// Counts what it reads, because a pipe has no length to ask for.
fn read_at_most(source: impl Read, label: impl Display, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = source.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::Storage(format!("cannot read {label}: {cause}")))? as u64 > max_bytes {
        return Err(Error::Invalid(format!("{label} is too large: the limit is {}", indicatif::HumanBytes(max_bytes))));
    }
    Ok(bytes)
}

/// Decodes UTF-8, UTF-16 or Windows-1252. `label` names the file in an error.
pub(crate) fn decode(bytes: &[u8], label: impl Display) -> Result<String> {
    let refuse = |what: &str| Error::Invalid(format!("{label} is {what}; save it as plain text or CSV, in UTF-8"));
    if let Some((_, kind)) = DOCUMENTS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse(kind));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let bytes = &bytes[mark..];
    let text: String = if encoding == UTF_8 {
        // Line by line, since one file can have been through two editors.
        let decode_line =
            |line| str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into);
        bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r').map(decode_line).collect()
    } else {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.ok_or_else(|| refuse("damaged UTF-16"))?.into_owned()
    };
    if text.contains('\0') {
        return Err(refuse("not text"));
    }
    // Joining files leaves byte-order marks in the middle, and DOS tools end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a').replace('\u{feff}', "").replace("\r\r\n", "\n").replace("\r\n", "\n");
    Ok(text.replace(['\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'], "\n"))
}

/// Latin text in UTF-16 has a zero in every other byte.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero =
        |offset| bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len() / 4;
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [
            "café\nwave\n".into(),
            "\u{feff}café\r\nwave\r\n".into(),
            b"caf\xe9\rwave\r".to_vec(),
            utf16("\u{feff}café\r\nwave\r\n", u16::to_le_bytes),
            utf16("\u{feff}café\nwave\n", u16::to_be_bytes),
            utf16("café\nwave\n", u16::to_le_bytes),
            utf16("café\nwave\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes, "file").unwrap(), "café\nwave\n", "{bytes:?}");
        }
    }

    #[test]
    fn a_file_in_two_encodings_keeps_both_parts() {
        assert_eq!(decode(b"caf\xc3\xa9\ncaf\xe9\n", "file").unwrap(), "café\ncafé\n");
    }

    #[test]
    fn a_document_is_refused_by_its_kind() {
        assert!(decode(b"PK\x03\x04...", "file").unwrap_err().to_string().contains("Excel"));
        assert!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0\0", "file").is_err());
    }

    #[test]
    fn endless_input_is_refused_at_the_limit() {
        assert!(read_at_most(std::io::repeat(b'a'), "file", 1024).unwrap_err().to_string().contains("too large"));
        assert_eq!(read_at_most(&b"four"[..], "file", 4).unwrap(), b"four");
    }
}
