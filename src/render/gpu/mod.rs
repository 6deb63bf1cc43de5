//! The wgpu renderer: one instanced draw call per draw list, at the map's native resolution.

mod atlas;
mod headless;
mod renderer;
mod target;

pub use headless::{GpuError, HeadlessRenderer};
pub use renderer::Renderer;
pub use target::RenderTarget;
