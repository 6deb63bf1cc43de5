//! Project-wide configuration. A map can also be used without a project.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::settings::{Button, Font, MovementSettings, ScreenConfig, Sounds};
use crate::geometry::{CellSize, PixelSize};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::map::layer::Role;
use crate::model::map::tile_map::Map;
use crate::model::properties::Fields;
use crate::model::serde_helpers::{deserialize_map_size, deserialize_tile_size, is_default};

/// The contents of `project.ron`.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The game's title.
    pub name: String,
    /// The map where the game starts, which the editor opens first.
    pub start: Option<AssetPath>,
    /// The character sheets of the player and followers. Default: only the character marked `Player`.
    pub party: Vec<AssetPath>,
    /// The screen size in pixels. Default: 320x240.
    pub resolution: PixelSize,
    /// The font for messages and menus.
    pub font: Font,
    /// The player's movement settings.
    pub walking: MovementSettings,
    /// The sound effects for steps, doors and messages.
    pub sounds: Sounds,
    /// Key names per button, overriding [`Button::default_keys`].
    pub keys: BTreeMap<Button, Vec<String>>,
    /// The title screen.
    pub title: ScreenConfig,
    /// The ending screen.
    pub ending: ScreenConfig,
    /// The game over screen.
    pub game_over: ScreenConfig,
    /// Overrides for the runtime's English UI strings, such as `New game`.
    pub words: BTreeMap<String, String>,
    /// The directory that the editor exports each map to on save.
    pub export_on_save: Option<AssetPath>,
    /// The template for new maps.
    pub new_map: MapTemplate,
    /// Custom properties.
    pub fields: Fields,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            name: String::new(),
            start: None,
            party: Vec::new(),
            resolution: Self::DEFAULT_RESOLUTION,
            font: Font::default(),
            walking: MovementSettings::default(),
            sounds: Sounds::default(),
            keys: BTreeMap::new(),
            title: ScreenConfig::default(),
            ending: ScreenConfig::default(),
            game_over: ScreenConfig::default(),
            words: BTreeMap::new(),
            export_on_save: None,
            new_map: MapTemplate::default(),
            fields: Fields::default(),
        }
    }
}

impl Project {
    /// The default screen size in pixels.
    pub const DEFAULT_RESOLUTION: PixelSize = PixelSize::new(320, 240);

    /// Returns the title, ending and game over screens, in that order.
    pub(crate) fn screens(&self) -> [&ScreenConfig; 3] {
        [&self.title, &self.ending, &self.game_over]
    }

    /// Returns the paths of the sound effects and screen music. Map music is not included.
    pub(crate) fn audio_paths(&self) -> impl Iterator<Item = &AssetPath> {
        let Sounds { step, door, message } = &self.sounds;
        [step, door, message].into_iter().chain(self.screens().map(|screen| &screen.music)).flatten()
    }
}

/// The initial size, layers and tilesets of a new map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapTemplate {
    /// The map size in cells.
    #[serde(deserialize_with = "deserialize_map_size")]
    pub size: CellSize,
    /// The cell size in pixels.
    #[serde(deserialize_with = "deserialize_tile_size")]
    pub tile: PixelSize,
    /// The name and role of each layer.
    pub layers: Vec<(String, Role)>,
    /// The tilesets to add to the map.
    #[serde(skip_serializing_if = "is_default")]
    pub tilesets: Vec<AssetPath>,
}

impl Default for MapTemplate {
    fn default() -> Self {
        let layers = ["ground", "background", "upright", "foreground"].map(String::from).into_iter().zip(Role::ALL);
        Self { size: CellSize::new(30, 20), tile: PixelSize::splat(16), layers: layers.collect(), tilesets: Vec::new() }
    }
}

impl MapTemplate {
    /// Creates an empty map from this template.
    pub fn create_map(&self) -> Map {
        let mut map = Map::new(self.size, self.tile);
        let layers = self.layers.iter().take(crate::model::limits::MAX_LAYERS);
        map.layers = layers.map(|(name, role)| map.create_tile_layer(name, *role)).collect();
        for path in self.tilesets.iter() {
            map.add_tileset(path);
        }
        map
    }
}

impl HasPaths for Project {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        let Sounds { step, door, message } = &mut self.sounds;
        let screens = [&mut self.title, &mut self.ending, &mut self.game_over];
        let optional_paths = [&mut self.start, &mut self.font.file, &mut self.export_on_save, step, door, message];
        let optional_paths = optional_paths
            .into_iter()
            .chain(screens.into_iter().flat_map(|screen| [&mut screen.picture, &mut screen.music]));
        for path in optional_paths.flatten().chain(&mut self.party).chain(&mut self.new_map.tilesets) {
            visit(path);
        }
        self.fields.visit_paths_mut(visit);
    }
}
