//! The open tabs and the selection state of each.

use std::sync::Arc;

use crate::edit::tools::CellSelection;
use crate::model::{AssetPath, Assets, Document, Map, Object, Role};

/// Identifies a selectable character or object in a map by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityId {
    Character(usize),
    Object { layer: usize, index: usize },
}

/// The current layer, selected cells and selected entity of a map. This is editor state and is not saved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapSelection {
    /// The index of the layer that tools paint on.
    pub layer: usize,
    /// Whether the user selected `layer`, as opposed to automatic selection.
    pub is_layer_explicit: bool,
    /// The selected cells. Tools paint only inside them.
    pub cells: Option<CellSelection>,
    pub entity: Option<EntityId>,
}

impl MapSelection {
    /// Returns the initial selection for `map`: the topmost non-empty paintable tile layer below the foreground.
    pub fn for_map(map: &Map) -> Self {
        let is_paintable = |&index: &usize| {
            map.layers[index].cells().is_some() && !map.layers[index].hidden && map.layers[index].rules.is_none()
        };
        let layers: Vec<_> = map.layer_indices_by_draw_order().into_iter().filter(is_paintable).collect();
        let is_in_use = |&&index: &&usize| {
            map.layers[index].role < Role::Foreground
                && map.layers[index].cells().is_some_and(|cells| cells.iter_non_empty().next().is_some())
        };
        Self { layer: layers.iter().rev().find(is_in_use).or(layers.first()).copied().unwrap_or(0), ..Self::default() }
    }

    /// Returns `true` if no cell or entity is selected.
    pub fn is_empty(&self) -> bool {
        self.cells.is_none() && self.entity.is_none()
    }

    /// Updates the selection when `new_map` replaces `old_map`: tracks the current layer by name, and clears what is no
    /// longer valid.
    pub fn update_for_edit(&mut self, old_map: &Map, new_map: &Map) {
        let name = old_map.layers.get(self.layer).map(|layer| &layer.name);
        if new_map.layers.get(self.layer).map(|layer| &layer.name) != name {
            let new_index = new_map.layers.iter().position(|layer| Some(&layer.name) == name);
            self.layer = new_index.unwrap_or(self.layer.min(new_map.layers.len().saturating_sub(1)));
        }
        self.cells.take_if(|_| old_map.size != new_map.size);
        let count_entities = |map: &Map, entity| match entity {
            EntityId::Character(_) => Some(map.characters.len()),
            EntityId::Object { layer, .. } => map.layers.get(layer).map(|layer| layer.objects().len()),
        };
        self.entity = self.entity.filter(|&entity| count_entities(old_map, entity) == count_entities(new_map, entity));
    }
}

#[derive(Clone, Debug)]
pub struct Tab {
    /// A stable id, which does not change when the document is saved under a new name.
    pub id: u64,
    pub path: AssetPath,
    pub selection: MapSelection,
}

#[derive(Clone, Default)]
pub struct Tabs {
    tabs: Vec<Tab>,
    active_index: usize,
    last_id: u64,
    /// The most recently active map, to which a new tileset is added.
    pub last_map: Option<AssetPath>,
}

impl Tabs {
    pub fn as_slice(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn active_tab(&self) -> Option<&Tab> {
        self.tabs.get(self.active_index)
    }

    pub fn active_tab_id(&self) -> Option<u64> {
        self.active_tab().map(|tab| tab.id)
    }

    pub fn active_path(&self) -> Option<&AssetPath> {
        self.active_tab().map(|tab| &tab.path)
    }

    /// Returns the path and document of the active tab.
    pub fn active_document<'a>(&self, assets: &'a Assets) -> Option<(&'a AssetPath, &'a Document)> {
        assets.documents.get_key_value(self.active_path()?)
    }

    /// Returns the active map and its selection, or `None` if the active document is not a map.
    pub fn active_map<'a>(&'a self, assets: &'a Assets) -> Option<(&'a Arc<Map>, &'a MapSelection)> {
        let tab = self.active_tab()?;
        Some((assets.map(&tab.path)?, &tab.selection))
    }

    pub fn selected_object<'a>(&'a self, assets: &'a Assets) -> Option<&'a Object> {
        let (map, selection) = self.active_map(assets)?;
        let EntityId::Object { layer, index } = selection.entity? else { return None };
        map.layers.get(layer)?.objects().get(index)
    }

    pub fn active_tab_mut(&mut self) -> Option<&mut Tab> {
        self.tabs.get_mut(self.active_index)
    }

    pub fn get_mut(&mut self, path: &AssetPath) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.path == *path)
    }

    pub fn find_index(&self, path: &AssetPath) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.path == *path)
    }

    /// Activates the tab of `path`, opening one if necessary. `map` is the document, if it is a map.
    pub fn activate_tab(&mut self, path: &AssetPath, map: Option<&Map>) {
        self.active_index = self.find_index(path).unwrap_or_else(|| {
            self.last_id += 1;
            self.tabs.push(Tab {
                id: self.last_id,
                path: path.clone(),
                selection: map.map_or_default(MapSelection::for_map),
            });
            self.tabs.len() - 1
        });
        if map.is_some() {
            self.last_map = Some(path.clone());
        }
    }

    /// Calls `update` on the path of every tab.
    pub fn update_paths(&mut self, update: &mut dyn FnMut(&mut AssetPath)) {
        self.tabs.iter_mut().map(|tab| &mut tab.path).chain(&mut self.last_map).for_each(update);
    }

    /// Returns the tab after the active one, wrapping around.
    pub fn next_tab(&self) -> Option<&Tab> {
        self.tabs.get(self.active_index + 1).or(self.tabs.first())
    }

    pub fn close_tab(&mut self, path: &AssetPath) {
        let Some(index) = self.find_index(path) else { return };
        self.tabs.remove(index);
        self.last_map.take_if(|last| last == path);
        if index <= self.active_index {
            self.active_index = self.active_index.saturating_sub(1);
        }
    }
}
