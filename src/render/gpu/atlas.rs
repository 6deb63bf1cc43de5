//! A sprite atlas in one array texture. Each sprite is uploaded on first use.

use etagere::BucketedAtlasAllocator;
use rustc_hash::FxHashMap;

use crate::bitmap::{Sprite, SpriteId};
use crate::geometry::{CellPoint, PixelPoint, PixelSize, cell_to_pixel_rect};

/// The page side length in pixels: the largest texture size that every device supports.
const PAGE_SIDE: i32 = 2048;
/// Larger sprites are split into chunks of this size, so that any sprite fits and only visible chunks are uploaded.
const CHUNK_SIZE: PixelSize = PixelSize::new(512, 512);

/// Returns the upload chunk size of `sprite`. Lazy sprites use their smaller block size.
pub fn get_chunk_size(sprite: &Sprite) -> PixelSize {
    if sprite.source().is_some() { Sprite::BLOCK_SIZE } else { CHUNK_SIZE }
}

/// The page and top left position of an uploaded chunk.
#[derive(Clone, Copy)]
pub struct AtlasSlot {
    pub page: u32,
    pub position: PixelPoint,
}

pub struct Atlas {
    texture: wgpu::Texture,
    pub bind_group: wgpu::BindGroup,
    pages: Vec<BucketedAtlasAllocator>,
    slots: FxHashMap<(SpriteId, CellPoint), AtlasSlot>,
}

impl Atlas {
    /// The initial page count. The OpenGL backend does not treat a texture with one layer, or a multiple of six, as an
    /// array; doubling from two avoids both.
    pub const MIN_PAGES: u32 = 2;

    pub fn new(device: &wgpu::Device, pipeline: &wgpu::RenderPipeline, page_count: u32) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("sprite atlas"),
            size: wgpu::Extent3d {
                width: PAGE_SIDE as u32,
                height: PAGE_SIDE as u32,
                depth_or_array_layers: page_count,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("sprite atlas"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
        });
        let pages =
            (0..page_count).map(|_| BucketedAtlasAllocator::new(etagere::size2(PAGE_SIDE, PAGE_SIDE))).collect();
        Self { texture, bind_group, pages, slots: FxHashMap::default() }
    }

    pub fn page_count(&self) -> u32 {
        self.pages.len() as u32
    }

    /// Returns the slot of `chunk` of `sprite`, uploading it if necessary. Returns `None` if the atlas is full.
    pub fn get_or_upload(&mut self, queue: &wgpu::Queue, sprite: &Sprite, chunk: CellPoint) -> Option<AtlasSlot> {
        if let Some(&slot) = self.slots.get(&(sprite.id(), chunk)) {
            return Some(slot);
        }
        let region = cell_to_pixel_rect(chunk, get_chunk_size(sprite)).intersection_unchecked(&sprite.size().into());
        let slot = (0..).zip(&mut self.pages).find_map(|(page, allocator)| {
            Some(AtlasSlot { page, position: allocator.allocate(region.size().cast_unit())?.rectangle.min.cast_unit() })
        })?;
        // The atlas is the cache of a lazy sprite's pixels, so they are not kept in main memory too.
        let rasterized = sprite.source().map(|source| source.rasterize(region));
        let (bitmap, origin) =
            rasterized.as_ref().map_or_else(|| (sprite.bitmap(), region.min), |bitmap| (bitmap, PixelPoint::zero()));
        let (pitch, position, size) = (bitmap.size().width as usize, slot.position.to_u32(), region.size().to_u32());
        queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: position.x, y: position.y, z: slot.page },
                ..self.texture.as_image_copy()
            },
            bytemuck::cast_slice(&bitmap.pixels()[origin.y as usize * pitch + origin.x as usize..]),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * pitch as u32), rows_per_image: None },
            wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        );
        self.slots.insert((sprite.id(), chunk), slot);
        Some(slot)
    }
}
