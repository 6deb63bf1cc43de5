//! Schema of `assets/notices.ron`. `tests/integration/repository/notices.rs` includes this file to generate it.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Notices {
    /// The text of Apache-2.0, printed once for all libraries under that licence.
    pub apache: String,
    pub libraries: Vec<LibraryNotice>,
}

#[derive(Serialize, Deserialize)]
pub struct LibraryNotice {
    pub name: String,
    pub version: String,
    pub license: String,
    /// Space-separated builds that link the library, each an OS and features, such as `linux+gpu macos+editor+audio`.
    pub builds: String,
    pub text: String,
}

impl LibraryNotice {
    /// Returns `true` if the library is linked into the build whose OS and features are `build_flags`.
    pub fn is_linked(&self, build_flags: &[&str]) -> bool {
        self.builds.split(' ').any(|build| is_build_satisfied(build, build_flags))
    }
}

/// Returns `true` if `build_flags` contains the OS and every feature of `build`.
pub fn is_build_satisfied(build: &str, build_flags: &[&str]) -> bool {
    build.split('+').all(|flag| build_flags.contains(&flag))
}
