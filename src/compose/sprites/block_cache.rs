//! Caches the rasterized blocks of resampled sprites within one memory limit for the process.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::bitmap::Sprite;
use crate::geometry::CellPoint;

/// The cache limit, sized for eight layers of scaled objects that each cover a full HD screen.
const MAX_CACHED_BYTES: usize = 80 << 20;
/// The estimated overhead per entry, so that tiny blocks also count toward the limit.
const ENTRY_BYTES: usize = 256;

type Blocks = Mutex<FxHashMap<CellPoint, Arc<Sprite>>>;

/// Every cached block, oldest first, with its size in bytes.
struct EvictionQueue {
    entries: VecDeque<(Weak<Blocks>, CellPoint, usize)>,
    byte_count: usize,
}

static QUEUE: Mutex<EvictionQueue> = Mutex::new(EvictionQueue { entries: VecDeque::new(), byte_count: 0 });

/// The cached blocks of one sprite, freed on drop.
#[derive(Debug, Default)]
pub struct BlockCache(Arc<Blocks>);

impl BlockCache {
    /// Returns the block at `index`. On a miss, calls `rasterize` without holding a lock and evicts the oldest blocks.
    pub fn get_or_insert_with(&self, index: CellPoint, rasterize: impl FnOnce() -> Sprite) -> Arc<Sprite> {
        if let Some(block) = lock_mutex(&self.0).get(&index) {
            return block.clone();
        }
        let block = Arc::new(rasterize());
        lock_mutex(&self.0).insert(index, block.clone());
        let byte_count = size_of_val(block.bitmap().pixels()) + ENTRY_BYTES;
        let mut queue = lock_mutex(&QUEUE);
        queue.entries.push_back((Arc::downgrade(&self.0), index, byte_count));
        queue.byte_count += byte_count;
        while queue.byte_count > MAX_CACHED_BYTES
            && let Some((owner, index, byte_count)) = queue.entries.pop_front()
        {
            queue.byte_count -= byte_count;
            if let Some(blocks) = owner.upgrade() {
                lock_mutex(&blocks).remove(&index);
            }
        }
        block
    }
}

/// Locks `mutex`, ignoring poisoning: the cache remains valid after an interrupted update.
fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
