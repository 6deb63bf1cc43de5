//! A serde deserializer over the syntax tree. It accepts what `ron` accepts and reports the first mismatch.

use std::marker::PhantomData;

use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use super::mismatch::Mismatch;
use crate::error::Expected;
use crate::format::native::syntax::tree::{Item, Node, SyntaxTree};

type Checked<T> = Result<T, Mismatch>;
type Names = &'static [&'static str];

/// Returns the first error of deserializing `tree` as a `T`.
pub fn find_mismatch<'de, T: Deserialize<'de>>(tree: &SyntaxTree<'_>) -> Option<Mismatch> {
    Cursor { tree, node: &tree.root }.visit_seed(PhantomData::<T>).err()
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    tree: &'a SyntaxTree<'a>,
    node: &'a Node,
}

impl<'a> Cursor<'a> {
    fn visit_seed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Checked<S::Value> {
        seed.deserialize(self).map_err(|error| error.with_default_span(&self.node.tokens))
    }

    fn create_mismatch(self, expected: Expected) -> Mismatch {
        Mismatch::new(&self.node.tokens, expected)
    }

    fn parse_atom<T: DeserializeOwned>(self, expected: Expected) -> Checked<T> {
        ron::from_str(self.tree.source_text(&self.node.tokens)).map_err(|_| self.create_mismatch(expected))
    }

    /// Returns the items of a group that opens with `opening_bracket` and has either the name `name` or none.
    fn open_group(self, name: &str, bracket: &str, expected: Expected) -> Checked<ItemAccess<'a>> {
        if self.tree.opening_bracket(self.node) != bracket || ![name, ""].contains(&self.tree.node_name(self.node)) {
            return Err(self.create_mismatch(expected));
        }
        Ok(ItemAccess { parent: self, index: 0, expected })
    }

    fn visit_tuple<'de, V: Visitor<'de>>(self, name: &str, length: usize, visitor: V) -> Checked<V::Value> {
        let mut items = self.open_group(name, "(", Expected::Tuple { length })?;
        let value = visitor.visit_seq(&mut items)?;
        items.finish().map(|()| value)
    }

    /// Calls `visit` with the only value of `name(value)`.
    fn visit_wrapped<T>(self, name: &str, expected: Expected, visit: impl FnOnce(Self) -> Checked<T>) -> Checked<T> {
        let mut items = self.open_group(name, "(", expected.clone())?;
        let inner = items.next_element_cursor()?.ok_or_else(|| self.create_mismatch(expected))?;
        let value = visit(inner).map_err(|error| error.with_default_span(&inner.node.tokens))?;
        items.finish().map(|()| value)
    }
}

macro_rules! deserialize_integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
            let is_integer = self.tree.source_text(&self.node.tokens).parse::<i128>().is_ok();
            let in_range = Expected::IntegerInRange { min: <$type>::MIN.into(), max: <$type>::MAX.into() };
            visitor.$visit(self.parse_atom(if is_integer { in_range } else { Expected::Integer })?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Cursor<'_> {
    type Error = Mismatch;

    deserialize_integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
    }

    // No file has a value of these types.
    serde::forward_to_deserialize_any!(char bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_bool(self.parse_atom(Expected::Boolean)?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_f32(self.parse_atom(Expected::Number)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_f64(self.parse_atom(Expected::Number)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_string(self.parse_atom(Expected::String)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_str(self.tree.node_name(self.node).trim_start_matches("r#"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        match self.tree.node_name(self.node) {
            "None" if self.node.open.is_none() => visitor.visit_none(),
            "Some" => self.visit_wrapped("Some", Expected::Option, |inner| visitor.visit_some(inner)),
            _ => Err(self.create_mismatch(Expected::Option)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Checked<V::Value> {
        self.visit_wrapped(name, Expected::Tuple { length: 1 }, |inner| visitor.visit_newtype_struct(inner))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_seq(self.open_group("", "[", Expected::List)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Checked<V::Value> {
        self.visit_tuple("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Checked<V::Value> {
        self.visit_tuple(name, length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Checked<V::Value> {
        visitor.visit_map(self.open_group("", "{", Expected::Map)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &'static str, fields: Names, visitor: V) -> Checked<V::Value> {
        visitor.visit_map(self.open_group(name, "(", Expected::Struct { fields })?)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &'static str, names: Names, visitor: V) -> Checked<V::Value> {
        visitor.visit_enum(VariantCursor { cursor: self, names })
    }
}

struct VariantCursor<'a> {
    cursor: Cursor<'a>,
    names: Names,
}

impl<'a> VariantCursor<'a> {
    /// Returns the name of the variant, or an error if no values follow it.
    fn require_values(&self) -> Checked<&'a str> {
        let Cursor { tree, node } = self.cursor;
        node.open.map(|_| tree.node_name(node)).ok_or_else(|| self.cursor.create_mismatch(Expected::VariantValues))
    }
}

impl<'de> EnumAccess<'de> for VariantCursor<'_> {
    type Error = Mismatch;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Checked<(S::Value, Self)> {
        Ok((self.cursor.visit_seed(seed)?, self))
    }
}

impl<'de> VariantAccess<'de> for VariantCursor<'_> {
    type Error = Mismatch;

    fn unit_variant(self) -> Checked<()> {
        self.cursor
            .node
            .open
            .map_or(Ok(()), |_| Err(self.cursor.create_mismatch(Expected::Variant { names: self.names })))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Checked<S::Value> {
        let name = self.require_values()?;
        // `Point(1.0, 2.0)` for `Point((1.0, 2.0))`: the error is in the parentheses, not in the first value.
        if self.cursor.node.items.len() > 1 {
            return Err(self.cursor.create_mismatch(Expected::VariantValues));
        }
        self.cursor.visit_wrapped(name, Expected::VariantValues, |inner| inner.visit_seed(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Checked<V::Value> {
        self.cursor.visit_tuple(self.require_values()?, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Checked<V::Value> {
        visitor.visit_map(self.cursor.open_group(self.require_values()?, "(", Expected::Struct { fields })?)
    }
}

/// Iterates over the items of a group, and checks the punctuation between them.
struct ItemAccess<'a> {
    parent: Cursor<'a>,
    index: usize,
    /// The type of the group.
    expected: Expected,
}

impl<'a> ItemAccess<'a> {
    fn create_group_mismatch(&self) -> Mismatch {
        self.parent.create_mismatch(self.expected.clone())
    }

    fn closing_bracket(&self) -> char {
        match self.parent.tree.opening_bracket(self.parent.node) {
            "[" => ']',
            "{" => '}',
            _ => ')',
        }
    }

    /// Returns the error for a closing bracket that should be at the token `index`.
    fn create_unclosed_error(&self, index: usize) -> Mismatch {
        Mismatch::new(&(index..index), Expected::Closing { delimiter: self.closing_bracket() })
    }

    fn next_item(&mut self) -> Checked<Option<&'a Item>> {
        let Cursor { tree, node } = self.parent;
        let Some(item) = node.items.get(self.index) else {
            let index = node.close.unwrap_or(node.tokens.end);
            let is_closed = tree.source_text(&(index..index + 1)).starts_with(self.closing_bracket());
            return if is_closed { Ok(None) } else { Err(self.create_unclosed_error(index)) };
        };
        if let Some(previous) = node.items[..self.index].last().filter(|previous| !previous.has_comma) {
            // A string without its closing quote extends to the next quote, on a later line.
            let value = tree.source_text(&previous.value.tokens);
            return Err(if value.starts_with('"') && value.contains('\n') {
                Mismatch::new(&previous.value.tokens, Expected::Closing { delimiter: '"' })
            } else {
                Mismatch::new(&previous.tokens(), Expected::Comma)
            });
        }
        self.index += 1;
        Ok(Some(item))
    }

    fn next_element_cursor(&mut self) -> Checked<Option<Cursor<'a>>> {
        match self.next_item()? {
            Some(Item { key: Some(_), .. }) if self.index == 1 => Err(self.create_group_mismatch()),
            Some(Item { key: Some(key), .. }) => Err(self.create_unclosed_error(key.tokens.start)),
            item => Ok(item.map(|item| Cursor { node: &item.value, ..self.parent })),
        }
    }

    /// Returns an error if any item is left.
    fn finish(mut self) -> Checked<()> {
        self.next_element_cursor()?.map_or(Ok(()), |_| Err(self.create_group_mismatch()))
    }
}

impl<'de> SeqAccess<'de> for ItemAccess<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Checked<Option<S::Value>> {
        match self.next_element_cursor()? {
            Some(cursor) => cursor.visit_seed(seed).map(Some),
            None if self.expected == Expected::List => Ok(None),
            None => Err(self.create_group_mismatch()),
        }
    }
}

impl<'de> MapAccess<'de> for ItemAccess<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Checked<Option<S::Value>> {
        let Some(item) = self.next_item()? else { return Ok(None) };
        if let Some(key) = &item.key {
            return Cursor { node: key, ..self.parent }.visit_seed(seed).map(Some);
        }
        let Cursor { tree, node } = self.parent;
        let (start, name) = (item.value.tokens.start, tree.node_name(&item.value));
        let has_adjacent_value = !item.has_comma && self.index < node.items.len();
        Err(match self.expected {
            Expected::Struct { fields } if fields.contains(&name.split('=').next().unwrap_or(name)) => {
                Mismatch::new(&(start..start + 1), Expected::Colon)
            }
            Expected::Struct { fields } if item.value.open.is_none() && (self.index > 1 || has_adjacent_value) => {
                Mismatch::new(&item.value.tokens, Expected::FieldName { names: fields })
            }
            _ if has_adjacent_value => Mismatch::new(&item.value.tokens, Expected::Colon),
            _ if self.index == 1 => self.create_group_mismatch(),
            _ => self.create_unclosed_error(start),
        })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Checked<S::Value> {
        let item = self.parent.node.items[..self.index].last().ok_or_else(|| self.create_group_mismatch())?;
        Cursor { node: &item.value, ..self.parent }.visit_seed(seed)
    }
}
