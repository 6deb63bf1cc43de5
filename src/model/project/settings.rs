//! Runtime settings of a project: input, movement, font, sounds and screens.

use serde::{Deserialize, Serialize};

use crate::model::asset_path::AssetPath;
use crate::model::serde_helpers::{deserialize_font_size, deserialize_step_ticks, is_default};

/// A logical input button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Button {
    /// Moves down, or selects the next menu item.
    Down,
    /// Moves left.
    Left,
    /// Moves right.
    Right,
    /// Moves up, or selects the previous menu item.
    Up,
    /// Interacts or confirms.
    Action,
    /// Opens and closes the pause menu.
    Menu,
    /// Doubles the movement speed while held.
    Run,
    /// Toggles the debug overlay.
    Debug,
}

impl Button {
    /// All buttons.
    pub const ALL: [Self; 8] =
        [Self::Down, Self::Left, Self::Right, Self::Up, Self::Action, Self::Menu, Self::Run, Self::Debug];

    /// Returns the button's name in an input recording.
    pub fn name(self) -> &'static str {
        ["down", "left", "right", "up", "action", "menu", "run", "debug"][self as usize]
    }

    /// Returns the names of the keys bound to the button by default.
    pub fn default_keys(self) -> &'static [&'static str] {
        match self {
            Self::Down => &["Down", "S"],
            Self::Left => &["Left", "A"],
            Self::Right => &["Right", "D"],
            Self::Up => &["Up", "W"],
            Self::Action => &["Enter", "Space", "Z"],
            Self::Menu => &["Escape", "X"],
            Self::Run => &["Shift"],
            Self::Debug => &["F3"],
        }
    }
}

/// The player's movement settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MovementSettings {
    /// Whether movement is per pixel instead of grid-based. Default: `false`.
    pub free: bool,
    /// Whether movement has eight directions instead of four. Default: `true`.
    pub diagonal: bool,
    /// The duration of a one-cell step, in 60 Hz ticks. Default: 16.
    #[serde(deserialize_with = "deserialize_step_ticks")]
    pub ticks: i32,
}

impl Default for MovementSettings {
    fn default() -> Self {
        Self { free: false, diagonal: true, ticks: 16 }
    }
}

/// The font for messages and menus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Font {
    /// A TrueType or OpenType file. Default: the built-in font, with Latin, Greek, Cyrillic and Japanese glyphs.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<AssetPath>,
    /// The size in pixels per em. Default: 12.
    #[serde(deserialize_with = "deserialize_font_size")]
    pub size: i32,
}

impl Default for Font {
    fn default() -> Self {
        Self { file: None, size: 12 }
    }
}

/// Sound effects, as Ogg Vorbis or WAV files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played on each player step.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<AssetPath>,
    /// Played on each transfer.
    #[serde(skip_serializing_if = "is_default")]
    pub door: Option<AssetPath>,
    /// Played for each page of a message.
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<AssetPath>,
}

/// The contents of the title, ending or game over screen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScreenConfig {
    /// An image, centred on the screen.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<AssetPath>,
    /// Text drawn over the image, with the first line as a heading. Without an image or text, a default heading is
    /// shown.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// The background music.
    #[serde(skip_serializing_if = "is_default")]
    pub music: Option<AssetPath>,
}
