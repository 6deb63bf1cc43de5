//! The element tree of a TMX file, the common representation of Tiled's XML and JSON formats.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::bitmap::Color;
use crate::error::{
    Context, Error, ErrorKind, ImportError, ImportLocation, ImportValueType, Location, TiledElementKind,
};
use crate::model::limits::Quantity;
use crate::model::{AssetPath, limits};

/// One element of a TMX, TSX or TX file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The byte offset of the element in its file.
    pub byte_offset: usize,
}

/// An error at a byte offset. The caller supplies the path and text of the file.
#[derive(Debug)]
pub struct ElementError {
    pub byte_offset: usize,
    pub context: Option<Context>,
    pub kind: Box<ErrorKind>,
}

impl ElementError {
    pub fn new(byte_offset: usize, kind: impl Into<ErrorKind>) -> Self {
        Self { byte_offset, context: None, kind: Box::new(kind.into()) }
    }

    /// Prepends the location of `element` to the error context.
    pub fn with_parent(self, element: &Element) -> Self {
        self.with_context(element.location().into())
    }

    /// Prepends `parent` to the error context.
    pub fn with_context(self, parent: Context) -> Self {
        let context = match self.context {
            Some(child) => parent.with_child(child),
            None => parent,
        };
        Self { context: Some(context), ..self }
    }

    pub fn into_file_error(self, path: &AssetPath, text: &str) -> Error {
        let location = Location { position: None, context: self.context }
            .with_span(text, text.get(self.byte_offset..).unwrap_or_default());
        Error { file: path.clone(), location, kind: self.kind }
    }
}

impl Element {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    /// Sets the attribute `name` to `value`, replacing any existing value.
    pub fn set_attribute(&mut self, name: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|(key, _)| key == name) {
            Some((_, existing)) => *existing = value.to_string(),
            None => self.attributes.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn with_attribute(mut self, name: &str, value: impl Display) -> Self {
        self.set_attribute(name, value);
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn find_children<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn find_child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Returns the children of the first child with `tag`.
    pub fn find_grandchildren(&self, tag: &str) -> &[Self] {
        self.find_child(tag).map_or(&[], |wrapper| &wrapper.children)
    }

    /// Returns the attribute `name`, or `""` if it is missing.
    pub fn attribute_or_empty(&self, name: &str) -> &str {
        self.attribute(name).unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Returns the type of a tile or object. Only Tiled 1.9 names this attribute `class`.
    pub fn class(&self) -> &str {
        self.attribute("type").filter(|type_name| !type_name.is_empty()).unwrap_or(self.attribute_or_empty("class"))
    }

    pub fn kind(&self) -> TiledElementKind {
        match &*self.tag {
            "layer" | "objectgroup" | "imagelayer" => TiledElementKind::Layer,
            "group" => TiledElementKind::Group,
            "object" => TiledElementKind::Object,
            "tileset" => TiledElementKind::Tileset,
            "tile" => TiledElementKind::Tile,
            "template" => TiledElementKind::Template,
            "property" => TiledElementKind::Property,
            _ => TiledElementKind::Other,
        }
    }

    /// Identifies the element in messages, by its name or otherwise its ID, as in `layer "grass"`.
    pub fn location(&self) -> ImportLocation {
        let kind = self.kind();
        match (self.attribute_or_empty("name"), self.attribute_or_empty("id")) {
            ("", "") => ImportLocation::AnonymousElement { kind },
            ("", id) => ImportLocation::NumberedElement { kind, id: id.to_owned() },
            (name, _) => ImportLocation::NamedElement { kind, name: name.into() },
        }
    }

    pub fn create_error(&self, kind: impl Into<ErrorKind>) -> ElementError {
        ElementError::new(self.byte_offset, kind)
    }

    /// Parses the attribute `name` with `parse`. Returns `None` if it is missing or blank. `expected` describes valid
    /// values in the error message.
    pub fn parse_attribute<T>(
        &self,
        name: &str,
        expected: ImportValueType,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ElementError> {
        let Some(text) = Some(self.attribute_or_empty(name).trim()).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        parse(text).map(Some).ok_or_else(|| {
            self.create_error(ImportError::InvalidAttribute { name: name.to_owned(), expected, found: text.into() })
        })
    }

    /// Parses the attribute `name` as a number within `limits::OFFSET`. Returns `default` if it is missing.
    pub fn parse_number(&self, name: &str, default: f64) -> Result<f64, ElementError> {
        let number = self.parse_attribute(name, ImportValueType::Number, |text| text.parse().ok())?.unwrap_or(default);
        limits::check_range(Quantity::Field { name: name.to_owned() }, [number], limits::OFFSET)
            .map_err(|error| self.create_error(error))?;
        Ok(number)
    }

    /// Parses the attribute `name` as an integer within `range`. A missing attribute is treated as 0.
    pub fn parse_integer(&self, name: &str, range: RangeInclusive<i32>) -> Result<i32, ElementError> {
        let parse = |text: &str| text.parse().ok().filter(|number: &f64| number.fract() == 0.0);
        let number = self.parse_attribute(name, ImportValueType::Integer, parse)?.unwrap_or(0.0);
        limits::check_range(Quantity::Field { name: name.to_owned() }, [number], range)
            .map_err(|error| self.create_error(error))?;
        Ok(number as i32)
    }

    /// Parses the attribute `name` as a tile or object ID. Returns 0 if it is missing.
    pub fn parse_id(&self, name: &str) -> Result<u32, ElementError> {
        let parse = |text: &str| text.strip_suffix(".0").unwrap_or(text).parse().ok();
        Ok(self.parse_attribute(name, ImportValueType::UnsignedInteger, parse)?.unwrap_or(0))
    }

    pub fn parse_bool(&self, name: &str, default: bool) -> Result<bool, ElementError> {
        let parse = |text: &str| match &*text.to_ascii_lowercase() {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        };
        Ok(self.parse_attribute(name, ImportValueType::Boolean, parse)?.unwrap_or(default))
    }

    /// Parses the attribute `name` as `#rrggbb` or `#aarrggbb`. The `#` is optional.
    pub fn parse_color(&self, name: &str) -> Result<Option<Color>, ElementError> {
        self.parse_attribute(name, ImportValueType::Color, |text| {
            let digits = text.strip_prefix('#').unwrap_or(text);
            let (alpha, rgb) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
            format!("#{rgb}{alpha}").parse().ok()
        })
    }

    pub fn parse_path(&self, name: &str) -> Option<AssetPath> {
        self.attribute(name).filter(|text| !text.is_empty()).map(AssetPath::from_portable)
    }
}
