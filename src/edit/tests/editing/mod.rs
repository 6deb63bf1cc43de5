//! Tests of tools, selections, the clipboard, undo and background edits.

mod background_edits;
mod clipboard;
mod selections;
mod tools;
mod undo;
