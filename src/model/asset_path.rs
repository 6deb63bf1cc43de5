//! Normalized paths for references between files.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value_error::ValueError;
use crate::message::{localize_with_display, record_serde_error};

/// A lexically normalized path, with no `.` or reducible `..` components, so that equal paths identify one file. Cheap
/// to clone.
///
/// In memory, it is fully resolved. When serialized, it is relative to the file that contains it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AssetPath(Arc<PathBuf>);

impl AssetPath {
    /// Normalizes `path` lexically, without accessing the file system.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let mut normalized = PathBuf::new();
        for component in path.as_ref().components() {
            match (component, normalized.components().next_back()) {
                (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
                (Component::ParentDir, Some(Component::Normal(_))) => drop(normalized.pop()),
                _ => normalized.push(component),
            }
        }
        Self(Arc::new(normalized))
    }

    /// Parses a serialized path, accepting both `/` and `\` as separators.
    pub fn from_portable(text: &str) -> Self {
        Self::new(text.replace('\\', "/"))
    }

    /// Returns the parent directory.
    pub fn directory(&self) -> &Path {
        self.parent().unwrap_or(self)
    }

    /// Resolves `relative` against this file's directory.
    pub fn resolve(&self, relative: impl AsRef<Path>) -> Self {
        Self::new(self.directory().join(relative))
    }

    /// Returns `target` relative to this file's directory, or unchanged if it is on another drive.
    pub fn make_relative(&self, target: &Self) -> Self {
        let get_drive = |path: &Self| match path.components().next() {
            Some(Component::Prefix(drive)) => Some(drive.as_os_str().to_owned()),
            _ => None,
        };
        let relative =
            pathdiff::diff_paths(&**target, self.directory()).filter(|_| get_drive(self) == get_drive(target));
        relative.map_or_else(|| target.clone(), Self::new)
    }

    /// Returns the file name, including extensions.
    pub fn name(&self) -> String {
        self.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns the file name without extensions: `town` for `town.tileset.ron`, `map.2` for `map.2.tmx`.
    pub fn stem(&self) -> String {
        let stem = Path::new(self.file_stem().unwrap_or_default());
        let has_compound_extension = self.has_extension("ron") && stem.extension().is_some();
        if has_compound_extension { stem.file_stem().unwrap_or_default() } else { stem.as_os_str() }
            .to_string_lossy()
            .into_owned()
    }

    /// Returns `true` if the file name ends with a dot and `extension`, ignoring ASCII case. `extension` must be
    /// lowercase.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.name().to_ascii_lowercase().strip_suffix(extension).is_some_and(|rest| rest.ends_with('.'))
    }
}

/// Orders by component, as [`Path`] does.
impl Ord for AssetPath {
    fn cmp(&self, other: &Self) -> Ordering {
        let [left, right] = [self, other].map(|path| path.as_os_str().as_encoded_bytes());
        if !(cfg!(unix) && left.starts_with(b"/") && right.starts_with(b"/")) {
            return self.0.cmp(&other.0);
        }
        // Fast path for asset lookups: normalized absolute paths can be compared without parsing their components.
        let sort_key = |&byte: &u8| (byte != b'/', byte);
        // Paths in one project share a long prefix, so skip it eight bytes at a time.
        let prefix_length =
            left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0).take_while(|(a, b)| a == b).count() * 8;
        let differing = left[prefix_length..].iter().zip(&right[prefix_length..]).find(|(a, b)| a != b);
        differing.map_or(left.len().cmp(&right.len()), |(a, b)| sort_key(a).cmp(&sort_key(b)))
    }
}

impl PartialOrd for AssetPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Deref for AssetPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for AssetPath {
    fn as_ref(&self) -> &Path {
        self
    }
}

localize_with_display!(AssetPath);

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

impl Serialize for AssetPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.to_str().ok_or_else(|| {
            serde::ser::Error::custom(record_serde_error(ValueError::NonUnicodePath { path: self.to_path_buf() }))
        })?;
        serializer.serialize_str(&text.replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

impl<'de> Deserialize<'de> for AssetPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_portable(&String::deserialize(deserializer)?))
    }
}

/// Data that references other files.
pub trait HasPaths {
    /// Calls `visit` on every path. Used to resolve, relativize and redirect references.
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolve_and_make_relative_round_trip() {
        let map = AssetPath::new("/game/maps/./town.map.ron");
        let image = map.resolve(AssetPath::from_portable(r"..\art\town.png"));
        assert_eq!(image, AssetPath::new("/game/art/town.png"));
        assert_eq!(map.make_relative(&image), AssetPath::new("../art/town.png"));
    }

    #[test]
    fn ordering_matches_std_path() {
        let suffixes =
            ["/", "/a", "/a/b", "/a b", "/a.b/c", "/a/b/", "//a//c", "/ab", "/町", "/a/../!", "a", "../a", "!", ""];
        let prefixes = ["", "/games", "/games/a", "/games/quest/art"];
        let paths: Vec<_> = prefixes
            .iter()
            .flat_map(|prefix| suffixes.map(|suffix| AssetPath::new([prefix, suffix].concat())))
            .collect();
        for (a, b) in paths.iter().flat_map(|a| paths.iter().map(move |b| (a, b))) {
            assert_eq!(a.cmp(b), Path::cmp(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn stem_strips_only_extensions() {
        let stems =
            ["a/town.tileset.ron", "v1.2.MAP.RON", "map.2.tmx", "project.ron"].map(|path| AssetPath::new(path).stem());
        assert_eq!(stems, ["town", "v1.2", "map.2", "project"]);
    }
}
