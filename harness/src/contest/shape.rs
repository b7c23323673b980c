//! Asks a type what it expects at some place in a document, so that its fields are the only list
//! of keys. toml's errors hold the expected keys only inside a sentence, and nothing about other
//! tables, so they cannot give the nearest key or the table that a key belongs in.

use std::fmt;
use std::iter::once;

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

/// The step of a path that leads from a list to its items. All other steps are keys.
pub const ITEM: &str = "[]";

/// What a type expects. `Probe` returns this as its error, since it never makes a value.
#[derive(Debug)]
pub enum Shape {
    Table(&'static [&'static str]),
    List,
    /// Any value will do, or there is no such place.
    Any,
}

impl Shape {
    pub fn at<T: DeserializeOwned>(path: &[&str]) -> Shape {
        T::deserialize(Probe(path)).err().unwrap_or(Shape::Any)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Shape {}

impl de::Error for Shape {
    fn custom<T>(_: T) -> Shape {
        Shape::Any
    }
}

/// A document that holds nothing but this path.
struct Probe<'a>(&'a [&'a str]);

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Shape;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Shape> {
        Err(Shape::Any)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
        match self.0 {
            [] => Err(Shape::List),
            [ITEM, rest @ ..] => visitor.visit_seq(SeqDeserializer::new(once(Probe(rest)))),
            _ => Err(Shape::Any),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Shape> {
        let (key, rest) = match (self.0, keys) {
            // `Spanned` poses as a struct whose last field is the value.
            (path, [.., value]) if serde_spanned::de::is_spanned(name) => (value, path),
            ([key, rest @ ..], _) => (key, rest),
            ([], _) => return Err(Shape::Table(keys)),
        };
        visitor
            .visit_map(MapDeserializer::new(once((BorrowedStrDeserializer::new(key), Probe(rest)))))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Shape> for Probe<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
