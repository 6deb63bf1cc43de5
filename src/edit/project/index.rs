//! The project-wide data that is derived from the documents: thumbnails, diagnostics and search results.

use super::diagnostics::DiagnosticCache;
use super::map_index::MapIndex;
use crate::edit::jobs::job_queue::RepaintCallback;
use crate::model::{AssetPath, TileRef};

/// The usages of one tile across the project.
pub struct SearchResults {
    pub tile_ref: TileRef,
    /// The map path, layer index and usage count of each layer that matches.
    pub matches: Vec<(AssetPath, usize, usize)>,
}

pub struct ProjectIndex {
    pub map_index: MapIndex,
    pub diagnostics: DiagnosticCache,
    pub search: Option<SearchResults>,
}

impl ProjectIndex {
    pub fn new(repaint_callback: &RepaintCallback) -> Self {
        Self {
            map_index: MapIndex::new(repaint_callback.clone()),
            diagnostics: DiagnosticCache::new(repaint_callback.clone()),
            search: None,
        }
    }

    /// Schedules the data that depends on the unloaded file at `path` to be recomputed.
    pub fn invalidate_file(&mut self, path: &AssetPath) {
        self.map_index.invalidate_map(path);
        self.diagnostics.invalidate_results();
    }

    /// Schedules all thumbnails and the project check to be recomputed.
    pub fn invalidate_all(&mut self) {
        self.map_index.invalidate_all();
        self.diagnostics.invalidate_results();
    }
}
