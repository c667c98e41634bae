//! A replay's stored inputs, read a batch at a time so that any number takes the same memory.

use std::io::{self, BufRead, BufReader, Cursor};

const BATCH_BYTES: usize = 64 << 10;

pub(crate) struct Inputs(BufReader<zstd::Decoder<'static, Cursor<Vec<u8>>>>);

impl Inputs {
    pub(crate) fn new(packed: Vec<u8>) -> io::Result<Self> {
        Ok(Self(BufReader::new(zstd::Decoder::with_buffer(Cursor::new(packed))?)))
    }

    /// Whole lines, an input each, until there are none.
    pub(crate) fn next_batch(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut lines = Vec::new();
        while lines.len() < BATCH_BYTES && self.0.read_until(b'\n', &mut lines)? > 0 {}
        Ok(Some(lines).filter(|lines| !lines.is_empty()))
    }
}
