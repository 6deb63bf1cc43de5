//! Bitmasks for up to 64 cells of a row, with the leftmost cell in the least significant bit.

use std::ops::Range;

use super::tile_ref::Cell;

/// Returns a mask of the cells, among the first 64 of `cells`, that satisfy `predicate`.
#[inline]
pub fn build_cell_mask(cells: &[Cell], predicate: impl Fn(Cell) -> bool) -> u64 {
    // The comparison into bytes is vectorised, and one multiplication then packs eight bytes into eight bits.
    const PACK_MULTIPLIER: u64 = 0x0102_0408_1020_4080;
    let mut bytes = [0; 64];
    for (byte, &cell) in bytes.iter_mut().zip(cells) {
        *byte = u8::from(predicate(cell));
    }
    let packed_bytes =
        bytes.as_chunks().0.iter().map(|&group| u64::from_le_bytes(group).wrapping_mul(PACK_MULTIPLIER) >> 56);
    packed_bytes.rev().fold(0, |bits, group| bits << 8 | group)
}

/// Returns a mask with the bits in `range` set, clamped to `0..64`.
#[inline]
pub fn build_range_mask(range: Range<i32>) -> u64 {
    let mask_from = |index: i32| u64::MAX.checked_shl(index.max(0) as u32).unwrap_or(0);
    mask_from(range.start) & !mask_from(range.end)
}

/// Returns the indices of the set bits in ascending order.
#[inline]
pub fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}
