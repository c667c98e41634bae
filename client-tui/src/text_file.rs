//! Reads a file that a person made, in whatever way their editor or shell saved it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// UTF-8, or UTF-16 with a byte order mark. Bytes of another encoding pass only after a `#`, where
/// they are in a comment.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<String> {
    let bytes = read_bytes(path, limit)?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_bad = |line: &str| line.chars().take_while(|it| *it != '#').any(|it| it == '\u{fffd}');
    if is_malformed
        && let Some(index) = text.replace("\r\n", "\n").split(['\n', '\r']).position(is_bad)
    {
        let cause =
            format!("line {} is not {}. Save the file as UTF-8", index + 1, encoding.name());
        return Err(io::Error::other(cause));
    }
    Ok(text.into_owned())
}

/// Gzipped or not, and at most `limit` bytes once unpacked.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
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
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_utf_16_give_the_same_text() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for bytes in [
            &b"\xc3\xa9#"[..],
            b"\xef\xbb\xbf\xc3\xa9#",
            b"\xff\xfe\xe9\0#\0",
            b"\xfe\xff\0\xe9\0#",
        ] {
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path(), 99).unwrap(), "é#");
        }
    }
}
