//! Compares the chunked, bitwise algorithms with per-cell reference implementations.

use std::collections::BTreeSet;

use euclid::{point2, size2, vec2};
use fastrand::Rng;

use super::painting::ink::Ink;
use super::selection::cell_selection::CellSelection;
use super::selection::flood_fill::flood_fill;
use crate::geometry::{CellPoint, CellRect, CellSize, iter_points, rect_from_corners};
use crate::model::{Cell, CellGrid};

const SIZE: CellSize = size2(200, 135);

fn random_cell(rng: &mut Rng) -> CellPoint {
    point2(rng.i32(0..SIZE.width), rng.i32(0..SIZE.height))
}

fn random_rect(rng: &mut Rng) -> CellRect {
    rect_from_corners(random_cell(rng), random_cell(rng))
}

/// Returns a grid with random rectangles of the values 0, 1 and 2, and `noise_count` random single cells.
fn random_grid(rng: &mut Rng, noise_count: usize) -> CellGrid {
    let mut grid = CellGrid::new(SIZE);
    for _ in 0..4 {
        grid.fill(random_rect(rng), Cell::from_number(rng.u32(..3)));
    }
    for _ in 0..noise_count {
        grid.set(random_cell(rng), Cell::from_number(rng.u32(1..3)));
    }
    grid
}

fn random_selection(rng: &mut Rng) -> CellSelection {
    let noisy = CellSelection::from_predicate(&random_grid(rng, 9000), |cell| cell.to_number() == 1);
    let rects: Vec<_> = (0..rng.usize(1..4)).map(|_| random_rect(rng)).collect();
    if rng.bool() { noisy } else { CellSelection::from_rects(rects) }.unwrap()
}

#[track_caller]
fn assert_cells_match(selection: Option<CellSelection>, is_expected: impl Fn(CellPoint) -> bool) {
    let cells: Vec<_> = iter_points(CellRect::from_size(SIZE)).filter(|&position| is_expected(position)).collect();
    let Some(selection) = selection else { return assert_eq!(cells, []) };
    let runs: Vec<_> = selection.iter_runs().collect();
    assert!(runs.iter().copied().flat_map(iter_points).eq(cells.iter().copied()));
    assert!(runs.windows(2).all(|pair| pair[0].min.y < pair[1].min.y || pair[0].max.x < pair[1].min.x));
    assert_eq!(Some(selection.bounds()), runs.into_iter().reduce(|bounds, row| bounds.union(&row)));
}

#[test]
fn selection_operations_match_set_semantics() {
    let (mut rng, grid_bounds) = (Rng::with_seed(0), CellRect::from_size(SIZE));
    for _ in 0..12 {
        let (grid, rects) = (random_grid(&mut rng, 500), [(); 3].map(|()| random_rect(&mut rng)));
        assert_cells_match(CellSelection::from_predicate(&grid, Cell::is_empty), |position| {
            grid.get(position).is_empty()
        });
        assert_cells_match(CellSelection::from_rects(rects), |position| {
            rects.iter().any(|rect| rect.contains(position))
        });
        let (a, b, offset) =
            (random_selection(&mut rng), random_selection(&mut rng), random_cell(&mut rng) - grid_bounds.center());
        assert_cells_match(a.union(&b), |position| a.contains(position) || b.contains(position));
        assert_cells_match(a.difference(&b), |position| a.contains(position) && !b.contains(position));
        assert_cells_match(a.intersection(&b), |position| a.contains(position) && b.contains(position));
        assert_cells_match(a.translate(offset, grid_bounds), |position| a.contains(position - offset));
        let inner = a.intersection(&CellSelection::from_rects([grid_bounds.inflate(-9, -9)]).unwrap()).unwrap_or(b);
        assert_cells_match(inner.translate(vec2(-3, 5), grid_bounds), |position| {
            inner.contains(position - vec2(-3, 5))
        });
        assert_cells_match(a.compute_border(grid_bounds), |position| {
            !a.contains(position)
                && iter_points(rect_from_corners(position, position).inflate(1, 1)).any(|neighbor| a.contains(neighbor))
        });
        let row = CellRect::new(point2(-1, a.bounds().min.y), point2(201, a.bounds().min.y + 1));
        assert!(
            a.find_gaps(row)
                .into_iter()
                .flat_map(iter_points)
                .eq(iter_points(row).filter(|&position| !a.contains(position)))
        );
    }
}

#[test]
fn flood_fill_matches_reference_traversal() {
    let mut rng = Rng::with_seed(1);
    for noise_count in [0, 2000, 11_000, 13_000, 15_000].repeat(5) {
        let (grid, start) = (random_grid(&mut rng, noise_count), random_cell(&mut rng));
        let bounds =
            if rng.bool() { grid.bounds() } else { random_rect(&mut rng).union(&rect_from_corners(start, start)) };
        let (mut visited, mut stack) = (BTreeSet::new(), vec![start]);
        while let Some(position) = stack.pop() {
            if bounds.contains(position)
                && grid.get(position) == grid.get(start)
                && visited.insert((position.y, position.x))
            {
                stack.extend([vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1)].map(|offset| position + offset));
            }
        }
        assert_cells_match(flood_fill(&grid, start, bounds), |position| visited.contains(&(position.y, position.x)));
    }
}

#[test]
fn inks_paint_only_selected_cells() {
    let (mut rng, to_cell) = (Rng::with_seed(2), Cell::from_number);
    for _ in 0..8 {
        let (original, cells, origin) =
            (random_grid(&mut rng, 3000), random_selection(&mut rng), random_cell(&mut rng));
        let assert_painted = |ink: Ink, expected_at: &dyn Fn(CellPoint) -> Option<Cell>| {
            let mut grid = original.clone();
            ink.paint_cells(&mut grid, &cells, origin);
            assert!(
                iter_points(grid.bounds())
                    .all(|position| grid.get(position) == expected_at(position).unwrap_or(original.get(position)))
            );
        };
        assert_painted(Ink::Solid(Cell::EMPTY), &|position| cells.contains(position).then_some(Cell::EMPTY));
        let pattern = [Some(5), None, Some(6), Some(7), Some(8), None].map(|value| value.map(to_cell));
        assert_painted(Ink::Pattern(size2(3, 2), pattern.into()), &|position| {
            let offset = position - origin;
            pattern[(offset.y.rem_euclid(2) * 3 + offset.x.rem_euclid(3)) as usize].filter(|_| cells.contains(position))
        });
        assert_painted(Ink::Terrain(to_cell(9), vec![to_cell(2)]), &|position| {
            let is_adjacent = || {
                iter_points(rect_from_corners(position, position).inflate(1, 1))
                    .any(|neighbor| cells.contains(neighbor))
            };
            (cells.contains(position) || original.get(position) == to_cell(2) && is_adjacent()).then_some(to_cell(9))
        });
        let count_cells = |cell| {
            cells.iter_runs().flat_map(iter_points).filter(|&position| original.get(position) == to_cell(cell)).count()
        };
        assert_eq!(cells.count_by_class(&original, 2, |_, cell| cell.index()), [count_cells(1), count_cells(2)]);
        assert_eq!(cells.is_empty_in(&original), count_cells(1) + count_cells(2) == 0);
    }
}
