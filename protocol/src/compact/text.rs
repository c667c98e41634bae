//! Takes apart JSON that has no white space, without parsing it. Other text gives nonsense, but no panic.

/// An object's key, with its quotes, and its value. In an array the key is empty.
pub(super) type Item<'a> = (&'a [u8], &'a [u8]);

#[derive(Clone)]
pub(super) struct Items<'a> {
    rest: &'a [u8],
    keyed: bool,
}

/// There are none in what is no array or object.
pub(super) fn items(json: &[u8]) -> Items<'_> {
    match json {
        [open @ (b'{' | b'['), rest @ .., _] => Items { rest, keyed: *open == b'{' },
        _ => Items { rest: &[], keyed: false },
    }
}

impl<'a> Items<'a> {
    /// Up to the next comma or colon that is outside all quotes and brackets.
    fn take_part(&mut self) -> &'a [u8] {
        let (mut end, mut depth, mut quoted) = (0, 0_usize, false);
        while let Some(&byte) = self.rest.get(end) {
            match byte {
                b'"' => quoted = !quoted,
                b'\\' => end += 1,
                _ if quoted => {}
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.saturating_sub(1),
                b',' | b':' if depth == 0 => break,
                _ => {}
            }
            end += 1;
        }
        let part = self.rest.get(..end).unwrap_or(self.rest);
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        part
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        self.rest.first()?;
        Some((if self.keyed { self.take_part() } else { &[] }, self.take_part()))
    }
}

pub(super) fn field<'a>(object: &'a [u8], quoted_key: &[u8]) -> &'a [u8] {
    items(object).find(|(key, _)| *key == quoted_key).unwrap_or_default().1
}

pub(super) fn integer(json: &[u8]) -> Option<u32> {
    json.first()?;
    json.iter().try_fold(0_u32, |sum, &digit| {
        sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)
    })
}
