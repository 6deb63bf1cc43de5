//! Character sheets, and the characters placed on a map.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::direction::{Diagonal, Facing};
use crate::bitmap::Color;
use crate::geometry::{CellPoint, PixelOffset};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::event::label::EntityLabel;
use crate::model::map::layer::Opacity;
use crate::model::properties::Fields;
use crate::model::serde_helpers::{deserialize_cell_position, deserialize_offset, is_default};
use crate::model::tileset::grid::TileId;
use crate::model::tileset::tile::Sheet;

/// A character's sprite sheet and its frames for each direction.
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterSheet {
    /// The image and its grid.
    pub sheet: Sheet,
    /// The colour that is treated as transparent.
    pub color_key: Option<Color>,
    /// The upward drawing offset from the character's cell, in pixels.
    pub lift: i32,
    /// The colour of an outline drawn around the silhouette.
    pub outline: Option<Color>,
    /// The frames of each direction. The first is the standing pose.
    pub walk: BTreeMap<Facing, Vec<TileId>>,
    /// The frames for walking diagonally, if the sheet has any.
    pub diagonal: BTreeMap<Diagonal, Vec<TileId>>,
    /// Whether bush tiles do not hide the sprite's lower rows, e.g. for a door or a chest.
    pub ignores_bushes: bool,
}

impl CharacterSheet {
    /// Creates a character sheet whose only frame is the first cell of `sheet`.
    pub fn new(sheet: Sheet, color_key: Option<Color>) -> Self {
        let walk = [(Facing::Down, vec![TileId::default()])].into();
        Self { sheet, color_key, lift: 0, outline: None, walk, diagonal: BTreeMap::new(), ignores_bushes: false }
    }

    /// Returns the frames for `facing`, falling back to the first direction that has frames.
    pub fn frames(&self, facing: Facing) -> &[TileId] {
        self.walk
            .get(&facing)
            .into_iter()
            .chain(self.walk.values())
            .find(|frames| !frames.is_empty())
            .map_or(&[], |frames| frames)
    }
}

impl HasPaths for CharacterSheet {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        visit(&mut self.sheet.image);
    }
}

/// The movement behaviour of a character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Behavior {
    /// Does not move.
    #[default]
    Stand,
    /// Is controlled by the player.
    Player,
    /// Moves randomly within this many cells of its initial position.
    Wander(u8),
    /// Follows the vertices of the object with this `id`: in a loop for a closed shape, and back and forth for a
    /// polyline.
    Route(String),
}

/// A character placed on a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    /// The display name.
    pub name: String,
    /// The path of the character sheet.
    pub sheet: AssetPath,
    /// The cell position.
    #[serde(deserialize_with = "deserialize_cell_position")]
    pub at: CellPoint,
    /// The initial direction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Facing,
    /// The offset from the cell, in pixels.
    #[serde(default, deserialize_with = "deserialize_offset", skip_serializing_if = "is_default")]
    pub nudge: PixelOffset,
    /// The elevation level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
    /// The sprite's opacity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opacity: Opacity,
    /// The movement behaviour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behavior: Behavior,
    /// The actions that the player can trigger. The first enabled action runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    /// Custom properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Fields,
}

impl Character {
    /// Returns a description for diagnostics, containing the name.
    pub(crate) fn label(&self) -> EntityLabel {
        EntityLabel::Character { name: (&self.name).into() }
    }

    /// Creates a stationary character at `at`, facing down.
    pub fn new(name: impl Into<String>, sheet: AssetPath, at: CellPoint) -> Self {
        Self {
            name: name.into(),
            sheet,
            at,
            facing: Facing::default(),
            nudge: PixelOffset::zero(),
            level: 0,
            opacity: Opacity::default(),
            behavior: Behavior::default(),
            actions: Vec::new(),
            fields: Fields::default(),
        }
    }
}
