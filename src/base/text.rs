//! Text files as people save them: in any common encoding, with any line ending.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::base::error::{Error, Result};

/// How the files begin that people mistake for plain text, and what to call each.
const DOCUMENTS: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a zip file, such as an Excel or Word document"),
    (b"\xd0\xcf\x11\xe0", "an older Excel or Word document, or one with a password"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a rich text document"),
];

/// Tells the detector to expect a Western encoding, which settles a file with only an accent or two.
const REGION: &[u8] = b"uk";
pub(crate) const STDIN: &str = "standard input";

/// The file's text, with `\n` for every line ending and no byte-order mark. A missing file is `Error::NotFound`.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String> {
    decode(&read_bytes(path, max_bytes)?, path.display())
}

/// As `read`, for standard input.
pub(crate) fn read_stdin(max_bytes: u64) -> Result<String> {
    decode(&read_at_most(std::io::stdin(), STDIN, max_bytes)?, STDIN)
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
pub(crate) fn read_at_most(source: impl Read, label: impl Display, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = source.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::Storage(format!("cannot read {label}: {cause}")))? as u64 > max_bytes {
        return Err(Error::Invalid(format!("{label} is too large: the limit is {}", indicatif::HumanBytes(max_bytes))));
    }
    Ok(bytes)
}

/// Whether a spreadsheet would run a cell that held this text.
pub(crate) fn is_formula(cell: &str) -> bool {
    cell.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Decodes as a browser does: by the byte-order mark, or else as `chardetng` finds. `label` names the file in an error.
pub(crate) fn decode(bytes: &[u8], label: impl Display) -> Result<String> {
    let refuse = |what: &str| Error::Invalid(format!("{label} is {what}; save it as plain text or CSV, in UTF-8"));
    if let Some((_, kind)) = DOCUMENTS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse(kind));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_damaged) = detector.guess(Some(REGION), Utf8Detection::Allow).decode(bytes);
    if is_damaged {
        return Err(refuse(&format!("damaged {}", encoding.name())));
    }
    if text.contains('\0') {
        return Err(refuse("not text, or is UTF-32, or UTF-16 with no byte-order mark"));
    }
    // Joining files leaves byte-order marks in the middle, and DOS tools end a file with Ctrl-Z.
    let mut text = text.trim_end_matches('\x1a').replace('\u{feff}', "");
    for ending in ["\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\u{85}", "\u{2028}", "\u{2029}"] {
        if text.contains(ending) {
            text = text.replace(ending, "\n");
        }
    }
    Ok(text)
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
        ] {
            assert_eq!(decode(&bytes, "file").unwrap(), "café\nwave\n", "{bytes:?}");
        }
    }

    #[test]
    fn windows_1252_is_known_from_a_character_or_two() {
        for text in
            ["naïve", "Piñatas", "# sea – class 3", "It’s “blue”…", "£5", "Über", "Smørrebrød", "• wave", "São Paulo"]
        {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0, "file").unwrap(), text);
        }
    }

    #[test]
    fn a_document_is_refused_by_its_kind() {
        assert!(decode(b"PK\x03\x04...", "file").unwrap_err().to_string().contains("Excel"));
        assert!(decode(b"w\0a\0v\0e\0", "file").unwrap_err().to_string().contains("byte-order mark"));
        assert!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0\0", "file").is_err());
    }

    #[test]
    fn endless_input_is_refused_at_the_limit() {
        assert!(read_at_most(std::io::repeat(b'a'), "file", 1024).unwrap_err().to_string().contains("too large"));
        assert_eq!(read_at_most(&b"four"[..], "file", 4).unwrap(), b"four");
    }
}
