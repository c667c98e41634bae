//! Takes apart JSON that has no white space, without parsing it. Other text gives nonsense, but no panic.

/// An object's key, with its quotes, and its value. In an array the key is empty.
pub(super) type Item<'a> = (&'a [u8], &'a [u8]);

#[derive(Clone)]
pub(super) struct Items<'a> {
    rest: &'a [u8],
    keyed: bool,
}

/// Those of the array or object that `json` begins with. Anything else has none.
pub(super) fn items(json: &[u8]) -> Items<'_> {
    match json {
        [open @ (b'{' | b'['), rest @ ..] => Items { rest, keyed: *open == b'{' },
        _ => Items { rest: &[], keyed: false },
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let Some(key) = take_key(&mut self.rest, self.keyed) else {
            self.rest = &[];
            return None;
        };
        Some((key, take_value(&mut self.rest)))
    }
}

/// Moves on to the next item's value, and gives its key. At the end it passes the closing bracket.
pub(super) fn take_key<'a>(rest: &mut &'a [u8], keyed: bool) -> Option<&'a [u8]> {
    match rest.first()? {
        b'}' | b']' => return rest.split_off_first().and(None),
        b',' => _ = rest.split_off_first(),
        _ => {}
    }
    if !keyed {
        return Some(&[]);
    }
    let key = take(rest, string_length(rest));
    rest.split_off_first();
    Some(key)
}

/// At least one byte, if there is any.
pub(super) fn take_value<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let length = match rest {
        [b'"', ..] => string_length(rest),
        [b'{' | b'[', ..] => nested_length(rest),
        _ => 1 + rest.iter().skip(1).take_while(|byte| !ends_value(byte)).count(),
    };
    take(rest, length)
}

pub(super) fn ends_value(byte: &u8) -> bool {
    matches!(byte, b',' | b'}' | b']')
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(length.min(rest.len()));
    taken
}

/// With its quotes.
fn string_length(json: &[u8]) -> usize {
    let mut end = 1;
    while let Some(&byte) = json.get(end) {
        match byte {
            b'"' => break,
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
    end + 1
}

fn nested_length(json: &[u8]) -> usize {
    let (mut end, mut depth) = (1, 1_usize);
    while depth > 0
        && let Some(&byte) = json.get(end)
    {
        match byte {
            b'"' => end += string_length(&json[end..]) - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        end += 1;
    }
    end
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
