//! Tile passability, and its resolution across the layers of a cell.
//!
//! For each level and cell:
//!
//! 1. A `Passage` data layer takes precedence, even if it is hidden: 1 blocks and 2 is open.
//! 2. A solid upright tile always blocks, and so does a solid tile object.
//! 3. Otherwise the topmost contributing tile decides. Hidden tile layers are ignored.
//! 4. If no tile contributes, level 0 is open. A higher level is open only where it has a flat `Open` tile.
//!
//! `Below` never contributes; `Sides`, `Solid` and `Counter` always do. `Open` contributes only as a floor: flat, fully
//! opaque, and on a ground or background layer of full opacity. So a plank floor makes water passable, but a lily pad
//! does not.

use serde::{Deserialize, Serialize};

use crate::model::event::direction::Facing;
use crate::model::map::tile_ref::Flip;
use crate::model::serde_helpers::is_default;

/// The passability of a tile. In each cell, the topmost contributing tile decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Passage {
    /// Passable. As a floor, it also overrides the tiles beneath it, e.g. a bridge.
    #[default]
    Open,
    /// Blocks the tile's footprint, which defaults to the cells under the bottom edge of its image.
    Solid,
    /// Passable, but cannot be entered or left through the sides that are `true`.
    Sides {
        /// The bottom side.
        #[serde(default, skip_serializing_if = "is_default")]
        down: bool,
        /// The left side.
        #[serde(default, skip_serializing_if = "is_default")]
        left: bool,
        /// The right side.
        #[serde(default, skip_serializing_if = "is_default")]
        right: bool,
        /// The top side.
        #[serde(default, skip_serializing_if = "is_default")]
        up: bool,
    },
    /// Solid, but the player can interact across it.
    Counter,
    /// Defers to the layers below.
    Below,
}

impl Passage {
    /// Returns `true` for [`Self::Solid`] and [`Self::Counter`].
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Solid | Self::Counter)
    }

    /// Returns `true` if a character can occupy a cell with this resolved passage.
    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Open | Self::Sides { .. })
    }

    /// Returns `true` if this is [`Self::Sides`] with `side` blocked.
    pub fn blocks_side(self, side: Facing) -> bool {
        matches!(self, Self::Sides { down, left, right, up } if [down, left, right, up][side as usize])
    }

    /// Returns the passage with its sides transformed by `flip`.
    pub(crate) fn with_flip(self, flip: Flip) -> Self {
        let Self::Sides { mut down, mut left, mut right, mut up } = self else { return self };
        if flip.diagonal {
            (down, left, right, up) = (right, up, down, left);
        }
        if flip.horizontal {
            (left, right) = (right, left);
        }
        if flip.vertical {
            (down, up) = (up, down);
        }
        Self::Sides { down, left, right, up }
    }
}

/// One layer's contribution to the passage of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassageInput {
    /// The value of a `Passage` data layer.
    Data(u32),
    /// A solid upright tile or tile object.
    Obstacle(Passage),
    /// Any other contributing tile.
    Tile(Passage),
    /// A flat, open tile that is not a floor.
    Surface,
}

/// Combines the [`PassageInput`] values of one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PassageResolver {
    data: Option<Passage>,
    obstacle: Option<Passage>,
    tile: Option<Passage>,
    has_surface: bool,
}

impl PassageResolver {
    /// Adds the next layer's `input`. Layers must be added in draw order, lowest first.
    pub fn add(&mut self, input: PassageInput) {
        match input {
            PassageInput::Data(1) => self.data = Some(Passage::Solid),
            PassageInput::Data(2) => self.data = Some(Passage::Open),
            PassageInput::Data(_) => {}
            // An obstacle on a counter does not prevent interaction across it.
            PassageInput::Obstacle(_) if self.obstacle.or(self.tile) == Some(Passage::Counter) => {
                self.obstacle = Some(Passage::Counter)
            }
            PassageInput::Obstacle(passage) => self.obstacle = Some(passage),
            PassageInput::Tile(passage) => self.tile = Some(passage),
            PassageInput::Surface => self.has_surface = true,
        }
    }

    /// Returns the cell's passage at `level`. [`Passage::Below`] means that the level has no walkable surface there.
    pub fn resolve(self, level: u8) -> Passage {
        let fallback = if level == 0 || self.has_surface { Passage::Open } else { Passage::Below };
        self.data.or(self.obstacle).or(self.tile).unwrap_or(fallback)
    }
}
