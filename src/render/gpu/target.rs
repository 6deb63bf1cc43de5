//! The render target texture and the per-instance vertex data.

use bytemuck::{Pod, Zeroable};

use crate::bitmap::Premultiplied;
use crate::geometry::PixelSize;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The per-instance vertex data of one rectangle.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// The left, top, right and bottom edges, normalized to the target size.
    pub edges: [f32; 4],
    pub to_atlas: [i32; 3],
    pub tint: Premultiplied,
}

/// The inputs that determine a target's pixels, compared to skip redundant passes.
#[derive(PartialEq)]
pub struct TargetContents {
    /// Incremented on each atlas reset, which invalidates all slots.
    pub atlas_generation: u64,
    pub background: Premultiplied,
    pub quads: Vec<Quad>,
}

/// A premultiplied RGBA texture to render into. Rendering identical contents again is skipped.
pub struct RenderTarget {
    pub(super) texture: wgpu::Texture,
    pub(super) view: wgpu::TextureView,
    pub(super) contents: Option<TargetContents>,
}

impl RenderTarget {
    /// Creates a texture of `size`, clamped to the limits of `device`.
    pub fn new(device: &wgpu::Device, size: PixelSize) -> Self {
        let clamp_dimension = |requested: i32| (requested.max(1) as u32).min(device.limits().max_texture_dimension_2d);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("map picture"),
            size: wgpu::Extent3d {
                width: clamp_dimension(size.width),
                height: clamp_dimension(size.height),
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { view: texture.create_view(&wgpu::TextureViewDescriptor::default()), texture, contents: None }
    }

    /// Returns the texture size in pixels.
    pub fn size(&self) -> PixelSize {
        PixelSize::new(self.texture.width() as i32, self.texture.height() as i32)
    }

    /// Returns the texture view, for sampling when the target is displayed.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }
}
