//! Signing in, and looking after a name.

mod password;
mod sign_in;
mod sign_ins;

pub(crate) use password::NewPassword;
pub(crate) use sign_in::NameForm;
pub(crate) use sign_ins::SignInList;
