//! Reads a file that a person made, in whatever way their editor or shell saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// UTF-8 or UTF-16, with or without a byte-order mark, and at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is too large: the limit is {} KiB", limit >> 10)));
    }
    decode(&bytes)
}

fn decode(bytes: &[u8]) -> io::Result<String> {
    let wide = |pairs: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&pairs.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    Ok(match bytes {
        [0x1f, 0x8b, ..] => return Err(io::Error::other("it is compressed: gunzip it first")),
        [0xff, 0xfe, pairs @ ..] => wide(pairs, u16::from_le_bytes),
        [0xfe, 0xff, pairs @ ..] => wide(pairs, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, text @ ..] | text => String::from_utf8_lossy(text).into_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_utf_16_give_the_same_text() {
        for bytes in [
            &b"\xc3\xa9#"[..],
            b"\xef\xbb\xbf\xc3\xa9#",
            b"\xff\xfe\xe9\0#\0",
            b"\xfe\xff\0\xe9\0#",
        ] {
            assert_eq!(decode(bytes).unwrap(), "é#");
        }
    }
}
