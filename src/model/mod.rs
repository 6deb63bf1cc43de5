//! The data model: maps, tilesets, characters and objects, and pure operations on them. Performs no I/O.

mod asset_path;
mod assets;
pub(crate) mod auto_layer;
mod document;
mod event;
pub(crate) mod limits;
pub(crate) mod map;
pub(crate) mod ops;
mod project;
mod properties;
mod quantity;
pub(crate) mod serde_helpers;
mod tileset;
mod value_error;

pub use asset_path::AssetPath;
pub use assets::Assets;
pub use auto_layer::rule::{Condition, MatchTarget, Rule, RuleOutput, Rules};
pub use document::Document;
pub use event::action::{Action, Effect, Trigger};
pub use event::character::{Behavior, Character, CharacterSheet};
pub use event::direction::{Diagonal, Facing};
pub use event::label::EntityLabel;
pub use map::cell_grid::CellGrid;
pub(crate) use map::chunk::CHUNK_SIDE;
pub use map::layer::{DataKind, ImageLayer, Layer, LayerData, Opacity, Parallax, Role, Wrap};
pub use map::object::{Object, Shape};
pub use map::tile_map::{DrawOrder, Map};
pub use map::tile_ref::{Cell, Flip, TileRef, TileRefKind, TileTable};
pub use project::config::{MapTemplate, Project};
pub use project::object_type::{FieldDefinition, FieldType, ObjectType, ObjectTypeShape, ObjectTypes};
pub use project::settings::{Button, Font, MovementSettings, ScreenConfig, Sounds};
pub use project::stamps::{Stamp, Stamps};
pub use properties::{Fields, Value};
pub(crate) use tileset::footprint::compute_footprint;
pub use tileset::grid::{Grid, TileId};
pub use tileset::passage::Passage;
pub(crate) use tileset::passage::{PassageInput, PassageResolver};
pub use tileset::terrain::{AutotileLayout, AutotileTable, NeighborMask, Terrain};
pub use tileset::tile::{Depth, Frame, Sheet, Tile, TileImage, Tileset};
pub use value_error::ValueError;

pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    pub use super::asset_path::HasPaths;
    pub use super::ops::replace_tile::TileUsage;
    pub use super::tileset::terrain::{SubtileCoord, TerrainShape};
}
