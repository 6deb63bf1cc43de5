//! Texture atlas packing for the sprites of a flat file.

use std::cmp::Reverse;

use super::schema::{Frame, Sprite};
use crate::bitmap::{Bitmap, Premultiplied};
use crate::export::image::pixel_ops::{PremultipliedBitmap, blit_image};
use crate::geometry::{PixelPoint, PixelRect, PixelSize};

/// Maximum page side in pixels, supported by every GPU. A larger image gets a page of its own.
const MAX_PAGE_SIDE: i32 = 2048;
/// Padding in pixels that prevents texture bleeding at the edge of a scaled sprite.
const PADDING: i32 = 1;

#[derive(Default)]
pub struct Atlas {
    sprites: Vec<Sprite>,
    /// One image per frame of each sprite, in sprite order.
    frame_images: Vec<PremultipliedBitmap>,
}

impl Atlas {
    /// Adds `sprite` with `frames` (image and duration in milliseconds). Returns its 1-based sprite number.
    pub fn add_sprite(
        &mut self,
        mut sprite: Sprite,
        frames: impl IntoIterator<Item = (PremultipliedBitmap, u64)>,
    ) -> u32 {
        for (image, duration_ms) in frames {
            sprite.frames.push(Frame { ms: duration_ms, ..Frame::default() });
            self.frame_images.push(image);
        }
        self.sprites.push(sprite);
        self.sprites.len() as u32
    }

    /// Shelf-packs the images, tallest first. Returns the sprites with their source rectangles, and the pages.
    pub fn pack_pages(mut self) -> (Vec<Sprite>, Vec<PremultipliedBitmap>) {
        let frames = self.sprites.iter_mut().flat_map(|sprite| &mut sprite.frames);
        let mut entries: Vec<_> = frames.zip(&self.frame_images).collect();
        let is_oversized =
            |image: &PremultipliedBitmap| image.size().greater_than(PixelSize::splat(MAX_PAGE_SIDE)).any();
        entries.sort_by_key(|(_, image)| (is_oversized(image), Reverse(image.size().height)));
        let (mut page_sizes, mut cursor) = (Vec::<PixelSize>::new(), PixelPoint::zero());
        for (frame, image) in &mut entries {
            let size = image.size();
            if cursor.x + size.width > MAX_PAGE_SIDE {
                cursor = PixelPoint::new(0, page_sizes.last().map_or(0, |page| page.height + PADDING));
            }
            if page_sizes.is_empty() || cursor.y + size.height > MAX_PAGE_SIDE || is_oversized(image) {
                page_sizes.push(PixelSize::splat(1));
                cursor = PixelPoint::zero();
            }
            (frame.image, frame.rect) = (page_sizes.len() - 1, [cursor.x, cursor.y, size.width, size.height]);
            page_sizes[frame.image] =
                page_sizes[frame.image].max(PixelRect::from_origin_and_size(cursor, size).max.to_vector().to_size());
            cursor.x += size.width + PADDING;
        }
        let mut pages: Vec<_> =
            page_sizes.into_iter().map(|size| Bitmap::from_pixel(size, Premultiplied::CLEAR)).collect();
        for (frame, image) in entries {
            blit_image(&mut pages[frame.image], image, PixelPoint::new(frame.rect[0], frame.rect[1]));
        }
        (self.sprites, pages)
    }
}
