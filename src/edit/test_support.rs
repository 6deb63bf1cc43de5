//! Test support: a headless editor on a temporary copy of the village fixture.

use std::path::Path;
use std::sync::Arc;

use super::commands::action::Action;
use super::commands::command::Command;
use super::documents::workspace::Workspace;
use super::editor::{Editor, borrow_workspace};
use super::jobs::job_queue::JobKind;
use super::notifications::problem::{Problem, ProblemContext};
use super::settings::Settings;
use super::tools::{Brush, PointerEvent, PressKind};
use crate::bitmap::{Bitmap, Premultiplied};
use crate::compose::{Millis, Scene, View, compose};
use crate::error::{EditorError, Error, ErrorKind};
use crate::format::document_to_ron;
use crate::geometry::{CellPoint, PixelPoint, cell_origin, rect_from_corners};
use crate::model::{AssetPath, Map, MapTemplate};

pub const GRASS: (i32, i32) = (0, 0);
pub const FLOWER: (i32, i32) = (5, 0);
/// A tile of 3x3 cells.
pub const OAK: (i32, i32) = (0, 9);
/// A tile of 1x2 cells.
pub const FIR: (i32, i32) = (15, 9);

pub fn create_test_settings(directory: &Path) -> Settings {
    Settings {
        documents: directory.to_owned(),
        sample_home: directory.to_owned(),
        state: Some(directory.join("state")),
        language: Some("en".into()),
        ..Settings::default()
    }
}

/// Copies `tests/fixtures/village` to a temporary directory. The editor opens it as its sample, because installing the
/// sample keeps existing files, so the tests do not depend on the sample's current art.
pub fn copy_village_fixture() -> tempfile::TempDir {
    let temp_directory = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/village");
    for entry in walkdir::WalkDir::new(&fixture) {
        let entry = entry.unwrap();
        let copy_path = temp_directory.path().join(entry.path().strip_prefix(&fixture).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy_path).unwrap();
        } else {
            std::fs::write(copy_path, std::fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    temp_directory
}

/// Blocking waits for tests.
pub trait WaitForEditor {
    /// Blocks until all jobs complete, including those that they spawn.
    fn wait_for_jobs(&mut self);

    /// Polls the editor until `is_done` returns `true`. Panics after 60 seconds.
    fn wait_until(&mut self, is_done: impl Fn(&Editor) -> bool);
}

impl WaitForEditor for Editor {
    fn wait_for_jobs(&mut self) {
        let kinds = [JobKind::Edit, JobKind::Write, JobKind::Read];
        while let Some(completion) = kinds.into_iter().find_map(|kind| self.jobs.wait_for_job(kind)) {
            self.complete_job(completion);
        }
    }

    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            self.poll_background_work();
            if is_done(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("the condition was not met within 60 seconds; problems: {:?}", self.notifications.problems);
    }
}

impl Problem {
    /// Returns the reason of an editor error, including one that stopped an autosave.
    pub fn get_editor_error(&self) -> Option<&EditorError> {
        let error = match self.message.downcast_ref() {
            Some(ProblemContext::AutosaveFailed { source }) => source,
            _ => self.message.downcast_ref::<Error>()?,
        };
        if let ErrorKind::Editor(reason) = &*error.kind { Some(reason) } else { None }
    }
}

pub struct TestSession {
    pub editor: Editor,
    pub temp_directory: tempfile::TempDir,
}

impl TestSession {
    /// Opens the village fixture with the village map active.
    pub fn open_village() -> Self {
        Self::from_directory(copy_village_fixture())
    }

    /// Replaces the editor with a new one on the same files, dropping unsaved edits.
    pub fn restart_editor(self) -> Self {
        drop(self.editor);
        Self::from_directory(self.temp_directory)
    }

    fn from_directory(temp_directory: tempfile::TempDir) -> Self {
        let mut editor = Editor::new(create_test_settings(temp_directory.path()), Arc::new(|| {}));
        editor.open_initial_paths(&[]);
        editor.wait_for_jobs();
        assert_eq!(editor.notifications.problems, []);
        Self { editor, temp_directory }
    }

    /// Opens the village fixture with a new empty map active. Its layers are grass, paths, plants and scenery.
    pub fn with_empty_map(columns: i32, rows: i32) -> Self {
        let mut session = Self::open_village();
        let template = MapTemplate {
            size: (columns, rows).into(),
            ..session.editor.session.files.directory.as_ref().unwrap().project.new_map.clone()
        };
        session.dispatch_action(Action::NewMap(session.resolve_path("new.map.ron"), template));
        session
    }

    pub fn borrow_workspace(&mut self) -> Workspace<'_> {
        borrow_workspace!(self.editor)
    }

    pub fn resolve_path(&self, name: &str) -> AssetPath {
        crate::format::Disk::locate(self.temp_directory.path().join("maps").join(name))
    }

    pub fn dispatch_action(&mut self, action: Action) {
        self.editor.dispatch_action(action);
        self.editor.wait_for_jobs();
    }

    pub fn run_command(&mut self, command: Command) {
        self.dispatch_action(Action::RunCommand(command));
    }

    pub fn active_map(&self) -> &Map {
        self.editor.active_map().unwrap().0
    }

    /// Returns the active document serialized as RON.
    pub fn serialize_document(&self) -> String {
        let (path, document) = self.editor.active_document().unwrap();
        document_to_ron(path, document).unwrap()
    }

    /// Selects the cells `from` to `to` of the village tileset as the brush.
    pub fn select_brush(&mut self, from: (i32, i32), to: (i32, i32)) {
        let path = self.resolve_path("village.tileset.ron");
        let brush = Brush::from_sheet(
            &path,
            self.editor.assets().tileset(&path).unwrap(),
            rect_from_corners(from.into(), to.into()),
        );
        self.dispatch_action(Action::SelectBrush(brush));
    }

    pub fn cell_center(&self, cell: (i32, i32)) -> PixelPoint {
        cell_origin(cell.into(), self.active_map().tile) + self.active_map().tile / 2
    }

    pub fn move_pointer(&mut self, cell: (i32, i32)) {
        self.dispatch_action(Action::Pointer(PointerEvent::Move(self.cell_center(cell))));
    }

    pub fn press_pointer(&mut self, cell: (i32, i32), press: PressKind) {
        self.dispatch_action(Action::Pointer(PointerEvent::Press(self.cell_center(cell), press)));
    }

    pub fn drag_with_button(&mut self, press: PressKind, from: (i32, i32), to: (i32, i32)) {
        self.press_pointer(from, press);
        self.move_pointer(to);
        self.dispatch_action(Action::Pointer(PointerEvent::Release));
    }

    pub fn drag_pointer(&mut self, from: (i32, i32), to: (i32, i32)) {
        self.drag_with_button(PressKind::Primary, from, to);
    }

    pub fn click_cell(&mut self, cell: (i32, i32)) {
        self.drag_pointer(cell, cell);
    }

    /// Formats the current layer as rows of text: each tile's sheet column in base 36, or `.` for an empty cell.
    pub fn format_layer(&self) -> Vec<String> {
        let (map, selection) = self.editor.active_map().unwrap();
        let cells = map.layers[selection.layer].cells().unwrap();
        let cell_char = |position| {
            map.tile_table
                .get(cells.get(position))
                .map_or('.', |tile_ref| char::from_digit(tile_ref.tile.column.into(), 36).unwrap())
        };
        (0..map.size.height).map(|y| (0..map.size.width).map(|x| cell_char(CellPoint::new(x, y))).collect()).collect()
    }

    pub fn render_map(&self, map: &AssetPath) -> Bitmap<Premultiplied> {
        let assets = self.editor.assets();
        render_scene(&Scene::new(assets.map(map).unwrap().clone(), assets))
    }

    /// Renders the editor's scene, including any pending edit.
    pub fn render_canvas(&self) -> Bitmap<Premultiplied> {
        render_scene(self.editor.session.preview.scene.as_ref().unwrap())
    }
}

pub fn render_scene(scene: &Scene) -> Bitmap<Premultiplied> {
    crate::render::cpu::render(&compose(scene, &View::new(scene.map().bounds(), Millis(400))))
}
