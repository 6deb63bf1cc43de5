//! A content fingerprint that identifies a map after it has been renamed and edited.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{Layer, Map};

/// The number of feature hashes that a signature stores.
const SAMPLE_SIZE: usize = 32;
/// The number of adjacent cells in a row that form one feature.
const SEGMENT_WIDTH: i32 = 8;

/// A MinHash sketch of a map's tiles, objects and characters. No path contributes to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapSignature {
    /// The wrapping sum of all feature hashes.
    digest: u32,
    /// The smallest feature hashes.
    sample: BTreeSet<u32>,
}

/// How closely a map matches a [`MapSignature`]. Greater is closer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Similarity {
    pub is_identical: bool,
    /// The percentage of the signature's sample that the map contains.
    percent: usize,
}

impl Similarity {
    pub fn is_similar(self) -> bool {
        self.percent >= 50
    }
}

impl MapSignature {
    pub fn new(map: &Map) -> Self {
        let mut sample = BTreeSet::new();
        let digest = visit_features(map, |hash| {
            if sample.insert(hash) && sample.len() > SAMPLE_SIZE {
                sample.pop_last();
            }
        });
        Self { digest, sample }
    }

    pub fn compute_similarity(&self, map: &Map) -> Similarity {
        let mut missing = self.sample.clone();
        let digest = visit_features(map, |hash| _ = missing.remove(&hash));
        let percent = 100 * (self.sample.len() - missing.len()) / self.sample.len().max(1);
        Similarity { is_identical: digest == self.digest, percent }
    }
}

/// Returns the CRC-32 of `bytes`. It is stable across platforms and releases, so it can be stored in files.
pub fn hash_bytes(bytes: &[u8]) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum()
}

/// Calls `visit` with the hash of each feature of `map`, and returns the wrapping sum of the hashes.
fn visit_features(map: &Map, mut visit: impl FnMut(u32)) -> u32 {
    let mut digest = 0_u32;
    let mut add_feature = |bytes: &[u8]| {
        // CRC-32 is linear, so similar features would otherwise sort together.
        let hash = hash_bytes(bytes).wrapping_mul(0x9E37_79B1);
        digest = digest.wrapping_add(hash);
        visit(hash);
    };
    let (mut row, mut bytes) = (Vec::new(), Vec::new());
    for cells in map.layers.iter().filter_map(Layer::cells) {
        for y in 0..map.size.height {
            cells.read_row(y, &mut row);
            for (index, &cell) in (0..).zip(&row) {
                if let Some(tile_ref) = map.tile_table.get(cell) {
                    bytes.extend(
                        [index, y, tile_ref.tile.column.into(), tile_ref.tile.row.into()]
                            .map(i32::to_le_bytes)
                            .as_flattened(),
                    );
                }
                if !bytes.is_empty() && ((index + 1) % SEGMENT_WIDTH == 0 || index + 1 == map.size.width) {
                    add_feature(&bytes);
                    bytes.clear();
                }
            }
        }
    }
    for (_, object) in map.objects() {
        add_feature(format!("object {} {} {} {}", object.id, object.name, object.at.x, object.at.y).as_bytes());
    }
    for character in map.characters.iter() {
        add_feature(format!("character {} {} {}", character.name, character.at.x, character.at.y).as_bytes());
    }
    digest
}
