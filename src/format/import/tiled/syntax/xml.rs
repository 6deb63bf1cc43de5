//! XML parsing and serialization of elements.

use std::fmt::{Display, Write};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Element, ElementError};
use crate::error::ImportError;
use crate::model::limits::{self, MAX_NESTING, Quantity};

pub fn parse_xml(text: &str) -> Result<Element, ElementError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open_elements: Vec<Element> = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let syntax_error =
            |error: &dyn Display| ElementError::new(start, ImportError::InvalidXml { reason: error.to_string() });
        let content = match reader.read_event().map_err(|error| syntax_error(&error))? {
            Event::Start(tag) => {
                limits::check_range(Quantity::NestingDepth, [open_elements.len() as f64 + 1.0], 0..=MAX_NESTING as i32)
                    .map_err(|error| ElementError::new(start, error))?;
                open_elements.push(parse_start_tag(&tag, start).map_err(|error| syntax_error(&error))?);
                continue;
            }
            Event::End(_) => {
                let closed = open_elements.pop().unwrap_or_default();
                let Some(parent) = open_elements.last_mut() else { return Ok(closed) };
                append_child(parent, closed);
                continue;
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", &*name);
                quick_xml::escape::unescape(&entity).map_err(|error| syntax_error(&error))?.into_owned().into()
            }
            Event::Eof => {
                let error = match open_elements.pop() {
                    Some(Element { tag, .. }) => ImportError::TruncatedXml { tag },
                    None => ImportError::MissingRootElement,
                };
                return Err(ElementError::new(start, error));
            }
            _ => continue,
        };
        if let Some(element) = open_elements.last_mut().filter(|element| element.children.is_empty()) {
            element.text.push_str(&content);
        }
    }
}

fn parse_start_tag(tag: &BytesStart<'_>, start: usize) -> Result<Element, quick_xml::Error> {
    let mut element = Element { byte_offset: start, ..Element::new(tag.name().as_ref()) };
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Explicit1_0)?.into_owned();
        element.attributes.push((attribute.key.as_ref().to_owned(), value));
    }
    Ok(element)
}

fn append_child(parent: &mut Element, child: Element) {
    // Stores cells as CSV text, since one element per cell would use forty times the memory.
    if child.tag == "tile" && matches!(&*parent.tag, "data" | "chunk") {
        parent.text.extend([child.attribute("gid").unwrap_or("0"), ","]);
    } else {
        parent.text.clear();
        parent.children.push(child);
    }
}

/// Returns `true` if `ch` is allowed in an XML document.
pub fn is_xml_char(ch: char) -> bool {
    matches!(ch, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Returns `true` if `name` is safe to write as a tag or attribute name.
pub fn is_valid_xml_name(name: &str) -> bool {
    name.starts_with(|ch: char| ch.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}

/// Appends `text` with XML escapes. Tabs and newlines are escaped too, since parsers normalize them to spaces in
/// attributes.
fn push_escaped(output: &mut String, text: &str) {
    for ch in quick_xml::escape::escape(text).chars() {
        match ch {
            '\t' | '\n' => drop(write!(output, "&#{};", u32::from(ch))),
            _ => output.push(if is_xml_char(ch) { ch } else { char::REPLACEMENT_CHARACTER }),
        }
    }
}

/// Appends `element` to `output`, indented from `depth`, or on one line if `depth` is `None`.
pub fn write_xml(element: &Element, depth: Option<usize>, output: &mut String) {
    if !is_valid_xml_name(&element.tag) {
        return;
    }
    let (indent, line_end) = (" ".repeat(depth.unwrap_or(0)), if depth.is_some() { "\n" } else { "" });
    output.extend([&indent, "<", &element.tag]);
    for (name, value) in element.attributes.iter().filter(|(name, _)| is_valid_xml_name(name)) {
        output.extend([" ", name, "=\""]);
        push_escaped(output, value);
        output.push('"');
    }
    if element.children.is_empty() && element.text.is_empty() {
        return output.extend(["/>", line_end]);
    }
    output.push('>');
    if element.tag == "data" && depth.is_some() && element.children.is_empty() {
        output.push_str(&element.text);
    } else if element.children.is_empty() {
        push_escaped(output, &element.text);
    } else {
        output.push_str(line_end);
        for child in &element.children {
            write_xml(child, depth.map(|depth| depth + 1), output);
        }
        output.push_str(&indent);
    }
    output.extend(["</", &element.tag, ">", line_end]);
}
