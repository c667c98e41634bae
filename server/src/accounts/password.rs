//! Hashing a password, and checking one against its hash.

use argon2::password_hash::Result;
use argon2::password_hash::phc::{Output, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use unicode_normalization::UnicodeNormalization;

use crate::base::entropy::random_bytes;

/// glibc keeps a freed allocation of up to 32 MiB for reuse, and so would keep the 19 MiB of hash
/// after hash. A larger one goes back to the system, and its untouched part costs nothing.
const BLOCKS_RESERVED: usize = (33 << 20) / Block::SIZE;

/// Checked where a name has no hash, so that the answer takes as long. No password is known to fit it.
pub(crate) const STAND_IN: &str = "$argon2id$v=19$m=19456,t=2,p=1$AAAAAAAAAAAAAAAAAAAAAA$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// Hashes the password's normal form, since keyboards differ in how they send one and the same letter.
pub(crate) fn hash(password: &str) -> Result<String> {
    let (salt, params) = (Salt::new(&random_bytes::<16>())?, Params::default());
    let hash = PasswordHash {
        algorithm: Algorithm::Argon2id.ident(),
        version: Some(Version::V0x13.into()),
        params: (&params).try_into()?,
        hash: Some(argon2id(&password.nfkc().collect::<String>(), &salt, params)?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

/// Release 0.1.0 hashed a password as it was sent, so each form that it may have had is tried.
pub(crate) fn verify(password: &str, hash: &str) -> bool {
    let Ok(hash) = PasswordHash::new(hash) else { return false };
    let (Some(salt), Ok(params)) = (&hash.salt, Params::try_from(&hash)) else { return false };
    let forms: [String; 4] = [
        password.nfkc().collect(),
        password.into(),
        password.nfc().collect(),
        password.nfd().collect(),
    ];
    let mut distinct = (0..).zip(&forms).filter(|&(at, form)| !forms[..at].contains(form));
    distinct
        .any(|(_, form)| argon2id(form, salt, params.clone()).is_ok_and(|it| Some(it) == hash.hash))
}

fn argon2id(password: &str, salt: &[u8], params: Params) -> Result<Output> {
    let mut memory = Vec::with_capacity(BLOCKS_RESERVED);
    memory.resize(params.block_count(), Block::new());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    argon2.hash_password_into_with_memory(password.as_bytes(), salt, &mut output, memory)?;
    Ok(Output::new(&output)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stand_in_costs_what_a_real_hash_does() {
        let [real, stand_in] =
            [&hash("correct horse").unwrap(), STAND_IN].map(|it| PasswordHash::new(it).unwrap());
        assert_eq!(
            (&real.params, real.salt.map(|it| it.len())),
            (&stand_in.params, stand_in.salt.map(|it| it.len()))
        );
        assert!(Params::try_from(&stand_in).is_ok() && !verify("", STAND_IN));
    }
}
