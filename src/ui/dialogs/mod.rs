//! The editor's modal dialogs. In each, Enter confirms and Escape cancels.

mod commands;
mod import_export;
mod modal;
mod path_field;
mod path_form;
mod prompts;
mod recovery;
mod relocation;
mod resize;

pub use prompts::Dialogs;
