//! Errors that only the command line reports, and that are therefore not translated.

use crate::model::AssetPath;

/// An invalid combination of arguments and inputs.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{path}: has no map called {name:?}; it has {}", .available.join(", "))]
    UnknownMap { path: AssetPath, name: String, available: Vec<String> },
    #[error("{path}: has no layer called {name:?}; it has {available:?}")]
    UnknownLayer { path: AssetPath, name: String, available: Vec<String> },
    #[error("{converted_count} maps were converted; others were skipped because of the {error_count} errors above")]
    PartialConversion { converted_count: usize, error_count: usize },
    #[error("{path}: is not a project directory or a project.ron")]
    NotAProject { path: AssetPath },
    #[error("{path}: is the name of a document or an image; expected a pack name such as game.zip")]
    InvalidPackName { path: AssetPath },
    #[error("{path}: is the name of a document; expected an image name such as last.png")]
    InvalidScreenshotName { path: AssetPath },
    #[error("{path}: is given to both --screenshot and --save")]
    ScreenshotIsSaveFile { path: AssetPath },
    #[cfg(not(feature = "editor"))]
    #[error("this build has no window; build with the feature `editor`")]
    EditorUnavailable,
    #[cfg(not(feature = "editor"))]
    #[error("this build has no window; build with the feature `editor`, or pass --keys")]
    PlayerUnavailable,
    #[cfg(all(feature = "editor", target_os = "linux"))]
    #[error("the home directory is unknown; pass a directory with --into")]
    NoHomeDirectory,
    #[cfg(all(feature = "editor", target_os = "linux"))]
    #[error("the executable path {path:?} is not valid UTF-8, which a desktop entry requires")]
    NonUtf8Executable { path: std::path::PathBuf },
}

/// An invalid value of `--region`.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegionError {
    #[error("expected four integers: X,Y,W,H")]
    Syntax,
    #[error("{component} must be from {min} to {max}, not {value}")]
    OutOfRange { component: char, value: i32, min: i32, max: i32 },
}
