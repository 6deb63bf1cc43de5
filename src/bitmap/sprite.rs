//! Sprites: immutable premultiplied images for renderers.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::buffer::Bitmap;
use super::color::Premultiplied;
use crate::geometry::{CellPoint, PixelPoint, PixelRect, PixelSize};

/// The transparency class of an image, which selects the cheapest way to draw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every pixel is transparent: skip it.
    Empty,
    /// Every pixel is opaque: copy it.
    Opaque,
    /// Each pixel is transparent or opaque: select.
    Masked,
    /// Some pixel is partly transparent: blend.
    Blended,
}

impl Coverage {
    /// Classifies an image by the alpha values of its pixels.
    pub(crate) fn from_alphas(alphas: impl IntoIterator<Item = u8>) -> Self {
        let (any, all, partial) = alphas.into_iter().fold((0, 255, false), |(any, all, partial), alpha| {
            (any | alpha, all & alpha, partial | (alpha != 0 && alpha != 255))
        });
        match (any, all, partial) {
            (0, ..) => Self::Empty,
            (_, 255, _) => Self::Opaque,
            (.., false) => Self::Masked,
            (.., true) => Self::Blended,
        }
    }
}

/// A process-wide unique ID of a [`Sprite`], so that a renderer uploads it only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(u64);

impl SpriteId {
    fn allocate() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self(NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }
}

/// Computes the pixels of a lazy [`Sprite`] on demand.
pub(crate) trait PixelSource: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Returns the pixels of `area`, which is within the sprite.
    fn rasterize(&self, area: PixelRect) -> Bitmap<Premultiplied>;

    /// Returns the block at `index` in a grid of [`Sprite::BLOCK_SIZE`], from a bounded cache if possible.
    fn load_block(&self, index: CellPoint) -> Arc<Sprite>;
}

#[derive(Debug)]
enum Storage {
    Bitmap(Bitmap<Premultiplied>),
    Lazy(Box<LazyBitmap>),
}

#[derive(Debug)]
struct LazyBitmap {
    source: Box<dyn PixelSource>,
    /// Filled only by [`Sprite::bitmap`].
    full: OnceLock<Bitmap<Premultiplied>>,
}

/// An immutable premultiplied image, with its colour key and flips applied and its [`Coverage`] computed.
#[derive(Debug)]
pub struct Sprite {
    id: SpriteId,
    coverage: Coverage,
    size: PixelSize,
    storage: Storage,
}

impl Sprite {
    /// The size of the blocks that a lazy sprite is rasterized in.
    pub(crate) const BLOCK_SIZE: PixelSize = PixelSize::new(128, 128);

    /// Creates a sprite from `bitmap`, computing its coverage and allocating a new ID.
    pub fn new(bitmap: Bitmap<Premultiplied>) -> Self {
        let coverage = Coverage::from_alphas(bitmap.pixels().iter().map(|pixel| pixel.alpha()));
        Self { id: SpriteId::allocate(), coverage, size: bitmap.size(), storage: Storage::Bitmap(bitmap) }
    }

    /// Creates a sprite whose pixels `source` computes when they are drawn. `coverage` must hold for all of them.
    pub(crate) fn new_lazy(size: PixelSize, coverage: Coverage, source: impl PixelSource + 'static) -> Self {
        let storage = Storage::Lazy(Box::new(LazyBitmap { source: Box::new(source), full: OnceLock::new() }));
        Self { id: SpriteId::allocate(), coverage, size, storage }
    }

    /// Returns the unique ID, for use as a texture cache key.
    pub fn id(&self) -> SpriteId {
        self.id
    }

    /// Returns the transparency class.
    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// Returns the full bitmap. A lazy sprite rasterizes and caches it on the first call.
    #[inline]
    pub fn bitmap(&self) -> &Bitmap<Premultiplied> {
        match &self.storage {
            Storage::Bitmap(bitmap) => bitmap,
            Storage::Lazy(lazy) => lazy.full.get_or_init(|| lazy.source.rasterize(self.size.into())),
        }
    }

    /// Returns the source of a lazy sprite, such as a stretched tile object, for partial rasterization.
    #[inline]
    pub(crate) fn source(&self) -> Option<&dyn PixelSource> {
        if let Storage::Lazy(lazy) = &self.storage { Some(&*lazy.source) } else { None }
    }

    /// Returns the pixel at `point`, or `None` if it is out of bounds.
    pub fn pixel(&self, point: PixelPoint) -> Option<Premultiplied> {
        let Some(source) = self.source() else { return self.bitmap().get(point) };
        PixelRect::from_size(self.size).contains(point).then_some(())?;
        source.rasterize(PixelRect::from_origin_and_size(point, PixelSize::splat(1))).get(PixelPoint::zero())
    }

    /// Returns the size in pixels.
    pub fn size(&self) -> PixelSize {
        self.size
    }
}
