//! Deterministic per-cell random values and weighted selection.

use crate::geometry::CellPoint;

/// Returns two uniformly distributed values for `seed` and `position`: one for the probability test and one for
/// weighted selection. Saved maps store the results, so the algorithm must never change.
#[inline]
pub fn hash_cell(seed: u64, position: CellPoint) -> (u32, u32) {
    let mix = |bits: u64| {
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    let packed_position = u64::from(position.x as u32) << 32 | u64::from(position.y as u32);
    let bits = mix(mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ packed_position);
    ((bits >> 32) as u32, bits as u32)
}

/// Options with cumulative weights, for weighted random selection.
#[derive(Clone, Debug)]
pub struct WeightedTable<T>(Vec<(u64, T)>);

impl<T> WeightedTable<T> {
    /// Selects an option by `random_value`, in proportion to its weight. Returns `None` if the total weight is zero.
    #[inline]
    pub fn select(&self, random_value: u32) -> Option<&T> {
        let target = u64::from(random_value).checked_rem(self.0.last()?.0)?;
        self.0.get(self.0.partition_point(|&(sum, _)| sum <= target)).map(|(_, option)| option)
    }
}

impl<T> FromIterator<(T, u16)> for WeightedTable<T> {
    fn from_iter<I: IntoIterator<Item = (T, u16)>>(options: I) -> Self {
        let cumulative = options.into_iter().scan(0, |sum, (option, weight)| {
            *sum += u64::from(weight);
            Some((*sum, option))
        });
        Self(cumulative.collect())
    }
}
