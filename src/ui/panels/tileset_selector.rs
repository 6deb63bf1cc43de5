//! The palette's tileset combo box, and the selected tileset of each tab.

use eframe::egui::{ComboBox, RichText, Ui};
use rust_i18n::t;
use rustc_hash::FxHashMap;

use crate::edit::{Action, Editor};
use crate::format::FileKind;
use crate::model::{AssetPath, Map};
use crate::ui::widgets::UiContext;

#[derive(Default)]
pub struct TilesetSelector {
    tileset_by_tab: FxHashMap<u64, AssetPath>,
    /// The editor's active tileset in the previous frame.
    previous_tileset: Option<AssetPath>,
}

impl TilesetSelector {
    /// Selects the editor's active tileset if it changed, as when a tile is picked on the map. Returns `true` if it
    /// changed.
    pub fn sync_with_editor(&mut self, editor: &Editor) -> bool {
        let has_changed = self.previous_tileset != editor.tools.tileset;
        if has_changed {
            self.previous_tileset.clone_from(&editor.tools.tileset);
            self.tileset_by_tab
                .extend(editor.session.tabs.active_tab().map(|tab| tab.id).zip(self.previous_tileset.clone()));
        }
        has_changed
    }

    pub fn selected_tileset(&self, editor: &Editor, map: &Map) -> Option<AssetPath> {
        let map_tileset = || map.tilesets.values();
        let is_available = |path: &&AssetPath| {
            editor.session.documents.store.contains(path) || map_tileset().any(|map_tileset| map_tileset == *path)
        };
        let find_any_tileset = || editor.assets().documents.keys().find(|path| editor.assets().tileset(path).is_some());
        let find_default = || {
            map_tileset()
                .find(|&path| Some(path) == self.previous_tileset.as_ref())
                .or(map_tileset().next())
                .or_else(find_any_tileset)
        };
        self.tileset_by_tab
            .get(&editor.session.tabs.active_tab()?.id)
            .filter(is_available)
            .or_else(find_default)
            .cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, map: &Map, selected_path: &AssetPath) {
        let combo_box =
            ComboBox::from_id_salt("tileset").selected_text(selected_path.stem()).width(ui.available_width());
        let combo_box =
            combo_box.height(400.0).truncate().show_ui(ui, |ui| show_options(ui, context, map, selected_path));
        combo_box.response.accessible_name(t!("palette.tileset"));
        self.tileset_by_tab
            .extend(context.editor.session.tabs.active_tab().map(|tab| tab.id).zip(combo_box.inner.flatten()));
    }
}

/// Lists the tilesets of `map`, then the project's other tilesets. Returns the one that was clicked.
fn show_options(ui: &mut Ui, context: &mut UiContext<'_>, map: &Map, selected_path: &AssetPath) -> Option<AssetPath> {
    let is_in_map = |path: &AssetPath| map.tilesets.values().any(|map_tileset| map_tileset == path);
    let other_tilesets: Vec<_> =
        context.editor.session.list_files(FileKind::Tileset).into_iter().filter(|path| !is_in_map(path)).collect();
    let mut clicked_path = None;
    for (index, path) in map.tilesets.values().chain(other_tilesets).enumerate() {
        if index == map.tilesets.len() {
            ui.label(RichText::new(t!("palette.others")).small().weak());
        }
        if ui.selectable_label(path == selected_path, path.stem()).clicked() {
            context.actions.extend([Action::Load(path.clone()), Action::SelectTileset(path.clone())]);
            clicked_path = Some(path.clone());
        }
    }
    if is_in_map(selected_path) {
        ui.separator();
        let is_remove_clicked = ui.button(t!("palette.remove", name = selected_path.stem())).clicked();
        context.actions.extend(is_remove_clicked.then(|| Action::RemoveTileset(selected_path.clone())));
    }
    clicked_path
}
