//! The native file dialog, which runs on a background thread and yields its result in a later frame.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use eframe::egui::Context;

/// A cancellation faster than this means that the system has no file dialog.
const MIN_CANCEL_DELAY: Duration = Duration::from_millis(250);

pub enum FileDialogMode {
    OpenFile,
    OpenDirectory,
    /// Selects an output file. Holds the default file name.
    SaveFile(String),
}

#[derive(Clone)]
pub enum FileDialogResult {
    Selected(PathBuf),
    Cancelled,
    Unavailable,
}

#[derive(Clone)]
pub struct FileDialog(Arc<OnceLock<FileDialogResult>>);

impl FileDialog {
    pub fn open(ctx: &Context, directory: &Path, mode: FileDialogMode) -> Self {
        let dialog = rfd::AsyncFileDialog::new().set_directory(directory);
        let future: Pin<Box<dyn Future<Output = _> + Send>> = match mode {
            FileDialogMode::OpenFile => Box::pin(dialog.pick_file()),
            FileDialogMode::OpenDirectory => Box::pin(dialog.pick_folder()),
            FileDialogMode::SaveFile(name) => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let (file_dialog, ctx, start_time) = (Self(Arc::default()), ctx.clone(), Instant::now());
        let result = file_dialog.0.clone();
        crate::edit::spawn_worker(move || {
            result.get_or_init(|| match pollster::block_on(future) {
                Some(file) => FileDialogResult::Selected(file.path().to_owned()),
                None if start_time.elapsed() < MIN_CANCEL_DELAY => FileDialogResult::Unavailable,
                None => FileDialogResult::Cancelled,
            });
            ctx.request_repaint();
        });
        file_dialog
    }

    pub fn result(&self) -> Option<FileDialogResult> {
        self.0.get().cloned()
    }
}
