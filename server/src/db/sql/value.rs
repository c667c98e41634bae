//! Values on their way into a query, and out of its rows.

use jiff::civil::Date;
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use crate::db::{Result, StoreError};

/// A null has a type too, which PostgreSQL needs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Flag(Option<bool>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    /// Also text that SQLite holds, and that is not UTF-8.
    Bytes(Option<Vec<u8>>),
}

macro_rules! into_value {
    ($($type:ty => $variant:ident $convert:expr;)*) => {$(
        impl From<Option<$type>> for Value {
            fn from(value: Option<$type>) -> Self {
                Self::$variant(value.map($convert))
            }
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }
    )*};
}

into_value! {
    bool => Flag Into::into;
    u8 => Integer Into::into;
    u32 => Integer Into::into;
    i32 => Integer Into::into;
    i64 => Integer Into::into;
    f64 => Real Into::into;
    String => Text Into::into;
    &str => Text Into::into;
    PlayerId => Text |id| id.to_string();
    MatchId => Text |id| id.to_string();
    TournamentId => Text |id| id.to_string();
    Date => Text |day| day.to_string();
    Vec<u8> => Bytes Into::into;
    &[u8] => Bytes Into::into;
}

impl<T: Clone + Into<Value>> From<&T> for Value {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

pub(crate) trait FromValue: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($($type:ty),* => $arms:tt)*) => {$($(from_value!(@one $type $arms);)*)*};
    (@one $type:ty { $($pattern:pat => $result:expr),* }) => {
        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $($pattern => $result,)*
                    _ => None,
                }
            }
        }

        impl FromRow for $type {
            fn from_row(mut row: Row) -> Result<Self> {
                row.take()
            }
        }
    };
}

from_value! {
    bool => { Value::Flag(flag) => flag, Value::Integer(number) => number.map(|it| it != 0) }
    u8, u32, u64, i64 => { Value::Integer(Some(number)) => num(number) }
    f64 => { Value::Real(real) => real }
    String => { Value::Text(text) => text }
    PlayerId, MatchId, TournamentId, Date => { Value::Text(text) => text?.parse().ok() }
    Vec<u8> => { Value::Bytes(bytes) => bytes, Value::Text(text) => text.map(Into::into) }
}

fn num<T: TryFrom<i64>>(number: i64) -> Option<T> {
    number.try_into().ok()
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        use Value::*;
        match value {
            Flag(None) | Integer(None) | Real(None) | Text(None) | Bytes(None) => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

pub(crate) struct Row(pub(crate) std::vec::IntoIter<Value>);

impl Row {
    /// Reads the row's next column.
    pub(crate) fn take<T: FromValue>(&mut self) -> Result<T> {
        self.0.next().and_then(T::from_value).ok_or_else(|| {
            let wanted = std::any::type_name::<T>();
            StoreError::Unusable(format!("it holds a value that cannot be read as {wanted}"))
        })
    }
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: Row) -> Result<Self>;
}

impl FromRow for Row {
    fn from_row(row: Row) -> Result<Self> {
        Ok(row)
    }
}

impl<T: FromValue> FromRow for Option<T> {
    fn from_row(mut row: Row) -> Result<Self> {
        row.take()
    }
}

macro_rules! tuples {
    ($only:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: FromValue, $($rest: FromValue),+> FromRow for ($first, $($rest),+) {
            fn from_row(mut row: Row) -> Result<Self> {
                Ok((row.take()?, $(row.take::<$rest>()?),+))
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I);
