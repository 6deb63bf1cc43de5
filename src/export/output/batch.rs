//! Buffers the files of one export so that they are written in a single transaction.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::policy::OverwriteGuard;
use super::recognition::OutputKind;
use super::tiled_checksum::insert_checksum;
use crate::bitmap::{Bitmap, Premultiplied};
use crate::error::ExportError;
use crate::export::ExportWarning;
use crate::export::image::png_encoder::{CompressedBand, PngWriter};
use crate::format::{Disk, Error, ErrorKind, Source, Transaction};
use crate::model::AssetPath;

/// The result of a successful export.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportReport {
    /// Output files, including those that already had the expected contents.
    pub files: Vec<AssetPath>,
    /// Warnings, such as features that the target format cannot represent.
    pub warnings: Vec<ExportWarning>,
}

#[derive(Default)]
pub struct OutputBatch {
    /// Files in write order, so that each is written after the files it refers to.
    files: Vec<(AssetPath, Vec<u8>)>,
    index_by_path: BTreeMap<String, usize>,
    warnings: Vec<ExportWarning>,
}

impl OutputBatch {
    /// Returns the contents buffered for `path`, compared case-insensitively.
    pub fn get_contents(&self, path: &AssetPath) -> Option<&[u8]> {
        Some(&self.files[*self.index_by_path.get(&path.to_string().to_lowercase())?].1)
    }

    pub fn add_file(&mut self, path: &AssetPath, bytes: Vec<u8>) -> Result<(), Error> {
        match self.get_contents(path) {
            Some(existing) if existing == bytes => {}
            Some(_) => return Err(Error::new(path, ExportError::DuplicateOutputPath)),
            None => {
                self.index_by_path.insert(path.to_string().to_lowercase(), self.files.len());
                self.files.push((path.clone(), bytes));
            }
        }
        Ok(())
    }

    /// Adds `warning` unless an equal one was added before.
    pub fn add_warning(&mut self, warning: ExportWarning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add_png(&mut self, path: &AssetPath, image: &Bitmap<Premultiplied>) -> Result<(), Error> {
        let encode = || -> io::Result<_> {
            let (mut bytes, size) = (Vec::new(), image.size().to_u32());
            let mut writer = PngWriter::new(&mut bytes, size.width, size.height, false)?;
            writer.write_band(&CompressedBand::new(image, 1, false)?)?;
            writer.finish()?;
            Ok(bytes)
        };
        self.add_file(path, encode().map_err(|error| Error::new(path, ErrorKind::Write { source: error }))?)
    }

    /// Writes every file if `guard` authorizes it. `get_kind` returns the output kind of a path.
    pub fn write_files(
        self,
        guard: &OverwriteGuard<'_>,
        get_kind: impl Fn(&AssetPath) -> OutputKind,
    ) -> Result<ExportReport, Error> {
        let (transaction, report) = self.stage_files(guard, get_kind, None)?;
        transaction.commit().map(|()| report)
    }

    /// Writes every file like [`Self::write_files`], then a file at `path` that `write_contents` streams.
    pub fn write_with_stream(
        self,
        guard: &OverwriteGuard<'_>,
        get_kind: impl Fn(&AssetPath) -> OutputKind,
        path: &AssetPath,
        write_contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<ExportReport, Error> {
        let (mut transaction, mut report) = self.stage_files(guard, get_kind, Some(path))?;
        transaction.write_with(path, write_contents)?;
        report.files.push(path.clone());
        transaction.commit().map(|()| report)
    }

    fn stage_files(
        mut self,
        guard: &OverwriteGuard<'_>,
        get_kind: impl Fn(&AssetPath) -> OutputKind,
        streamed_path: Option<&AssetPath>,
    ) -> Result<(Transaction, ExportReport), Error> {
        for (path, bytes) in &mut self.files {
            match get_kind(path) {
                OutputKind::TiledMap { source, .. } => insert_checksum(path, Some(&source), bytes),
                OutputKind::TiledTileset { .. } => insert_checksum(path, None, bytes),
                _ => {}
            }
        }
        let (unchanged, changed): (Vec<_>, Vec<_>) = self.files.iter().partition(|(path, bytes)| {
            path.metadata().is_ok_and(|metadata| metadata.len() == bytes.len() as u64)
                && Disk.read(path).is_ok_and(|contents| contents == *bytes)
        });
        // The main file is added last; reverse the order so that an error or a prompt names it first.
        let paths = changed.iter().map(|(path, _)| path).chain(streamed_path).rev();
        let outputs: Vec<_> = paths.map(|path| (path, get_kind(path))).collect();
        guard.authorize_writes(&outputs, &unchanged.iter().map(|(path, _)| path).collect::<Vec<_>>())?;
        let mut transaction = Transaction::new();
        for (path, bytes) in changed {
            transaction.write(path, bytes)?;
        }
        Ok((
            transaction,
            ExportReport { files: self.files.into_iter().map(|(path, _)| path).collect(), warnings: self.warnings },
        ))
    }
}
