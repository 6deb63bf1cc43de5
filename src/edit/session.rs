//! The state that lives as long as the open project.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::documents::state::Documents;
use super::documents::tabs::{MapSelection, Tabs};
use super::files::sync::FileSync;
use super::jobs::job_queue::RepaintCallback;
use super::playtest::Playtest;
use super::preview::Preview;
use super::project::defaults::create_default_project;
use super::project::index::ProjectIndex;
use super::recovery::state::Recovery;
use super::sheets::operations::find_active_sheet;
use super::view_options::ViewOptions;
use crate::format::{FileKind, is_native};
use crate::geometry::PixelSize;
use crate::model::limits::TILE_SIDE;
use crate::model::{AssetPath, Assets, Document, Map, MapTemplate, Object, ObjectTypes, Project, Stamps};

/// The parts of the editor that belong to one project. Opening another project replaces the whole session.
pub struct ProjectSession {
    pub documents: Documents,
    pub tabs: Tabs,
    pub files: FileSync,
    pub recovery: Recovery,
    pub index: ProjectIndex,
    pub preview: Preview,
    pub playtest: Playtest,
    /// Incremented when a project is unloaded, so that the UI drops its caches.
    pub generation: u64,
}

impl ProjectSession {
    pub fn new(recovery: Recovery, generation: u64, repaint_callback: &RepaintCallback) -> Self {
        Self {
            documents: Documents::default(),
            tabs: Tabs::default(),
            files: FileSync::new(repaint_callback.clone()),
            recovery,
            index: ProjectIndex::new(repaint_callback),
            preview: Preview::new(repaint_callback.clone()),
            playtest: Playtest::default(),
            generation,
        }
    }

    pub fn assets(&self) -> &Assets {
        self.documents.assets()
    }

    /// Returns the path and document of the active tab.
    pub fn active_document(&self) -> Option<(&AssetPath, &Document)> {
        self.tabs.active_document(self.assets())
    }

    /// Returns the active map and its selection, or `None` if the active document is not a map.
    pub fn active_map(&self) -> Option<(&Arc<Map>, &MapSelection)> {
        self.tabs.active_map(self.assets())
    }

    pub fn selected_object(&self) -> Option<&Object> {
        self.tabs.selected_object(self.assets())
    }

    /// Returns the project's files of `kind`, including documents that have no file yet and imported maps.
    pub fn list_files(&self, kind: FileKind) -> BTreeSet<&AssetPath> {
        self.files.list_files(&self.documents.store, kind)
    }

    pub fn project(&self) -> Option<&Project> {
        self.files.project(self.assets())
    }

    pub fn object_types(&self) -> Option<&Arc<ObjectTypes>> {
        self.assets().object_types(&self.files.config_paths()?.object_types)
    }

    pub fn stamps(&self) -> Option<&Arc<Stamps>> {
        self.assets().stamps(&self.files.config_paths()?.stamps)
    }

    /// Returns the template for a new map. The active tileset is added to it, and sets the tile size if it is the first
    /// tileset.
    pub fn create_map_template(&self) -> MapTemplate {
        let mut template =
            self.project().map_or_else(|| create_default_project().new_map, |project| project.new_map.clone());
        let active_tileset =
            self.active_document().map(|(path, _)| path).filter(|path| self.assets().tileset(path).is_some());
        let fallback_tileset = || self.list_files(FileKind::Tileset).into_iter().find(|_| template.tilesets.is_empty());
        if let Some(path) = active_tileset.or_else(fallback_tileset).filter(|path| !template.tilesets.contains(path)) {
            let cell_size =
                self.assets().documents.get(path).and_then(Document::sheet).map(|(sheet, _)| sheet.grid.cell);
            let is_usable = |cell_size: &PixelSize| {
                template.tilesets.is_empty() && cell_size.width.max(cell_size.height) <= *TILE_SIDE.end()
            };
            template.tile = cell_size.filter(is_usable).unwrap_or(template.tile);
            template.tilesets.push(path.clone());
        }
        template
    }

    /// Returns `true` if the active sheet is in the project but its image is not, so that moving the project would
    /// break the reference.
    pub fn has_external_image(&self) -> bool {
        let Some(((path, image, _), directory)) =
            find_active_sheet(&self.tabs, self.assets()).zip(self.files.directory.as_ref())
        else {
            return false;
        };
        // A `maps` project directory is usually a sibling of the image directory, inside the game's directory.
        let game_directory =
            directory.root().parent().filter(|_| directory.root().ends_with("maps")).unwrap_or(directory.root());
        is_native(&path) && path.starts_with(game_directory) && !image.starts_with(game_directory)
    }

    /// Updates the data that is derived from the documents in the background. Called once per frame.
    pub(super) fn update_derived_data(&mut self, view_options: &ViewOptions, is_editor_idle: bool) {
        let store = &self.documents.store;
        let document = self.tabs.active_document(store.assets()).map(|(_, document)| document);
        self.preview.sheet_analyzer.update_analysis(document, store.assets());
        self.index.diagnostics.update_results(store, &self.files, view_options.show_problems);
        // Defer thumbnails during painting and playtests, and while a job runs, since a map that is loading would be
        // read twice.
        if view_options.show_world || is_editor_idle && !self.playtest.is_active() {
            let maps = self.files.list_files(store, FileKind::Map).into_iter();
            let maps: Vec<_> = maps.filter(|map| is_native(map) || store.contains(map)).cloned().collect();
            self.index.map_index.update_summaries(&maps, store);
        }
    }
}
