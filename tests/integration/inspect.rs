//! Tests image inspection and image decoding on the images of the village fixture.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use euclid::{point2, rect, size2, vec2};
use image::ImageFormat;
use mapchip::bitmap::{Bitmap, Color, Coverage, decode, index_zero};
use mapchip::geometry::{CellRect, PixelPoint, PixelRect};
use mapchip::inspect::{ColorKeyEffects, ImageClass, Inspection, ObjectCategory, Outline, Palette, Upscale, suggest};
use mapchip::internal::{apply_color_key, compute_tile_stats, find_sprite_bounds, iter_points};
use mapchip::model::{Grid, TileId};

use crate::support::files::get_fixture_path;
use crate::support::images::read_image;

const BLACK: Color = Color::rgb(0, 0, 0);
const OUTLINE_COLOR: Color = Color::rgb(20, 20, 20);
const RED: Color = Color::rgb(255, 0, 0);
const VILLAGE_GRID: Grid = Grid { cell: size2(16, 16), spacing: vec2(2, 1), margin: vec2(1, 1) };
const HERO_GRID: Grid = Grid { cell: size2(18, 18), spacing: vec2(2, 0), margin: vec2(0, 0) };

fn get_image_path(name: &str) -> String {
    get_fixture_path(&format!("village/assets/art/{name}.png")).to_str().unwrap().to_owned()
}

fn load_village_image(name: &str) -> Bitmap {
    read_image(get_image_path(name))
}

fn scale_bitmap(bitmap: &Bitmap, factor: i32) -> Bitmap {
    Bitmap::from_fn(bitmap.size() * factor, |position| bitmap.get(position / factor).unwrap())
}

fn with_pixel(bitmap: &Bitmap, target: PixelPoint, color: Color) -> Bitmap {
    Bitmap::from_fn(bitmap.size(), |position| if position == target { color } else { bitmap.get(position).unwrap() })
}

/// Returns the opaque ground tiles of the village sheet, with no spacing or margin.
fn create_ground_sheet() -> Bitmap {
    let village = load_village_image("village");
    Bitmap::from_fn(size2(128, 64), |position| {
        let cell = VILLAGE_GRID.cell_rect(point2(position.x / 16, 5 + position.y / 16));
        village.get(cell.min + vec2(position.x % 16, position.y % 16)).unwrap()
    })
}

mod analysis {
    use super::*;

    #[test]
    fn irregular_sheet_is_detected_at_all_scales() {
        for scale in 1..=4 {
            let inspection = Inspection::of(&scale_bitmap(&load_village_image("hero"), scale), None);
            assert_eq!((inspection.image_class, inspection.upscale.factor), (ImageClass::Sheet, scale));
            assert_eq!(
                inspection.grids[0].grid,
                Grid { cell: HERO_GRID.cell * scale, spacing: HERO_GRID.spacing * scale, ..HERO_GRID }
            );
            let (key, outline) = (inspection.color_key.unwrap(), inspection.outline.unwrap());
            assert_eq!((key.color, key.similar_colors[0].color), (BLACK, OUTLINE_COLOR));
            assert_eq!((outline.colors, outline.thickness, outline.sprites.len()), (vec![OUTLINE_COLOR], scale, 12));
            assert_eq!(outline.largest_sprite.outer.size(), size2(18, 18) * scale);
            assert_eq!(outline.largest_sprite.inner.size(), size2(16, 16) * scale);
            assert_eq!(outline.gaps, []);
        }
    }

    #[test]
    fn outline_gap_is_located() {
        let hero = load_village_image("hero");
        let gap_position = iter_points(hero.bounds())
            .find(|&position| position.y > 20 && hero.get(position) == Some(OUTLINE_COLOR))
            .unwrap();
        assert_eq!(
            Outline::from_bitmap(&with_pixel(&hero, gap_position, RED), &HERO_GRID, Some(BLACK)).unwrap().gaps,
            [gap_position]
        );
    }

    #[test]
    fn sheet_without_outline_has_frame_bounds() {
        let (boy, grid) = (load_village_image("boy"), Grid::from_cell_size(size2(16, 16)));
        assert_eq!(Outline::from_bitmap(&boy, &grid, None), None);
        let figure_bounds = find_sprite_bounds(&boy, &grid, None, &[], 0);
        assert_eq!(figure_bounds.len(), 12);
        assert!(figure_bounds.iter().all(|figure| figure.outer == figure.inner && figure.outer.height() <= 16));
    }

    #[test]
    fn color_key_reports_holes_and_near_colors() {
        let near_key_color = Color::rgb(1, 1, 1);
        let hero =
            with_pixel(&with_pixel(&load_village_image("hero"), point2(8, 9), BLACK), point2(28, 9), near_key_color);
        let key = Inspection::of(&hero, None).color_key.unwrap();
        assert!(key.holes.contains(&rect(8, 9, 1, 1).to_box2d()), "{:?}", key.holes);
        assert_eq!((key.similar_colors[0].color, key.similar_colors[0].count), (near_key_color, 1));
    }

    #[test]
    fn color_key_transparency_matches_compositor() {
        let near_key_color = Color::rgb(1, 0, 0);
        let pixels = vec![
            BLACK,
            BLACK.with_alpha(240),
            BLACK.with_alpha(1),
            near_key_color,
            near_key_color.with_alpha(128),
            OUTLINE_COLOR,
        ];
        let (sheet, grid) = (Bitmap::from_pixels(size2(6, 1), pixels).unwrap(), Grid::from_cell_size(size2(1, 1)));
        let expected_transparent = [true, true, true, false, false, false];
        for key in [BLACK, BLACK.with_alpha(240)] {
            assert_eq!(
                sheet.map(|color| apply_color_key(color, Some(key)).alpha() == 0).pixels(),
                expected_transparent
            );
            let tiles = compute_tile_stats(&sheet, &grid, Some(key));
            assert_eq!(
                tiles.iter().map(|tile| tile.coverage == Coverage::Empty).collect::<Vec<_>>(),
                expected_transparent
            );
            assert_eq!(find_sprite_bounds(&sheet, &grid, Some(key), &[], 0).len(), 3);
            let effects = ColorKeyEffects::from_bitmap(&sheet, &Palette::from_bitmap(&sheet), &grid, key);
            assert_eq!((effects.pixel_count, effects.similar_colors.len()), (3, 2));
        }
    }

    #[test]
    fn magenta_placeholder_tiles_are_not_color_key() {
        let (village, magenta) = (load_village_image("village"), Color::rgb(255, 0, 255));
        let marked =
            Bitmap::from_fn(
                village.size(),
                |position| if position.y < 18 { magenta } else { village.get(position).unwrap() },
            );
        assert_eq!(Inspection::of(&marked, None).color_key, None);
    }

    #[test]
    fn palette_counts_are_exact_for_small_and_large_palettes() {
        let mut rng = fastrand::Rng::with_seed(3);
        for level_count in [4, 24] {
            let mut random_channel = || rng.u8(..level_count);
            let noise = Bitmap::from_fn(size2(200, 200), |_| {
                Color::rgba(random_channel(), random_channel(), random_channel(), random_channel() % 3)
            });
            let mut counts = BTreeMap::new();
            for color in noise.pixels().iter() {
                *counts.entry(color.keyed(None)).or_insert(0) += 1;
            }
            let palette = Palette::from_bitmap(&noise);
            assert!(palette.swatches().is_sorted_by(|a, b| a.count >= b.count));
            assert_eq!(palette.swatches().len(), counts.len());
            assert!(palette.swatches().iter().all(|swatch| counts[&swatch.color] == swatch.count));
        }
    }

    #[test]
    fn tiled_sheet_has_same_outline_as_source() {
        let hero = load_village_image("hero");
        let tiled =
            Bitmap::from_fn(hero.size() * 12, |position| hero.get(point2(position.x % 60, position.y % 72)).unwrap());
        let gap_position = iter_points(tiled.bounds())
            .find(|&position| position.y > 740 && tiled.get(position) == Some(OUTLINE_COLOR))
            .unwrap();
        let outline = Outline::from_bitmap(&with_pixel(&tiled, gap_position, RED), &HERO_GRID, Some(BLACK)).unwrap();
        assert_eq!((outline.colors, outline.thickness, outline.gaps), (vec![OUTLINE_COLOR], 1, vec![gap_position]));
        assert_eq!(outline.sprites.len(), 12 * 12 * 12);
    }

    #[test]
    fn dominant_water_color_is_not_color_key() {
        assert_eq!(Inspection::of(&create_ground_sheet(), None).color_key, None);
    }

    #[test]
    fn cropped_screenshot_downscales_to_original() {
        let (ground, crop_offset) = (create_ground_sheet(), vec2(1, 2));
        let upscaled = scale_bitmap(&ground, 3);
        let cropped =
            Bitmap::from_fn(upscaled.size() - size2(3, 2), |position| upscaled.get(position + crop_offset).unwrap());
        let screenshot = with_pixel(&cropped, point2(50, 52), RED);
        let enlargement = Upscale::from_bitmap(&screenshot);
        assert_eq!(enlargement, Upscale { factor: 3, phase: vec2(2, 1) });
        assert!(enlargement.downscale_bitmap(&screenshot) == ground);
        assert_eq!(Upscale::from_bitmap(&ground), Upscale::NONE);
    }

    #[test]
    fn tile_coverage_uses_given_color_key() {
        let (translucent, transparent) = (RED.with_alpha(100), RED.with_alpha(0));
        let pixels = vec![BLACK, transparent, RED, RED, RED, BLACK, RED, translucent, RED, transparent, BLACK, BLACK];
        let sheet = Bitmap::from_pixels(size2(12, 1), pixels).unwrap();
        let tiles = compute_tile_stats(&sheet, &Grid::from_cell_size(size2(2, 1)), Some(BLACK));
        let actual: Vec<_> = tiles.iter().map(|tile| (tile.coverage, tile.duplicate_of)).collect();
        let duplicate_id = Some(TileId::new(2, 0));
        use Coverage::{Blended, Empty, Masked, Opaque};
        assert_eq!(
            actual,
            [(Empty, None), (Opaque, None), (Masked, None), (Blended, None), (Masked, duplicate_id), (Empty, None)]
        );
    }

    #[test]
    fn village_trees_signs_and_houses_are_suggested() {
        let suggestions = suggest(&load_village_image("village"), &VILLAGE_GRID, None);
        let find_suggestion = |x, y, width, height| {
            let cells: CellRect = rect(x, y, width, height).to_box2d();
            suggestions.iter().find(|suggestion| suggestion.cells == cells).map(|suggestion| suggestion.category)
        };
        assert_eq!(
            [find_suggestion(0, 9, 3, 3), find_suggestion(9, 9, 2, 3), find_suggestion(15, 9, 1, 2)],
            [Some(ObjectCategory::Tree); 3]
        );
        assert_eq!(
            [find_suggestion(0, 15, 7, 5), find_suggestion(7, 15, 4, 5), find_suggestion(11, 16, 5, 4)],
            [Some(ObjectCategory::House); 3]
        );
        assert_eq!(find_suggestion(5, 12, 1, 1), Some(ObjectCategory::Sign));
        assert_eq!(suggest(&create_ground_sheet(), &Grid::from_cell_size(size2(16, 16)), None), []);
    }

    #[test]
    fn photograph_and_blank_image_have_low_confidence() {
        let mut rng = fastrand::Rng::with_seed(1);
        let photograph = Bitmap::from_fn(size2(320, 240), |position| {
            let wave =
                |x: f32, y: f32| (120.0 + 100.0 * (position.x as f32 / x).sin() * (position.y as f32 / y).cos()) as u8;
            Color::rgb(wave(47.0, 31.0) + rng.u8(..9), wave(83.0, 59.0) + rng.u8(..9), wave(29.0, 97.0))
        });
        for (bitmap, expected_kind) in
            [(photograph, ImageClass::Photograph), (Bitmap::from_pixel(size2(64, 64), RED), ImageClass::Blank)]
        {
            let inspection = Inspection::of(&bitmap, None);
            assert_eq!((inspection.image_class, inspection.color_key), (expected_kind, None));
            assert!(inspection.grids[0].confidence < 0.2);
        }
    }

    #[test]
    fn results_are_in_bounds_for_random_images_and_grids() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..1500 {
            let colors = [Color::CLEAR, BLACK, OUTLINE_COLOR, RED, Color::rgb(255, 0, 255), RED.with_alpha(3)];
            let (first, scale) = (rng.usize(0..5), rng.i32(1..6));
            let last = rng.usize(first..6);
            let size = size2(rng.i32(0..12), rng.i32(0..12));
            let bitmap = scale_bitmap(&Bitmap::from_fn(size, |_| colors[rng.usize(first..=last)]), scale);
            let inspection = Inspection::of(&bitmap, None);
            assert_eq!(inspection.grids.is_empty(), size.is_empty());
            assert!(inspection.grids.iter().all(|candidate| (0.0..=1.0).contains(&candidate.confidence)));
            assert!(inspection.grids.iter().all(|candidate| !candidate.grid.count_cells(bitmap.size()).is_empty()));

            let mut random_dimension = || rng.choice([-1, 0, 1, 1, 2, 3, 5, 8, 32768, i32::MAX]).unwrap();
            let grid = Grid {
                cell: size2(random_dimension(), random_dimension()),
                spacing: vec2(random_dimension(), 0),
                margin: vec2(0, random_dimension()),
            };
            let is_inside = |area: PixelRect| bitmap.bounds().contains_box(&area);
            assert!(
                compute_tile_stats(&bitmap, &grid, None)
                    .iter()
                    .all(|tile| is_inside(grid.cell_rect(tile.id.to_cell())))
            );
            assert!(
                suggest(&bitmap, &grid, None).iter().all(|suggestion| is_inside(grid.cell_rect(suggestion.cells.min)))
            );
            assert!(
                find_sprite_bounds(&bitmap, &grid, Some(BLACK), &[OUTLINE_COLOR], random_dimension())
                    .iter()
                    .all(|figure| is_inside(figure.outer))
            );
        }
    }
}

mod formats {
    use super::*;

    fn encode_bitmap(bitmap: &Bitmap, format: ImageFormat) -> Vec<u8> {
        let rgb = bitmap.pixels().iter().flat_map(|color| [color.r, color.g, color.b]).collect();
        let (width, height) = bitmap.size().to_u32().to_tuple();
        let mut bytes = Cursor::new(Vec::new());
        image::RgbImage::from_raw(width, height, rgb).unwrap().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn formats_decode_identically_and_reject_truncation() {
        let hero = load_village_image("hero");
        for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::Tiff, ImageFormat::WebP] {
            let bytes = encode_bitmap(&hero, format);
            assert!(decode(&bytes).unwrap() == hero, "{format:?}");
            assert!(decode(&bytes[..bytes.len() / 2]).is_err(), "{format:?}");
        }
        let lossy = decode(&encode_bitmap(&hero, ImageFormat::Jpeg)).unwrap();
        let error: usize = lossy.pixels().iter().zip(hero.pixels()).map(|(a, b)| usize::from(a.g.abs_diff(b.g))).sum();
        assert!(lossy.size() == hero.size() && error < 12 * hero.pixels().len(), "{error}");
    }

    #[test]
    fn jpeg_blocks_are_not_detected_as_tiles() {
        let lossy = decode(&encode_bitmap(&create_ground_sheet(), ImageFormat::Jpeg)).unwrap();
        assert_eq!(Inspection::of(&lossy, None).grids[0].grid, Grid::from_cell_size(size2(16, 16)));
    }

    #[test]
    fn png_decodes_all_color_types_and_bit_depths() {
        use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
        let depths: [(_, &[u8]); 5] = [
            (Grayscale, &[1, 2, 4, 8, 16]),
            (Indexed, &[1, 2, 4, 8]),
            (GrayscaleAlpha, &[8, 16]),
            (Rgb, &[8, 16]),
            (Rgba, &[8, 16]),
        ];
        for (kind, bits) in depths.into_iter().flat_map(|(kind, depths)| depths.iter().map(move |&bits| (kind, bits))) {
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, 8, 1);
            encoder.set_color(kind);
            encoder.set_depth(png::BitDepth::from_u8(bits).unwrap());
            if kind == Indexed {
                encoder.set_palette([vec![255, 0, 0], vec![255; 3 * ((1 << bits) - 1)]].concat());
            }
            encoder.write_header().unwrap().write_image_data(&vec![255; usize::from(bits) * kind.samples()]).unwrap();
            assert_eq!(decode(&bytes).unwrap().pixels(), [Color::WHITE; 8], "{kind:?} {bits}");
            assert_eq!(index_zero(&bytes), (kind == Indexed).then_some(RED));
        }
    }

    #[test]
    fn index_zero_is_read_from_bmp_and_gif() {
        let (mut bmp, mut gif) = (Vec::new(), Vec::new());
        let mut encoder = image::codecs::bmp::BmpEncoder::new(&mut bmp);
        encoder.encode_with_palette(&[1], 1, 1, image::ExtendedColorType::L8, Some(&[[255, 0, 0], [0; 3]])).unwrap();
        let frame = gif::Frame::from_palette_pixels(1, 1, [1], [255, 0, 0, 0, 0, 0], None);
        gif::Encoder::new(&mut gif, 1, 1, &[0; 6]).unwrap().write_frame(&frame).unwrap();
        assert_eq!([index_zero(&bmp), index_zero(&gif)], [Some(RED); 2]);
    }

    #[test]
    fn indexed_tiff_decodes_with_palette() {
        use tiff::tags::Tag;
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
        let mut image = encoder.new_image::<tiff::encoder::colortype::Gray8>(2, 1).unwrap();
        let mut planes = [0_u16; 768];
        planes[0] = u16::MAX;
        image.encoder().write_tag(Tag::PhotometricInterpretation, 3_u16).unwrap();
        image.encoder().write_tag(Tag::ColorMap, &planes[..]).unwrap();
        image.write_data(&[1, 0]).unwrap();
        assert_eq!(decode(bytes.get_ref()).unwrap().pixels(), [BLACK, RED]);
        assert_eq!(index_zero(bytes.get_ref()), Some(RED));
    }

    #[test]
    fn index_zero_provides_ambiguous_chipset_color_key() {
        let (village, key_color) = (load_village_image("village"), Color::rgb(60, 110, 70));
        let chipset = Bitmap::from_fn(size2(480, 256), |position| {
            let row = if position.x < 288 { 5 + position.y / 16 % 4 } else { 15 + position.y / 16 % 5 };
            let color = village
                .get(
                    VILLAGE_GRID.cell_rect(point2(position.x / 16 % 12, row)).min
                        + vec2(position.x % 16, position.y % 16),
                )
                .unwrap();
            if color.a == 255 { color } else { key_color }
        });
        assert_eq!(Inspection::of(&chipset, None).color_key, None);
        assert_eq!(Inspection::of(&chipset, Some(key_color)).color_key.unwrap().color, key_color);
    }

    fn encode_u16s(values: &[u16]) -> Vec<u8> {
        values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    fn encode_chunk(kind: u16, body: &[&[u8]]) -> Vec<u8> {
        let body = body.concat();
        [encode_u16s(&[body.len() as u16 + 6, 0, kind]), body].concat()
    }

    fn compress_zlib(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    /// Creates a file with two 2x1 frames: a flipped tile that the second frame links to, a half-opaque pixel and a
    /// hidden group.
    fn create_aseprite_file() -> Vec<u8> {
        let encode_layer =
            |flags, kind, level| encode_chunk(0x2004, &[&encode_u16s(&[flags, kind, level, 0, 0, 0, 255, 0, 0, 0, 0])]);
        let encode_cel = |layer, x, opacity, kind, body: &[&[u8]]| {
            encode_chunk(
                0x2005,
                &[&encode_u16s(&[layer, x, 0]), &[opacity], &encode_u16s(&[kind]), &[0; 7], &body.concat()],
            )
        };
        let encode_frame = |chunks: &[Vec<u8>]| {
            encode_chunk(0xf1fa, &[&encode_u16s(&[chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()])
        };
        let encode_pixel_cel =
            |layer, opacity| encode_cel(layer, 1, opacity, 2, &[&encode_u16s(&[1, 1]), &compress_zlib(&[255; 4])]);
        let tiles = compress_zlib(bytemuck::cast_slice(&[Color::CLEAR, Color::CLEAR, BLACK, RED]));
        let masks = encode_u16s(&[1, 1, 32, 0xffff, 0x1fff, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
        let first = encode_frame(&[
            encode_chunk(
                0x2023,
                &[&encode_u16s(&[0, 0, 2, 0, 2, 0, 2, 1, 1]), &[0; 16], &encode_u16s(&[tiles.len() as u16, 0]), &tiles],
            ),
            encode_layer(1, 2, 0),
            encode_layer(1, 0, 0),
            encode_layer(0, 1, 0),
            encode_layer(1, 0, 1),
            encode_cel(0, 0, 255, 3, &[&masks, &compress_zlib(&encode_u16s(&[1, 0x8000]))]),
            encode_pixel_cel(3, 255),
        ]);
        let second = encode_frame(&[encode_cel(0, 0, 255, 1, &[&encode_u16s(&[0])]), encode_pixel_cel(1, 128)]);
        encode_chunk(0xa5e0, &[&encode_u16s(&[2, 2, 1, 32, 1]), &[0; 112], &first, &second])
    }

    #[test]
    fn aseprite_frames_flatten_to_horizontal_strip() {
        assert_eq!(decode(&create_aseprite_file()).unwrap().pixels(), [RED, BLACK, RED, Color::rgb(128, 128, 128)]);
    }

    #[test]
    fn corrupt_aseprite_file_fails_or_has_declared_size() {
        let valid_bytes = create_aseprite_file();
        assert!((0..valid_bytes.len()).all(|length| decode(&valid_bytes[..length]).is_err()));
        for (offset, value) in (12..valid_bytes.len()).flat_map(|offset| [0, 1, 4, 255].map(|value| (offset, value))) {
            let mut bytes = valid_bytes.clone();
            bytes[offset] = value;
            assert!(decode(&bytes).ok().is_none_or(|sheet| sheet.size() == size2(4, 1)));
        }
    }
}

mod command {
    use std::process::Output;

    use serde_json::{Value, json};

    use super::get_image_path;
    use crate::support::program::run_mapchip;

    fn run_inspect(arguments: &[&str]) -> Output {
        run_mapchip(&[&["inspect"], arguments].concat())
    }

    #[test]
    fn json_report_has_documented_keys() {
        let report: Value = serde_json::from_slice(&run_inspect(&[&get_image_path("hero"), "--json"]).stdout).unwrap();
        let (grid, outline) = (&report["grids"][0], &report["outline"]);
        assert_eq!(json!([grid["cell"], grid["spacing"], grid["margin"]]), json!([[18, 18], [2, 0], [0, 0]]));
        assert!(grid["confidence"].as_f64().unwrap() > 0.5);
        assert_eq!(json!([report["color_key"], report["scale"]]), json!(["#000000", 1]));
        assert_eq!(
            json!([outline["color"], outline["size_with"], outline["size_without"]]),
            json!(["#141414", [18, 18], [16, 16]])
        );
    }

    #[test]
    fn text_report_shows_sizes_and_low_confidence() {
        let get_report = |name| String::from_utf8(run_inspect(&[&get_image_path(name)]).stdout).unwrap();
        let hero = get_report("hero");
        assert!(hero.contains("pitch 20x18") && hero.contains("18x18 with it and 16x16 without"), "{hero}");
        assert!(get_report("clouds").contains("low confidence") && !hero.contains("low confidence"));
    }

    #[test]
    fn corrupt_image_error_includes_file_name() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("broken.png");
        std::fs::write(&path, &std::fs::read(get_image_path("hero")).unwrap()[..200]).unwrap();
        let output = run_inspect(&[path.to_str().unwrap()]);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("broken.png: not a readable image"));
    }
}
