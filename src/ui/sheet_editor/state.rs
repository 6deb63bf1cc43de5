//! The sheet editor's tool and selection state, which is not stored in any document.

use crate::bitmap::Color;
use crate::edit::Action;
use crate::edit::sheets::{SheetEdit, WalkDirection};
use crate::geometry::{CellRect, PixelPoint, PixelRect};
use crate::model::{AssetPath, Depth, Facing, Fields, Passage, TileId, Tileset};
use crate::ui::widgets::UiContext;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SheetTool {
    #[default]
    Select,
    Grid,
    Depth,
    Passage,
    Footprint,
    Foot,
    Fields,
    /// Appends the clicked cell to a tile animation or a walk cycle.
    Frames,
    Eyedropper,
    Measure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SheetBackground {
    #[default]
    Checkerboard,
    Black,
    White,
    Magenta,
}

/// The tool options that all sheets share.
pub struct SheetToolOptions {
    pub depth: Depth,
    pub passage: Passage,
    pub fields: Fields,
    pub direction: WalkDirection,
    pub background: SheetBackground,
    pub shows_bounds: bool,
    pub shows_suggestions: bool,
}

impl Default for SheetToolOptions {
    fn default() -> Self {
        Self {
            depth: Depth::Upright { foot: 0 },
            passage: Passage::Solid,
            fields: Fields::default(),
            direction: WalkDirection::Cardinal(Facing::Down),
            background: SheetBackground::default(),
            shows_bounds: false,
            shows_suggestions: false,
        }
    }
}

/// The editing state of one sheet.
#[derive(Clone, Debug, Default)]
pub struct SheetEditorState {
    pub tool: SheetTool,
    /// The selected block, in tileset cells.
    pub selection: Option<CellRect>,
    /// The color whose pixels are highlighted.
    pub picked_color: Option<Color>,
    pub measured_area: Option<PixelRect>,
    pub hovered_pixel: Option<PixelPoint>,
}

impl SheetEditorState {
    /// Returns the tile that covers the top-left cell of the selection.
    pub fn selected_tile(&self, tileset: &Tileset) -> Option<TileId> {
        tileset.find_covering_tile(self.selection?.min)
    }
}

/// Dispatches `edit` for the tileset or character sheet at `path`.
pub fn dispatch_edit(context: &mut UiContext<'_>, path: &AssetPath, edit: impl Into<SheetEdit>) {
    context.dispatch(Action::ApplySheetEdit(path.clone(), edit.into()));
}
