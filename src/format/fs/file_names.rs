//! Portable file names and paths.

use std::path::{MAIN_SEPARATOR, Path};

/// Converts `name`, read from a file, to a path component that is valid on every platform. Returns `fallback` if the
/// result is empty.
pub fn sanitize_file_name(name: &str, fallback: &str) -> String {
    const MAX_CHARS: usize = 48;
    let sanitize_char = |ch: char| if ch.is_control() || r#"<>:"/\|?*"#.contains(ch) { '_' } else { ch };
    let name: String = name.chars().map(sanitize_char).take(MAX_CHARS).collect();
    let name = name.trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    match stem.as_bytes() {
        b"" => fallback.to_owned(),
        // Windows reserves these device names, with any extension.
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => {
            format!("_{name}")
        }
        _ => name.to_owned(),
    }
}

/// Allocates file names that are unique under case-insensitive comparison.
#[cfg(feature = "import")]
#[derive(Default)]
pub struct FileNameAllocator(std::collections::BTreeSet<String>);

#[cfg(feature = "import")]
impl FileNameAllocator {
    /// Returns the [`sanitize_file_name`] result for `name`, with a numeric suffix if it is already allocated.
    pub fn allocate_name(&mut self, name: &str, fallback: &str) -> String {
        let mut candidates =
            crate::model::ops::unique_name::generate_name_candidates(sanitize_file_name(name, fallback), '-');
        candidates.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}

/// Returns `path` with forward slashes, as stored in files and archives on every platform.
pub fn to_slash_path(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
