//! Reads a file that a person made, in whatever way their editor or shell saved it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

const GZIP: [u8; 2] = [0x1f, 0x8b];

#[derive(Default)]
pub(crate) struct Text {
    /// With U+FFFD for whatever could not be read.
    pub(crate) lossy: String,
    garbled: bool,
}

impl Text {
    /// Refuses a file that is in another encoding, unless only its comments show that.
    pub(crate) fn check_encoding(&self) -> Result<(), String> {
        if !self.garbled {
            return Ok(());
        }
        let is_garbled = |line: &str| {
            let before_comment = line.split("# ").next().unwrap_or_default();
            !line.trim_start().starts_with('#')
                && before_comment.contains(char::REPLACEMENT_CHARACTER)
        };
        match self.lossy.replace("\r\n", "\n").split(['\n', '\r']).position(is_garbled) {
            Some(index) => Err(format!(
                "line {} is not UTF-8, but perhaps Windows-1252. Save the file as UTF-8",
                index + 1
            )),
            None => Ok(()),
        }
    }
}

/// UTF-8, or UTF-16 with a byte-order mark, gzipped or not, and at most `limit` bytes once unpacked.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Text> {
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), Vec::new());
    if file.fill_buf()?.starts_with(&GZIP) {
        let damaged = |error| io::Error::other(format!("its gzip is cut off or corrupt ({error})"));
        MultiGzDecoder::new(file).take(limit + 1).read_to_end(&mut bytes).map_err(damaged)?;
    } else {
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is too large: the limit is {} KiB", limit >> 10)));
    }
    Ok(decode(&bytes))
}

fn decode(bytes: &[u8]) -> Text {
    let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes);
    Text { lossy: text.into_owned(), garbled }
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
            assert_eq!(decode(bytes).lossy, "é#");
        }
    }
}
