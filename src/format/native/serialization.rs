//! Code shared by all RON files: the format version, relative paths and line-oriented formatting.

use std::fmt;

use ron::ser::PrettyConfig;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::diagnose::diagnose_error;
use super::fragment::{Fragment, FragmentWriter};
use super::ron_error::convert_ron_error;
use crate::error::{Context, Error, ErrorKind, FormatError, Location};
use crate::format::pack::Pack;
use crate::message::capture_serde_error;
use crate::model::limits::MAX_NESTING;
use crate::model::{AssetPath, HasPaths, ObjectTypes, Stamps};

/// The format version that is written, and the newest that can be read.
pub const FORMAT_VERSION: u64 = 1;

fn ron_options() -> ron::Options {
    // RON uses several recursion steps for each nesting level of a custom property.
    ron::Options::default().with_recursion_limit(8 * MAX_NESTING)
}

/// Parses `text` as the struct `name`. An unsupported version is reported instead of the parse errors that it would
/// cause.
pub fn parse_ron<'a, T: Deserialize<'a>>(path: &AssetPath, name: &'static str, text: &'a str) -> Result<T, Error> {
    match read_version(name, text) {
        Some(0) => {
            return Err(Error::with_location(
                path,
                Location::from_context(Context::from_field("version")),
                FormatError::VersionZero,
            ));
        }
        Some(version) if version > FORMAT_VERSION => {
            return Err(Error::with_location(
                path,
                Location::from_context(Context::from_field("version")),
                ErrorKind::UnsupportedVersion { version },
            ));
        }
        _ => {}
    }
    let (result, recorded_error) = capture_serde_error(|| ron_options().from_str(text));
    result.map_err(|error| {
        let mut location = Location::from_position(error.span.start.line, error.span.start.col);
        let kind = match error.code {
            ron::Error::ExpectedDifferentStructName { expected, found } if expected == name => {
                match suggest_file_name(&found) {
                    Some(file_name) => FormatError::WrongDocumentType { expected, found, file_name }.into(),
                    None => FormatError::WrongStructName { expected, found }.into(),
                }
            }
            code @ (ron::Error::ExceededRecursionLimit | ron::Error::UnclosedBlockComment) => {
                convert_ron_error(code, None)
            }
            code => match diagnose_error::<T>(text) {
                Some((diagnosed_location, Some(kind))) => {
                    location = diagnosed_location;
                    kind
                }
                diagnosis => {
                    location.context = diagnosis.and_then(|(location, _)| location.context);
                    convert_ron_error(code, recorded_error)
                }
            },
        };
        Error::with_location(path, location, kind).or_merge_conflict(text)
    })
}

/// Returns the file name pattern for `struct_name`. The file name determines the parsed type, so a mismatch suggests a
/// misnamed file.
fn suggest_file_name(struct_name: &str) -> Option<&'static str> {
    Some(match struct_name {
        "Map" => "NAME.map.ron",
        "Tileset" => "NAME.tileset.ron",
        "Character" => "NAME.character.ron",
        "Project" => Pack::PROJECT_FILE,
        "Kinds" => ObjectTypes::FILE_NAME,
        "Stamps" => Stamps::FILE_NAME,
        _ => return None,
    })
}

/// Returns the `version` field of `text` without parsing what follows it.
fn read_version(name: &'static str, text: &str) -> Option<u64> {
    #[derive(Deserialize)]
    #[serde(field_identifier, rename_all = "lowercase")]
    enum Field {
        Version,
        #[serde(other)]
        Other,
    }

    struct VersionVisitor<'a>(&'a mut Option<u64>);

    impl<'de> Visitor<'de> for VersionVisitor<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a struct")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(field) = fields.next_key()? {
                match field {
                    Field::Version => return fields.next_value().map(|version| *self.0 = Some(version)),
                    Field::Other => fields.next_value().map(|IgnoredAny| ())?,
                }
            }
            Ok(())
        }
    }

    let mut version = None;
    // RON treats the early return as an error. Real errors are reported by the full parse.
    let _ = ron::Deserializer::from_str(text).ok()?.deserialize_struct(name, &[], VersionVisitor(&mut version));
    version
}

/// Resolves the relative paths in `value` against the file `path`.
pub fn resolve_paths<T: HasPaths>(path: &AssetPath, mut value: T) -> T {
    value.visit_paths_mut(&mut |reference| *reference = path.resolve(&*reference));
    value
}

/// Returns a copy of `value` with its paths relative to the file `path`.
pub fn relativize_paths<T: HasPaths + Clone>(path: &AssetPath, value: &T) -> T {
    let mut value = value.clone();
    // Cached, since thousands of tile references share a few paths.
    let mut cache = rustc_hash::FxHashMap::default();
    value.visit_paths_mut(&mut |reference| {
        *reference = cache.entry(reference.clone()).or_insert_with(|| path.make_relative(reference)).clone()
    });
    value
}

/// Returns a config that breaks lines down to `depth`. Line endings are LF on every platform, so the output is
/// reproducible.
pub fn create_pretty_config(depth: usize) -> PrettyConfig {
    PrettyConfig::new().new_line("\n").depth_limit(depth)
}

/// Serializes `file` as the struct `name`, with one line per field and per list or map item.
pub fn serialize_file(path: &AssetPath, name: &str, file: &impl Serialize) -> Result<String, Error> {
    let mut text = name.to_owned();
    report_errors(path, || write_ron(&mut text, file, create_pretty_config(2)))?;
    text.push('\n');
    Ok(text)
}

/// Formats `value`, a part of the file `path`, with `config`.
pub fn serialize_fragment(path: &AssetPath, value: &impl Serialize, config: PrettyConfig) -> Result<Fragment, Error> {
    report_errors(path, || format_fragment(value, config))
}

/// Calls `serialize`, and converts its error to an error in the file `path`.
fn report_errors<T>(path: &AssetPath, serialize: impl FnOnce() -> ron::Result<T>) -> Result<T, Error> {
    let (result, recorded_error) = capture_serde_error(serialize);
    result.map_err(|error| Error::new(path, convert_ron_error(error, recorded_error)))
}

fn write_ron(text: &mut String, value: &impl Serialize, config: PrettyConfig) -> ron::Result<()> {
    ron_options().to_writer_pretty(FragmentWriter(text), value, config)
}

fn format_fragment(value: &impl Serialize, config: PrettyConfig) -> ron::Result<Fragment> {
    let mut text = String::new();
    write_ron(&mut text, value, config)?;
    Ok(Fragment::new(text))
}

fn serialize_with_config<S: Serializer>(
    value: &impl Serialize,
    config: PrettyConfig,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    format_fragment(value, config).map_err(serde::ser::Error::custom)?.serialize(serializer)
}

pub fn serialize_inline<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serialize_with_config(value, create_pretty_config(0), serializer)
}

/// Serializes `items` as a list with one item per line.
pub fn serialize_inline_items<S: Serializer, T: Serialize>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(transparent)]
    struct InlineItem<'a, T: Serialize>(#[serde(serialize_with = "serialize_inline")] &'a T);

    serializer.collect_seq(items.iter().map(InlineItem))
}

/// Returns the config for a top-level list item that has its scalar fields on one line, followed by one line per child
/// item.
pub fn create_section_config() -> PrettyConfig {
    create_pretty_config(1).compact_structs(true).new_line("\n        ")
}

/// Serializes `items` as a top-level list, formatting each with [`create_section_config`].
pub fn serialize_sections<S: Serializer, T: Serialize>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    struct Section<'a, T>(&'a T);

    impl<T: Serialize> Serialize for Section<'_, T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serialize_with_config(self.0, create_section_config(), serializer)
        }
    }

    serializer.collect_seq(items.iter().map(Section))
}

/// A serde adapter for an optional field that is written without `Some(..)`.
pub mod implicit_some {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(value: &Option<impl Serialize>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => super::serialize_inline(value, serializer),
            None => serializer.serialize_unit(),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        T::deserialize(deserializer).map(Some)
    }
}
