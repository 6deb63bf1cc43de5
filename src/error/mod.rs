//! The library's error type, and the kinds of error that it holds.

mod editor;
mod expected;
mod export;
mod file_error;
mod format;
mod import;
mod kind;
mod location;
mod play;

pub use editor::EditorError;
pub use expected::Expected;
pub use export::ExportError;
pub use file_error::Error;
pub(crate) use format::FileSystemError;
pub use format::{CellError, FormatError, TileRefError};
pub use import::{ImportError, ImportLocation, ImportValueType, TiledElementKind};
pub use kind::ErrorKind;
pub use location::{Context, Location};
pub use play::{PlayError, SavedGameError};

pub use crate::message::Quoted;
pub use crate::model::limits::{OutOfRange, Quantity};
