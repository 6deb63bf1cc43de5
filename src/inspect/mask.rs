//! Branchless scans over boolean masks. Dithering and noise make per-flag branches unpredictable.

use std::ops::Range;

/// Returns the indices at which `flags` is `true`.
pub fn find_set_indices(flags: &[bool]) -> impl Iterator<Item = usize> {
    iterate_set_bits(flags.chunks(64).map(pack_bits))
}

/// Returns the indices at which `a` and `b` differ, up to the length of the shorter slice.
pub fn find_differences(a: &[bool], b: &[bool]) -> impl Iterator<Item = usize> {
    let length = a.len().min(b.len());
    iterate_set_bits(a[..length].chunks(64).zip(b[..length].chunks(64)).map(|(a, b)| pack_bits(a) ^ pack_bits(b)))
}

/// Returns the indices at which `flags` differs from the previous element.
pub fn find_transitions(flags: &[bool]) -> impl Iterator<Item = usize> {
    find_differences(flags, flags.get(1..).unwrap_or_default()).map(|index| index + 1)
}

/// Returns the ranges of consecutive `true` values in `flags`.
pub fn find_runs(flags: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut boundaries = flags.first().filter(|&&is_set| is_set).map(|_| 0).into_iter().chain(find_transitions(flags));
    std::iter::from_fn(move || Some(boundaries.next()?..boundaries.next().unwrap_or(flags.len())))
}

fn iterate_set_bits(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let (mut bits, mut end) = (0_u64, 0);
    std::iter::from_fn(move || {
        while bits == 0 {
            (bits, end) = (words.next()?, end + 64);
        }
        let index = end - 64 + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(index)
    })
}

/// Packs up to 64 `flags` into a word, with the first flag in the least significant bit.
fn pack_bits(flags: &[bool]) -> u64 {
    // The multiplication moves the lowest bit of each byte into the highest byte.
    let pack_byte =
        |chunk: &[bool; 8]| u64::from_le_bytes(chunk.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (chunks, remainder) = flags.as_chunks();
    let remainder = remainder.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    chunks.iter().rev().fold(remainder, |bits, chunk| bits << 8 | pack_byte(chunk))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_match_reference_for_all_lengths() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let flags: Vec<bool> = (0..length).map(|_| rng.bool()).collect();
            assert!(
                find_transitions(&flags).eq((1..length).filter(|&index| flags[index - 1] != flags[index])),
                "{length}"
            );
            assert!(find_set_indices(&flags).eq((0..length).filter(|&index| flags[index])), "{length}");
            assert!(find_runs(&flags).flatten().eq(find_set_indices(&flags)), "{length}");
        }
    }
}
