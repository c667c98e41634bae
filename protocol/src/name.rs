//! A player's name: what is allowed, and when two names are the same or look it.

use std::fmt;
use std::str::FromStr;

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::mixed_script::AugmentedScriptSet;
use unicode_security::{GeneralSecurityProfile, skeleton};

/// Real scripts stack a few marks on a letter; more only smears the lines around it.
const MARKS_IN_A_ROW: usize = 4;
/// They change how the letters beside them are drawn, and people often leave them out.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
/// Letters that are typed in place of another of their own script: the Turkish i, and the Arabic
/// and Persian forms of kaf and yeh.
const INTERCHANGED: [char; 4] = ['ı', '\u{6a9}', '\u{64a}', '\u{6cc}'];

/// A trimmed, normalised name that the rules allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs at least one letter or digit")]
    Empty,
    #[error("a name has at most {} characters, and this one has {}", Name::MAX_LENGTH, .0)]
    TooLong(usize),
    #[error("a name cannot hold {0:?}: use letters, digits, spaces and _ - . '")]
    Character(char),
}

impl Name {
    pub const MAX_LENGTH: usize = 24;
    /// What stands for the name of a player who has been deleted.
    pub const DELETED: &str = "Deleted player";

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which names are compared: equal for any spelling that differs only in case.
    pub fn key(&self) -> String {
        Self::key_of(&self.0)
    }

    /// The key of any text, also one that is not an allowed name.
    pub fn key_of(text: &str) -> String {
        caseless::default_case_fold_str(&normalise(&text.replace(JOINERS, ""))).nfkc().collect()
    }

    /// How a text looks as it is written, and in lower case. One name would pass for another if
    /// either is equal. It takes both, since a Cyrillic `В` looks like `B`, but `в` not like `b`.
    pub fn looks_of(text: &str) -> [String; 2] {
        [look(&normalise(text)), look(&Self::key_of(text))]
    }
}

fn normalise(text: &str) -> String {
    // Phones and word processors turn a typed apostrophe into U+2019.
    let composed: String = text.nfkc().map(|c| if c == '’' { '\'' } else { c }).collect();
    let words: Vec<_> = composed.trim().split(' ').filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// The skeleton of UTS 39, without case, and without the likenesses that honest names have.
fn look(text: &str) -> String {
    let mut look = String::new();
    for character in text.nfd() {
        let after_small = look.ends_with(char::is_lowercase);
        match skeleton(&character.to_string()).collect::<String>() {
            model if is_told_apart(character, &model) => look.push(character),
            // UTS 39 has one model for `l` and `I`, and a reader goes by the letter before.
            model if model == "l" && character.is_uppercase() && !after_small => look.push('I'),
            model => look.push_str(&model),
        }
    }
    // The Turkish `İ` keeps its dot when it is folded.
    caseless::default_case_fold_str(&look).replace("i\u{307}", "i")
}

/// Readers know the everyday letters of their own script: `m` from `rn`, `æ` from `ae`, `ด` from `ต`.
fn is_told_apart(character: char, model: &str) -> bool {
    let script = AugmentedScriptSet::for_char;
    let is_kin = |other: char| other.is_alphabetic() && script(other) == script(character);
    // The second range holds the parts of Korean syllables.
    matches!(character, ' '..='~' | '\u{1100}'..='\u{11ff}')
        || (character.identifier_allowed()
            && character.is_alphabetic()
            && model.starts_with(is_kin)
            && !INTERCHANGED.contains(&character))
}

/// What other scripts have for a hyphen, an apostrophe or the gap between names, such as `・`.
fn is_separator(character: char) -> bool {
    const HEBREW_HYPHEN: char = '\u{5be}';
    let is_listed = character.identifier_type() == Some(IdentifierType::Inclusion);
    (is_listed && !character.is_ascii()) || character == HEBREW_HYPHEN
}

/// The scripts that are spelled with joiners: Arabic to Sinhala, Myanmar, and Khmer.
fn takes_joiner(character: char) -> bool {
    matches!(character, '\u{620}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Letters and marks by category that draw nothing, and so would let one name pass for another.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_letter_or_digit(character: char) -> bool {
    character.is_alphanumeric() && get_general_category(character) != GeneralCategory::OtherSymbol
}

impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let name = normalise(text);
        let (mut room_for_marks, mut previous) = (0, ' ');
        for character in name.chars() {
            room_for_marks = match character {
                _ if is_invisible(character) => None,
                ' ' | '_' | '-' | '.' | '\'' => Some(0),
                _ if is_combining_mark(character) => usize::checked_sub(room_for_marks, 1),
                _ if is_letter_or_digit(character) => Some(MARKS_IN_A_ROW),
                _ if JOINERS.contains(&character) => {
                    takes_joiner(previous).then_some(room_for_marks)
                }
                _ => is_separator(character).then_some(0),
            }
            .ok_or(BadName::Character(character))?;
            previous = character;
        }
        match name.chars().count() {
            length if length > Self::MAX_LENGTH => Err(BadName::TooLong(length)),
            _ if !name.chars().any(is_letter_or_digit) => Err(BadName::Empty),
            _ => Ok(Self(name)),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<String, BadName> {
        text.parse::<Name>().map(|name| name.to_string())
    }

    #[test]
    fn names_are_trimmed_and_normalised() {
        assert_eq!(parse("  Gandalf   the\u{a0}Grey\r\n").unwrap(), "Gandalf the Grey");
        assert_eq!(parse("Zoe\u{308} O’Neil").unwrap(), "Zoë O'Neil");
    }

    #[test]
    fn any_script_will_do() {
        for name in ["孫悟空", "Ἀχιλλεύς", "अर्जुन", "صلاح الدين", "น้ำผึ้ง", "R2-D2_v1.0"]
        {
            assert!(parse(name).is_ok(), "{name}");
        }
    }

    #[test]
    fn a_name_has_1_to_24_characters() {
        assert!(parse(&"é".repeat(24)).is_ok());
        assert_eq!(parse(&"é".repeat(25)), Err(BadName::TooLong(25)));
        assert_eq!(parse("  "), Err(BadName::Empty));
        assert_eq!(parse(".."), Err(BadName::Empty));
    }

    #[test]
    fn markup_controls_and_invisible_letters_are_refused() {
        for bad in ['<', '/', '\x1b', '\n', '\u{202e}', '\u{200d}', '\u{1160}', '\u{fe0f}', '🙂']
        {
            assert_eq!(parse(&format!("a{bad}b")), Err(BadName::Character(bad)));
        }
        assert!(parse("\u{301}a").is_err());
        assert!(parse(&format!("x{}", "\u{336}".repeat(5))).is_err());
    }

    #[test]
    fn a_joiner_may_follow_a_letter_that_takes_one_and_makes_no_other_name() {
        assert_eq!(parse("علی\u{200c}رضا").unwrap(), "علی\u{200c}رضا");
        assert_eq!(Name::key_of("علی\u{200c}رضا"), Name::key_of("علیرضا"));
        for bad in ["\u{200c}علی", "علی\u{200c}\u{200c}رضا", "علی \u{200c}رضا", "A\u{200c}da"]
        {
            assert_eq!(parse(bad), Err(BadName::Character('\u{200c}')));
        }
    }

    #[test]
    fn keys_ignore_case_in_every_script() {
        for (one, other) in [("Straße", "STRASSE"), ("ΟΔΥΣΣΕΥΣ", "οδυσσευς"), ("Ａｂ", " aB ")]
        {
            assert_eq!(Name::key_of(one), Name::key_of(other));
        }
        assert_ne!(Name::key_of("Zoe"), Name::key_of("Zoë"));
    }
}
