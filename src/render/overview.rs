//! The zoomed-out map view: mipmapped chunks that are rendered on worker threads.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cpu;
use crate::bitmap::{Bitmap, Premultiplied, Sprite};
use crate::compose::{CharacterInstance, Draw, DrawList, Millis, Scene, View, compose};
use crate::geometry::{
    CellPoint, PixelOffset, PixelPoint, PixelRect, PixelSize, cell_origin, cell_to_pixel_rect, cells_to_pixel_rect,
    find_overlapping_cells, iter_points,
};
use crate::model::{Character, Layer, Map};

/// The highest mip level, at which a chunk is one pixel.
pub const MAX_MIP_LEVEL: u32 = 10;
const CHUNK_SIZE: PixelSize = PixelSize::new(1 << MAX_MIP_LEVEL, 1 << MAX_MIP_LEVEL);
/// Off-screen chunks retain only this mip level and higher, which bounds memory usage.
const MIN_RETAINED_MIP_LEVEL: u32 = 5;
/// Chunks per batch. A small batch makes loading progressive and keeps edit latency low.
const MAX_BATCH_CHUNKS: usize = 24;

/// The sprites of one chunk, keyed by mip level.
type MipChain = BTreeMap<u32, Sprite>;

#[derive(Default)]
struct Chunk {
    mips: MipChain,
    /// Whether the map has changed in this chunk. The old sprites are drawn until the new ones are ready.
    is_stale: bool,
}

/// A cached static rendering of one map at every power-of-two reduction.
#[derive(Default)]
pub struct Overview {
    scene: Option<Scene>,
    chunks: FxHashMap<CellPoint, Chunk>,
    pending_batch: Option<Receiver<Vec<(CellPoint, MipChain)>>>,
}

impl Overview {
    /// Returns the available chunks of `area` at `mip_level`, in that level's pixel coordinates, and schedules the
    /// missing ones. `on_ready` is called on a worker thread when a batch finishes.
    pub fn build_draw_list(
        &mut self,
        scene: &Scene,
        area: PixelRect,
        mip_level: u32,
        on_ready: impl FnOnce() + Send + 'static,
    ) -> DrawList<'_> {
        let mip_level = mip_level.clamp(1, MAX_MIP_LEVEL);
        let visible_chunks = find_overlapping_cells(area, CHUNK_SIZE);
        match self.pending_batch.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(finished) => {
                self.pending_batch = None;
                for (chunk_index, mips) in finished.into_iter().flatten() {
                    self.chunks.entry(chunk_index).or_default().mips = mips;
                }
                let offscreen =
                    self.chunks.iter_mut().filter(|(chunk_index, _)| !visible_chunks.contains(**chunk_index));
                for (_, chunk) in offscreen {
                    chunk.mips.retain(|&mip_level, _| mip_level >= MIN_RETAINED_MIP_LEVEL);
                }
            }
        }
        self.invalidate_changed_chunks(scene);
        if self.pending_batch.is_none() {
            let needs_render = |chunk_index: &CellPoint| {
                self.chunks.get(chunk_index).is_none_or(|chunk| chunk.is_stale || !chunk.mips.contains_key(&mip_level))
            };
            let mut dirty_chunks: Vec<_> = iter_points(visible_chunks).filter(needs_render).collect();
            dirty_chunks.sort_by_cached_key(|&chunk_index| {
                (!self.chunks.contains_key(&chunk_index), (chunk_index - visible_chunks.center()).square_length())
            });
            dirty_chunks.truncate(MAX_BATCH_CHUNKS);
            self.spawn_batch(scene.clone(), dirty_chunks, mip_level, on_ready);
        }
        let mip_size = PixelSize::splat(CHUNK_SIZE.width >> mip_level);
        let create_draw = |chunk_index| {
            Some(Draw::new(self.chunks.get(&chunk_index)?.mips.get(&mip_level)?, cell_origin(chunk_index, mip_size)))
        };
        DrawList::new(
            find_overlapping_cells(area, PixelSize::splat(1 << mip_level)).cast_unit(),
            iter_points(visible_chunks).filter_map(create_draw).collect(),
        )
    }

    fn spawn_batch(
        &mut self,
        scene: Scene,
        dirty_chunks: Vec<CellPoint>,
        mip_level: u32,
        on_ready: impl FnOnce() + Send + 'static,
    ) {
        if dirty_chunks.is_empty() {
            return;
        }
        for &chunk_index in dirty_chunks.iter() {
            self.chunks.entry(chunk_index).or_default().is_stale = false;
        }
        let (sender, pending_batch) = channel();
        self.pending_batch = Some(pending_batch);
        rayon::spawn(move || {
            let _ = sender.send(
                dirty_chunks
                    .into_par_iter()
                    .map(|chunk_index| (chunk_index, render_chunk(&scene, chunk_index, mip_level)))
                    .collect(),
            );
            on_ready();
        });
    }

    /// Marks as stale the chunks in which `scene` differs from the previous scene.
    fn invalidate_changed_chunks(&mut self, scene: &Scene) {
        let old = self.scene.replace(scene.clone());
        let changed = match old.filter(|old| old.has_same_assets(scene)) {
            Some(old) if std::sync::Arc::ptr_eq(old.map(), scene.map()) => return,
            Some(old) => compute_changed_areas(old.map(), scene),
            None => None,
        };
        let Some(areas) = changed else {
            for chunk in self.chunks.values_mut() {
                chunk.is_stale = true;
            }
            return;
        };
        for chunk_index in areas
            .into_iter()
            .filter_map(|area| area.intersection(&scene.map().bounds()))
            .flat_map(|area| iter_points(find_overlapping_cells(area, CHUNK_SIZE)))
        {
            self.chunks.entry(chunk_index).and_modify(|chunk| chunk.is_stale = true);
        }
    }
}

/// Returns the areas that may render differently between `old` and the map of `scene`, or `None` if the entire map may.
fn compute_changed_areas(old: &Map, scene: &Scene) -> Option<Vec<PixelRect>> {
    let new = scene.map();
    let get_map_properties = |map: &Map| (map.size, map.tile, map.fill, map.order, map.looping, map.layers.len());
    let get_layer_properties =
        |layer: &Layer| (layer.role, layer.level, layer.attach, layer.opacity, layer.tint, layer.offset, layer.hidden);
    // Cells are compared by index, so both maps must assign the same tile references to those indices.
    (get_map_properties(old) == get_map_properties(new)
        && new.looping == (false, false)
        && old.tile_table.is_compatible_with(&new.tile_table))
    .then_some(())?;
    let mut areas = Vec::new();
    // The margin covers autotile neighbors, tiles larger than a cell, and characters that overlap a bush.
    let extent = scene.tile_extent().translate(PixelOffset::new(0, new.tile.height));
    let margin = extent.min.to_vector().abs().max(extent.max.to_vector().abs()) + new.tile.to_vector();
    // A decoration can extend by the same margin again from its host tile.
    let margin = margin * (1 + i32::from(new.layers.iter().any(|layer| layer.attach)));
    for (before, after) in old.layers.iter().zip(&new.layers) {
        (get_layer_properties(before) == get_layer_properties(after)).then_some(())?;
        match before.cells().zip(after.cells()) {
            Some((before, cells)) => {
                areas.extend(before.diff_chunks(cells).map(|block| {
                    cells_to_pixel_rect(block, new.tile).inflate(margin.x, margin.y).translate(after.offset)
                }));
            }
            None => (before.data == after.data).then_some(())?,
        }
    }
    let get_bounds = |character: &Character| CharacterInstance::from(character).bounds(scene);
    for index in 0..old.characters.len().max(new.characters.len()) {
        let (before, after) = (old.characters.get(index), new.characters.get(index));
        areas.extend(before.into_iter().chain(after).filter(|_| before != after).map(get_bounds));
    }
    Some(areas)
}

fn render_chunk(scene: &Scene, chunk_index: CellPoint, mip_level: u32) -> MipChain {
    let view = View { area: cell_to_pixel_rect(chunk_index, CHUNK_SIZE), camera: PixelPoint::zero(), time: Millis(0) };
    let mut bitmap = cpu::render(&compose(scene, &view));
    let mut mips = MipChain::new();
    for level in 1..=MAX_MIP_LEVEL {
        bitmap = downsample_by_half(&bitmap);
        if level >= mip_level {
            mips.insert(level, Sprite::new(bitmap.clone()));
        }
    }
    mips
}

fn downsample_by_half(bitmap: &Bitmap<Premultiplied>) -> Bitmap<Premultiplied> {
    let (mut output, width) =
        (Bitmap::from_pixel(bitmap.size() / 2, Premultiplied::CLEAR), bitmap.size().width as usize);
    for (row, row_pair) in output.pixels_mut().chunks_exact_mut(width / 2).zip(bitmap.pixels().chunks_exact(2 * width))
    {
        let (upper, lower) = (row_pair[..width].as_chunks::<2>().0, row_pair[width..].as_chunks::<2>().0);
        for ((pixel, upper), lower) in row.iter_mut().zip(upper).zip(lower) {
            *pixel = Premultiplied::average([upper[0], upper[1], lower[0], lower[1]]);
        }
    }
    output
}
