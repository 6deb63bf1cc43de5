//! Regression tests for sheets whose grids are difficult to detect, generated from the sample project's images.

use euclid::{size2, vec2};
use fastrand::Rng;
use mapchip::bitmap::{Bitmap, Color};
use mapchip::geometry::PixelOffset;
use mapchip::inspect::{Inspection, Palette};
use mapchip::internal::training::{Signal, measure_axes, score_layouts};
use mapchip::model::Grid;

use crate::cell_block::CellBlock;
use crate::corpus::load_sample_sheets;
use crate::synthesis::{SheetLayout, render_sheet};

const GREEN: Color = Color::rgb(0, 200, 0);

/// Returns four random blocks of the sample sheet `name`, each with its seeded random number generator.
fn sample_blocks(name: &str) -> impl Iterator<Item = (CellBlock, Rng)> {
    let sheet = load_sample_sheets().unwrap().into_iter().find(|sheet| sheet.name == name).unwrap();
    let sample_block = move |mut rng: Rng| Some((CellBlock::sample_from_sheet(&sheet, false, &mut rng)?, rng));
    (0..).map(Rng::with_seed).filter_map(sample_block).take(4)
}

fn generate_gap(rng: &mut Rng) -> PixelOffset {
    vec2(rng.i32(1..=4), rng.i32(1..=4))
}

fn create_layout(
    cells: &CellBlock,
    spacing: PixelOffset,
    margin: PixelOffset,
    extrusion: i32,
    remainder: PixelOffset,
) -> SheetLayout {
    SheetLayout { grid: Grid { cell: cells.cell_bounds().size(), spacing, margin }, extrusion, remainder }
}

#[track_caller]
fn assert_detected_grid(bitmap: &Bitmap, expected: Grid) {
    assert_eq!(Inspection::of(bitmap, None).grids[0].grid, expected);
}

#[test]
fn grid_lines_delimit_padded_sprites_with_unused_canvas() {
    for (mut cells, mut rng) in sample_blocks("farmer.png") {
        cells.crop_or_pad(cells.cell_bounds().inflate(3, 1));
        let layout = create_layout(&cells, generate_gap(&mut rng), generate_gap(&mut rng), 0, vec2(1, 1));
        let with_grid_lines = render_sheet(&cells, &layout, None, Some(GREEN));
        let padded = Bitmap::from_fn(with_grid_lines.size() + size2(11, 9), |position| {
            with_grid_lines.get(position).unwrap_or(Color::CLEAR)
        });
        assert_detected_grid(&padded, layout.grid);
    }
}

#[test]
fn grid_lines_are_detected_when_partly_covered() {
    for (mut cells, mut rng) in sample_blocks("elder.png") {
        cells.crop_or_pad(cells.cell_bounds().inflate(5, 2));
        let layout = create_layout(&cells, vec2(1, 1), vec2(1, 1), 0, vec2(1, 1));
        let with_grid_lines = render_sheet(&cells, &layout, None, Some(GREEN));
        let mut credit_color = || Color::rgb(rng.u8(..), 90, 160);
        let with_credit = Bitmap::from_fn(with_grid_lines.size() + size2(19, 0), |position| {
            with_grid_lines.get(position).unwrap_or_else(&mut credit_color)
        });
        assert_detected_grid(&with_credit, layout.grid);
    }
}

#[test]
fn grid_lines_are_detected_on_nearly_transparent_background() {
    for (mut cells, mut rng) in sample_blocks("boy.png") {
        cells.crop_or_pad(cells.cell_bounds().inflate(2, 2));
        let layout = create_layout(&cells, generate_gap(&mut rng), generate_gap(&mut rng), 0, vec2(19, 19));
        let with_grid_lines = render_sheet(&cells, &layout, None, Some(Color::rgb(100, 100, 100)));
        assert_detected_grid(&with_grid_lines.map(|color| color.with_alpha(color.a.max(1))), layout.grid);
    }
}

#[test]
fn extrusion_is_detected_from_sparse_sprite_edges() {
    for (mut cells, mut rng) in ["cat.png", "child.png", "innkeeper.png"].into_iter().flat_map(sample_blocks) {
        cells.crop_or_pad(cells.compute_content_bounds());
        let (margin, extrusion) = (generate_gap(&mut rng), vec2(2, 2));
        let layout =
            create_layout(&cells, generate_gap(&mut rng) + extrusion * 2, margin + extrusion, 2, margin + extrusion);
        assert_detected_grid(&render_sheet(&cells, &layout, None, None), layout.grid);
    }
}

#[test]
fn extrusion_is_detected_in_upscaled_sheets() {
    for (mut cells, mut rng) in ["farmer.png", "village.png"].into_iter().flat_map(sample_blocks).step_by(2) {
        cells.crop_or_pad(cells.compute_content_bounds());
        cells.upscale_cells(4);
        let margin = (generate_gap(&mut rng) + vec2(2, 2)) * 4;
        let layout = create_layout(&cells, (generate_gap(&mut rng) + vec2(4, 4)) * 4, margin, 8, margin);
        assert_detected_grid(&render_sheet(&cells, &layout, None, None), layout.grid);
    }
}

#[test]
fn extrusion_is_excluded_from_cells_when_pitch_is_common_size() {
    for (mut cells, _) in sample_blocks("village.png") {
        cells.crop_or_pad(cells.cell_bounds().inflate(-2, -2));
        let layout = create_layout(&cells, vec2(4, 4), vec2(2, 2), 2, vec2(2, 2));
        assert_detected_grid(&render_sheet(&cells, &layout, None, None), layout.grid);
    }
}

#[test]
fn pitch_is_detected_for_widely_spaced_sprites() {
    for (mut cells, mut rng) in ["boy.png", "elder.png", "hero.png"].into_iter().flat_map(sample_blocks) {
        cells.crop_or_pad(cells.compute_content_bounds());
        let layout = create_layout(&cells, generate_gap(&mut rng) + vec2(3, 3), generate_gap(&mut rng), 0, vec2(0, 0));
        assert_eq!(
            Inspection::of(&render_sheet(&cells, &layout, None, None), None).grids[0].grid.pitch(),
            layout.grid.pitch()
        );
    }
}

#[test]
fn layout_count_is_bounded_for_flat_color() {
    let bands = Bitmap::from_fn(size2(512, 512), |position| Color::rgb((position.y / 4) as u8, 0, 0));
    let [horizontal, _] = measure_axes(&bands, &Palette::from_bitmap(&bands), None);
    assert!(score_layouts(&horizontal, Signal::WEIGHTS).count() < 50_000);
}

#[test]
fn long_pitch_is_detected_in_highly_upscaled_sheet() {
    let (mut cells, _) = sample_blocks("hero.png").next().unwrap();
    cells.crop_or_pad(cells.cell_bounds().inflate(0, 8));
    cells.upscale_cells(12);
    let layout = create_layout(&cells, vec2(5, 3), vec2(2, 1), 0, vec2(2, 1));
    assert_detected_grid(&render_sheet(&cells, &layout, None, Some(GREEN)), layout.grid);
}
