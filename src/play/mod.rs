//! The game runtime: a fixed-timestep loop, input, movement, collision, events and scenes.
//!
//! ```
//! use mapchip::model::Button;
//! use mapchip::play::{Controls, Game};
//!
//! let mut game = Game::open("maps/village.map.ron")?;
//! for _ in 0..60 {
//!     game.tick(Controls::holding([Button::Down]))?;
//! }
//! let bitmap = mapchip::render::cpu::render(&game.frame());
//! assert_eq!(bitmap.size(), game.world().project().resolution);
//! # Ok::<(), mapchip::Error>(())
//! ```

mod asset_cache;
#[cfg(feature = "audio")]
mod audio;
mod camera;
mod clock;
mod collision;
mod debug_overlay;
mod devices;
mod events;
mod game;
mod input;
mod map_state;
mod movement;
mod save;
mod scenes;
mod setup;
mod text;
mod viewport;
mod world;

#[cfg(feature = "export")]
pub(crate) use asset_cache::create_missing_object_error;
#[cfg(feature = "editor")]
pub(crate) use camera::compute_camera_rect;
pub use clock::TICKS_PER_SECOND;
pub use devices::Devices;
pub use game::Game;
pub use input::keys::Keys;
pub(crate) use input::keys::{list_key_names, normalize_key_name};
pub use input::state::{Buttons, Controls, Input};
pub(crate) use movement::{CollisionMap, MAX_COUNTER_WIDTH, TriggerArea, compute_arrival_cell};
pub use movement::{GridPosition, MapState, Passability};
pub use save::{FileSaveStorage, SaveStorage};
pub(crate) use scenes::list_builtin_scenes;
pub use scenes::{GameScene, MessageScene, Next};
pub use setup::{Setup, Start};
pub use text::{FontCache, Painter};
pub use viewport::Fit;
pub use world::World;

#[cfg(feature = "cli")]
pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    pub use super::input::recording::{Recording, RecordingError};
}
