//! Connected-component labelling.

use std::ops::Range;

use super::mask::find_runs;
use crate::bitmap::Bitmap;
use crate::geometry::{PixelPoint, PixelRect};

/// A union-find structure whose representative is the lowest member of each set.
#[derive(Default)]
pub struct DisjointSet(Vec<usize>);

impl DisjointSet {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn add_element(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find_root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn union_sets(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find_root(a), self.find_root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Folds `items`, one per member, into one accumulator per set. Sets are ordered by their lowest member.
    pub fn fold_sets<T, S: Default>(
        mut self,
        items: impl IntoIterator<Item = T>,
        accumulate: impl Fn(&mut S, T),
    ) -> Vec<S> {
        let mut accumulators = Vec::new();
        for (member, item) in (0..self.0.len()).zip(items) {
            // A member's parent is lower, so the parent's entry already holds the accumulator index.
            let parent = self.0[member];
            self.0[member] = if parent == member { accumulators.len() } else { self.0[parent] };
            accumulators.extend((parent == member).then(S::default));
            accumulate(&mut accumulators[self.0[member]], item);
        }
        accumulators
    }
}

/// Folds the horizontal runs of each connected component of `mask` with `accumulate`, ordered by first pixel.
///
/// Pixels are 8-connected unless `is_separated` returns `true` for the pair.
pub fn fold_components<S: Default>(
    mask: &Bitmap<bool>,
    is_separated: impl Fn(PixelPoint, PixelPoint) -> bool,
    accumulate: impl Fn(&mut S, PixelRect),
) -> Vec<S> {
    let mut sets = DisjointSet::default();
    let mut runs: Vec<PixelRect> = Vec::new();
    let mut previous_runs = 0..0;
    for (y, row) in (0..).zip(mask.rows()) {
        let row_start = runs.len();
        for span in split_runs(row, |x| is_separated(PixelPoint::new(x - 1, y), PixelPoint::new(x, y))) {
            let id = sets.add_element();
            previous_runs.start +=
                runs[previous_runs.clone()].iter().take_while(|other| other.max.x < span.start).count();
            for other in previous_runs.clone().take_while(|&other| runs[other].min.x <= span.end) {
                let (left, right) = (runs[other].min.x, runs[other].max.x - 1);
                let mut adjacent_columns = span.start.max(left - 1)..span.end.min(right + 2);
                if adjacent_columns
                    .any(|x| !is_separated(PixelPoint::new(x.clamp(left, right), y - 1), PixelPoint::new(x, y)))
                {
                    sets.union_sets(id, other);
                }
            }
            runs.push(PixelRect::new(PixelPoint::new(span.start, y), PixelPoint::new(span.end, y + 1)));
        }
        previous_runs = row_start..runs.len();
    }
    sets.fold_sets(runs, accumulate)
}

fn split_runs(row: &[bool], is_split_before: impl Fn(i32) -> bool) -> impl Iterator<Item = Range<i32>> {
    let mut runs = find_runs(row).map(|run| run.start as i32..run.end as i32);
    let mut remaining = 0..0;
    std::iter::from_fn(move || {
        if remaining.is_empty() {
            remaining = runs.next()?;
        }
        let end = (remaining.start + 1..remaining.end).find(|&x| is_split_before(x)).unwrap_or(remaining.end);
        Some(std::mem::replace(&mut remaining.start, end)..end)
    })
}

#[cfg(test)]
mod tests {
    use euclid::size2;

    use super::*;

    fn create_test_mask() -> Bitmap<bool> {
        let pattern = ["#.#..#", "#.#...", ".#..##"].concat();
        Bitmap::from_pixels(size2(6, 3), pattern.bytes().map(|byte| byte == b'#').collect()).unwrap()
    }

    #[test]
    fn diagonally_connected_branches_form_one_component() {
        assert_eq!(
            fold_components(&create_test_mask(), |_, _| false, |area: &mut i32, run| *area += run.area()),
            [5, 1, 2]
        );
    }

    #[test]
    fn separated_pixels_form_distinct_components() {
        assert_eq!(
            fold_components(&create_test_mask(), |a, b| a.x != b.x, |area: &mut i32, run| *area += run.area()),
            [2, 2, 1, 1, 1, 1]
        );
    }
}
