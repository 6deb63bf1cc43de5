//! The active tool and the tool options.

use std::collections::BTreeMap;

use super::entities::drag::Placement;
use super::gesture::Gesture;
use super::painting::brush::Brush;
use super::painting::scatter::ScatterOptions;
use super::selection::clip::Clip;
use super::selection::select_tool::SelectionMode;
use super::types::PendingEdit;
use crate::geometry::{CellPoint, CellRect, PixelPoint};
use crate::model::{AssetPath, Assets, HasPaths, Map, TileRef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Stamp,
    Fill,
    Rectangle,
    Ellipse,
    Scatter,
    Erase,
    Select(SelectionMode),
    Paste,
    /// Selects, places and drags characters and objects.
    #[default]
    Move,
    /// Lists the draws that cover a pixel.
    InspectDepth,
}

impl Tool {
    pub fn uses_brush(self) -> bool {
        matches!(self, Self::Stamp | Self::Fill | Self::Rectangle | Self::Ellipse | Self::Scatter)
    }
}

#[derive(Clone, Default)]
pub struct Tools {
    pub tool: Tool,
    pub brush: Option<Brush>,
    /// The value painted on a data layer. 0 is treated as 1.
    pub data_value: u32,
    /// Whether each painted cell gets a random tile of the brush.
    pub is_random: bool,
    pub scatter_options: ScatterOptions,
    /// Whether a selection is moved and copied on all layers, with its characters and objects.
    pub all_layers: bool,
    pub clipboard: Option<Clip>,
    pub placement: Option<Placement>,
    /// The map path and object ID of the door whose destination the next click sets.
    pub door_link_source: Option<(AssetPath, String)>,
    /// The tileset in the palette.
    pub tileset: Option<AssetPath>,
    /// The pointer position in map pixels.
    pub pointer: Option<PixelPoint>,
    /// The pixel that was clicked with the depth inspector.
    pub inspected_pixel: Option<PixelPoint>,
    /// The drag in progress or, while no button is pressed, the preview of a click.
    pub(super) gesture: Option<Gesture>,
    pub(super) is_pressed: bool,
    pub(super) stroke_end: Option<CellPoint>,
    /// The number of completed strokes. Used as the random seed, so that strokes differ.
    pub(super) stroke_count: u64,
}

impl Tools {
    pub fn is_dragging(&self) -> bool {
        self.is_pressed
    }

    pub fn pending_edit(&self) -> Option<&PendingEdit> {
        self.gesture.as_ref()?.pending_edit()
    }

    /// Returns the cells to outline for the current gesture.
    pub fn outline(&self) -> Option<CellRect> {
        self.gesture.as_ref()?.outline()
    }

    pub fn cancel_gesture(&mut self) {
        (self.gesture, self.is_pressed) = (None, false);
    }

    pub fn select_tool(&mut self, tool: Tool) {
        self.cancel_gesture();
        (self.tool, self.placement, self.door_link_source, self.inspected_pixel) = (tool, None, None, None);
    }

    pub fn update_brush(&mut self, update: impl FnOnce(Brush) -> Brush) {
        self.cancel_gesture();
        self.brush = self.brush.take().map(update);
    }

    /// Returns the first tile of the brush.
    pub fn first_brush_tile(&self) -> Option<&TileRef> {
        self.brush.as_ref()?.tile_refs().next()
    }

    /// Returns a brush for the terrain of `map` after the current one, wrapping around. Keeps the current terrain
    /// unless the stamp tool is active.
    pub fn find_next_terrain(&self, map: &Map, assets: &Assets) -> Option<Brush> {
        let tilesets = map.tilesets.values().filter_map(|path| Some((path, assets.tileset(path)?)));
        let terrains = tilesets
            .flat_map(|(path, tileset)| tileset.terrains().map(|(id, _)| TileRef::new_terrain(path.clone(), id)));
        let brushes: Vec<_> = terrains.map(|tile_ref| Brush::from_tile(tile_ref, None)).collect();
        let current_index = brushes.iter().position(|brush| Some(brush) == self.brush.as_ref());
        brushes
            .get(
                current_index
                    .map_or(0, |current_index| (current_index + usize::from(self.tool == Tool::Stamp)) % brushes.len()),
            )
            .cloned()
    }

    /// Returns a placement for the character sheet after the current one, wrapping around.
    pub fn find_next_character(&self, assets: &Assets) -> Option<Placement> {
        let placements =
            assets.documents.keys().filter(|path| assets.character(path).is_some()).cloned().map(Placement::Character);
        placements
            .clone()
            .skip_while(|candidate| Some(candidate) != self.placement.as_ref())
            .skip(1)
            .chain(placements)
            .next()
    }

    /// Returns the tilesets and character sheets that the brush, the clipboard and the pending placement reference.
    pub fn referenced_paths(&self) -> Vec<AssetPath> {
        let sheet = if let Some(Placement::Character(sheet)) = &self.placement { Some(sheet) } else { None };
        let tilesets = self.brush.iter().flat_map(Brush::tile_refs).map(|tile_ref| &tile_ref.tileset);
        tilesets.chain(sheet).cloned().chain(self.clipboard.iter().flat_map(Clip::dependencies)).collect()
    }

    /// Updates paths after files were moved or saved under new names. `moves` maps old paths to new paths.
    pub fn update_references(&mut self, moves: &BTreeMap<AssetPath, AssetPath>) {
        let sheet = if let Some(Placement::Character(sheet)) = &mut self.placement { Some(sheet) } else { None };
        let door_map = self.door_link_source.as_mut().map(|(map, _)| map);
        let mut update_path = |path: &mut AssetPath| *path = moves.get(path).unwrap_or(path).clone();
        self.brush
            .iter_mut()
            .flat_map(Brush::paths_mut)
            .chain(&mut self.tileset)
            .chain(sheet)
            .chain(door_map)
            .for_each(update_path);
        // A plain save has no moves. Skipping it keeps the clip's tile table shared with its map, which makes pasting
        // faster.
        if let Some(clip) = self.clipboard.as_mut().filter(|_| !moves.is_empty()) {
            clip.visit_paths_mut(&mut update_path);
        }
    }
}
