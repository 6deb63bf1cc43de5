//! Tests of `mapchip::format`.

mod document_strategies;
mod format_1;
mod format_1_state;
mod import_errors;
mod importers;
mod ldtk;
mod mutation;
mod postprocess;
mod project_files;
mod rename;
mod ron_comments;
mod ron_diagnostics;
mod ron_files;
mod round_trips;
mod text_encodings;
mod tiled;
