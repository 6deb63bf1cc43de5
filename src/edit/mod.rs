//! Editor state and logic: documents, undo history, tools and actions. Independent of the UI toolkit.

mod commands;
mod documents;
mod editor;
mod files;
mod jobs;
mod maps;
mod notifications;
mod playtest;
mod preview;
mod project;
mod recovery;
mod session;
mod settings;
pub mod sheets;
#[cfg(test)]
pub mod test_support;
#[cfg(test)]
mod tests;
pub mod tools;
mod view_options;

pub use commands::action::{Action, ExportKind, ExportRequest, Prompt, UndoLabel};
pub use commands::command::{Command, Menu};
pub use documents::tabs::EntityId;
pub use editor::Editor;
pub use files::relocation::types::MissingDirectory;
pub use files::save::request::document_extension;
pub use jobs::job_queue::spawn_worker;
pub use maps::layer_selection::is_ground_brush;
pub use maps::map_edit::{MapEdit, find_unused_name, is_in_group};
pub use notifications::status::StatusMessage;
pub use project::map_index::MapSummary;
pub use recovery::autosave_directory::OrphanedAutosave;
pub use recovery::prompts::{RecoveryAction, RecoveryPrompt};
pub use settings::{Settings, ThemePreference};
