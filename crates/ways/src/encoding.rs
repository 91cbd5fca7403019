//! Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark, with any line ends.
//!
//! Nothing is guessed. A wrongly decoded word list would give a wrong count, so anything else is an error.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ways_engine::Diagnostic;

use crate::failure::diagnostic;

const MOST_BYTES: u64 = 256 << 20;

/// The file's text, without a byte order mark and with `\n` for every line end.
pub fn read_text(path: &Path) -> Result<String, Box<Diagnostic>> {
    let name = path.display();
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => diagnostic("FileNotFoundError", format!("there is no file `{name}`")),
        _ if path.is_dir() => diagnostic("IsADirectoryError", format!("`{name}` is a folder, not a file")),
        _ => diagnostic("OSError", format!("cannot read `{name}`: {cause}")),
    })?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(diagnostic("OSError", format!("`{name}` is larger than {} MB", MOST_BYTES >> 20)));
    }
    decode(&bytes).map_err(|Flaw { line, cause }| {
        diagnostic("UnicodeError", format!("cannot read `{name}`: line {line} {cause}"))
            .help("save the file as UTF-8".to_owned())
    })
}

#[derive(Debug, PartialEq)]
struct Flaw {
    line: usize,
    cause: String,
}

impl Flaw {
    fn after(good_text: &str, cause: impl Into<String>) -> Flaw {
        Flaw { line: 1 + unify_line_ends(good_text).matches('\n').count(), cause: cause.into() }
    }
}

fn decode(bytes: &[u8]) -> Result<String, Flaw> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => decode_utf8(rest),
    }?;
    match text.split_once('\0') {
        Some((before, _)) => {
            Err(Flaw::after(before, "has a NUL, so this is not text or is in another encoding"))
        }
        None => Ok(unify_line_ends(&text)),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<String, Flaw> {
    let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(String::new()) };
    match chunk.invalid() {
        [] => Ok(chunk.valid().to_owned()),
        [byte, ..] => {
            Err(Flaw::after(chunk.valid(), format!("has the byte {byte:#04x}, which is not UTF-8")))
        }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Flaw> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| Flaw::after(&text, "has half of a UTF-16 surrogate pair"))?);
    }
    if odd_byte.is_empty() {
        Ok(text)
    } else {
        Err(Flaw::after(&text, "ends in the middle of a UTF-16 character"))
    }
}

fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_ends_are_dropped() {
        let saved: [&[u8]; _] = [
            b"\xc3\xa9\rb",
            b"\xef\xbb\xbf\xc3\xa9\r\nb",
            b"\xff\xfe\xe9\0\r\0\n\0b\0",
            b"\xfe\xff\0\xe9\0\n\0b",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), Ok("é\nb".to_owned()));
        }
    }

    #[test]
    fn flaws_have_their_line() {
        let saved: [&[u8]; _] = [b"a\r\ncaf\xe9\n", b"a\nb\0", b"\xff\xfe\n\0\0\xd8a\0", b"\xff\xfe\n\0a"];
        for bytes in saved {
            assert_eq!(decode(bytes).map_err(|flaw| flaw.line), Err(2));
        }
    }
}
