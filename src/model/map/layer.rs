//! Map layers: tile, data, image and object layers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell_grid::CellGrid;
use super::object::Object;
use crate::bitmap::Color;
use crate::geometry::PixelOffset;
use crate::message::record_serde_error;
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::auto_layer::rule::{Rule, Rules};
use crate::model::limits::{self, OutOfRange, Quantity};
use crate::model::properties::Fields;
use crate::model::serde_helpers::deserialize_factors;

/// A layer's draw order relative to characters, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Drawn below everything else.
    Ground,
    /// Drawn behind all characters.
    Background,
    /// Y-sorted with characters by foot line.
    Upright,
    /// Drawn in front of all characters.
    Foreground,
}

impl Role {
    /// All roles, lowest first.
    pub const ALL: [Self; 4] = [Self::Ground, Self::Background, Self::Upright, Self::Foreground];
}

/// An opacity from 0.0 (transparent) to 1.0 (opaque, the default).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub struct Opacity(f32);

impl Opacity {
    /// Converts the opacity to an 8-bit alpha value.
    pub(crate) fn to_alpha(self) -> u8 {
        (self.0 * 255.0).round() as u8
    }
}

impl Default for Opacity {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f32> for Opacity {
    type Error = OutOfRange;

    fn try_from(value: f32) -> Result<Self, OutOfRange> {
        limits::check_range(Quantity::Opacity, [value], 0..=1).map(|()| Self(value)).map_err(record_serde_error)
    }
}

impl From<Opacity> for f32 {
    fn from(opacity: Opacity) -> Self {
        opacity.0
    }
}

/// A layer's parallax factors on x and y: 1.0, the default, is fixed to the map and 0.0 to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parallax(#[serde(deserialize_with = "deserialize_factors")] pub (f64, f64));

impl Default for Parallax {
    fn default() -> Self {
        Self((1.0, 1.0))
    }
}

/// The wrap mode of an image layer on one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// Draws the image once.
    #[default]
    Once,
    /// Repeats the image.
    Repeat,
    /// Repeats the image, mirroring alternate copies.
    Mirror,
    /// Extends the edge pixels.
    Clamp,
    /// Fills the outside with this colour.
    Border(Color),
}

/// The contents of an image layer.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageLayer {
    /// The image file.
    pub image: AssetPath,
    /// The colour that is treated as transparent.
    pub color_key: Option<Color>,
    /// The wrap modes on x and y.
    pub wrap: (Wrap, Wrap),
    /// The scroll speed on x and y, in pixels per second.
    pub scroll: (f64, f64),
}

/// The meaning of a data layer's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DataKind {
    /// Region IDs, interpreted by the game.
    #[default]
    Regions,
    /// Passability overrides: 1 blocks and 2 is passable, regardless of the tiles.
    Passage,
}

/// The contents of a layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LayerData {
    /// An optional tile per cell.
    Tiles(CellGrid),
    /// An integer per cell, read by the game and never drawn.
    Data(DataKind, CellGrid),
    /// A single image. The layer's role cannot be [`Role::Upright`].
    Image(ImageLayer),
    /// Objects positioned in pixels, in draw order.
    Objects(Arc<Vec<Object>>),
}

/// One layer of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The display name.
    pub name: String,
    /// A stable identifier for auto-layer rules, independent of `name`. Empty until the layer is used as a rule source.
    pub id: String,
    /// The group path in the editor, with `/` between nested group names. Empty if ungrouped.
    pub group: String,
    /// The draw order relative to characters.
    pub role: Role,
    /// The elevation level. A bridge is one level above the road beneath it.
    pub level: u8,
    /// Whether each tile is drawn immediately after the upright tile that covers its cell, e.g. a window on a house.
    pub attach: bool,
    /// The opacity, applied to each tile separately.
    pub opacity: Opacity,
    /// The colour that the layer's pixels are multiplied by.
    pub tint: Option<Color>,
    /// The drawing offset in pixels.
    pub offset: PixelOffset,
    /// The parallax factors.
    pub parallax: Parallax,
    /// Whether the layer is excluded from rendering, in both the editor and the game.
    pub hidden: bool,
    /// Whether the layer is read-only in the editor.
    pub locked: bool,
    /// Custom properties.
    pub fields: Fields,
    /// The rules that generate the cells, if this is an auto-layer.
    pub rules: Option<Arc<Rules>>,
    /// The layer's contents.
    pub data: LayerData,
}

impl Layer {
    /// Creates a visible, unlocked layer with default settings.
    pub fn new(name: impl Into<String>, role: Role, data: LayerData) -> Self {
        Self {
            name: name.into(),
            id: String::new(),
            group: String::new(),
            role,
            level: 0,
            attach: false,
            opacity: Opacity::default(),
            tint: None,
            offset: PixelOffset::zero(),
            parallax: Parallax::default(),
            hidden: false,
            locked: false,
            fields: Fields::default(),
            rules: None,
            data,
        }
    }

    /// Returns the cells of a tile layer, or `None` for other layers.
    pub fn cells(&self) -> Option<&CellGrid> {
        if let LayerData::Tiles(cells) = &self.data { Some(cells) } else { None }
    }

    /// Returns the mutable cells of a tile layer, or `None` for other layers.
    pub fn cells_mut(&mut self) -> Option<&mut CellGrid> {
        if let LayerData::Tiles(cells) = &mut self.data { Some(cells) } else { None }
    }

    /// Returns the cells of a tile or data layer, or `None` for other layers.
    pub fn grid(&self) -> Option<&CellGrid> {
        if let LayerData::Tiles(cells) | LayerData::Data(_, cells) = &self.data { Some(cells) } else { None }
    }

    /// Returns the mutable cells of a tile or data layer, or `None` for other layers.
    pub fn grid_mut(&mut self) -> Option<&mut CellGrid> {
        if let LayerData::Tiles(cells) | LayerData::Data(_, cells) = &mut self.data { Some(cells) } else { None }
    }

    /// Returns the objects of an object layer, or an empty slice for other layers.
    pub fn objects(&self) -> &[Object] {
        if let LayerData::Objects(objects) = &self.data { objects } else { &[] }
    }

    /// Returns the mutable objects of an object layer, or `None` for other layers.
    pub fn objects_mut(&mut self) -> Option<&mut Vec<Object>> {
        if let LayerData::Objects(objects) = &mut self.data { Some(Arc::make_mut(objects)) } else { None }
    }

    /// Returns the rules of an auto-layer, or an empty slice for other layers.
    pub(crate) fn rule_list(&self) -> &[Rule] {
        self.rules.as_ref().map_or(&[], |rules| &rules.list)
    }

    /// Returns `true` if both the opacity and the tint are fully opaque.
    pub(crate) fn is_opaque(&self) -> bool {
        self.opacity.to_alpha() == 255 && self.tint.is_none_or(|tint| tint.a == 255)
    }

    /// Returns `true` if the layer can be drawn with `role`. An image layer has no foot line, so it cannot be upright.
    pub fn supports_role(&self, role: Role) -> bool {
        role != Role::Upright || !matches!(self.data, LayerData::Image(_))
    }
}

impl HasPaths for Layer {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        self.fields.visit_paths_mut(visit);
        for rules in self.rules.iter_mut() {
            Arc::make_mut(rules).visit_paths_mut(visit);
        }
        match &mut self.data {
            LayerData::Tiles(_) | LayerData::Data(..) => {}
            LayerData::Image(image_layer) => visit(&mut image_layer.image),
            LayerData::Objects(objects) => {
                for object in Arc::make_mut(objects).iter_mut() {
                    object.visit_paths_mut(visit);
                }
            }
        }
    }
}
