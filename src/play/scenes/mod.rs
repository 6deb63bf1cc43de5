//! The scene trait, the scene stack and the built-in scenes.

mod map;
mod menu;
mod message;
mod pause;
mod scene;
mod stack;
mod static_screen;
mod title;

pub use message::MessageScene;
pub use scene::{GameScene, Next};
pub use stack::{SceneStack, list_builtin_scenes};
