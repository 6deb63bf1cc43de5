//! The `mapchip inspect` subcommand.

use std::fmt::{self, Display, Formatter};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::CommandResult;
use crate::bitmap::{Coverage, decode, index_zero};
use crate::format::{Disk, Error, Source};
use crate::geometry::PixelRect;
use crate::inspect::{ColorKeyEffects, GridGuess, ImageClass, Inspection, Outline, Swatch};

/// The maximum length of a list in the JSON report. The full count is reported next to each list.
const MAX_JSON_LIST_LENGTH: usize = 256;
/// The maximum length of a list in the text report.
const MAX_TEXT_LIST_LENGTH: usize = 6;
const COVERAGE_NAMES: [(Coverage, &str); 4] = [
    (Coverage::Empty, "empty"),
    (Coverage::Opaque, "opaque"),
    (Coverage::Masked, "masked"),
    (Coverage::Blended, "blended"),
];

#[derive(clap::Args)]
pub struct Args {
    /// A PNG, BMP, GIF, JPEG, TIFF, WebP or Aseprite file
    image: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run_command(args: &Args) -> CommandResult {
    let path = Disk::locate(&args.image);
    let bytes = Disk.bytes(&path)?;
    let inspection = Inspection::of(&decode(&bytes).map_err(|error| Error::new(&path, error))?, index_zero(&bytes));
    let report = if args.json { format!("{}\n", to_json(&inspection)) } else { TextReport(&inspection).to_string() };
    match std::io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn to_json(inspection: &Inspection) -> Value {
    fn to_json_list<T>(items: &[T], format_item: impl Fn(&T) -> Value) -> Value {
        items.iter().take(MAX_JSON_LIST_LENGTH).map(format_item).collect()
    }
    let rect = |area: &PixelRect| json!([area.min.x, area.min.y, area.width(), area.height()]);
    let swatch = |swatch: &Swatch| json!({"color": swatch.color, "count": swatch.count});
    let mut tiles = json!({});
    for (coverage, name) in COVERAGE_NAMES {
        tiles[name] =
            inspection.tiles.iter().filter(|tile| tile.coverage == coverage).map(|tile| json!(tile.id)).collect();
    }
    tiles["duplicates"] =
        inspection.tiles.iter().filter_map(|tile| Some(json!({"tile": tile.id, "of": tile.duplicate_of?}))).collect();
    json!({
        "size": inspection.size,
        "verdict": match inspection.image_class {
            ImageClass::Sheet => "sheet",
            ImageClass::Unclear => "unclear",
            ImageClass::Photograph => "photograph",
            ImageClass::Blank => "blank",
        },
        "grids": to_json_list(&inspection.grids, |GridGuess { grid, confidence }| json!({
            "cell": grid.cell,
            "spacing": grid.spacing,
            "margin": grid.margin,
            "pitch": grid.pitch(),
            "count": grid.count_cells(inspection.size),
            "confidence": (f64::from(*confidence) * 1000.0).round() / 1000.0,
        })),
        "color_key": inspection.color_key.as_ref().map(|key| key.color),
        "key_effects": inspection.color_key.as_ref().map(|key| json!({
            "pixels": key.pixel_count,
            "near_count": key.similar_colors.len(),
            "near": to_json_list(&key.similar_colors, swatch),
            "hole_count": key.holes.len(),
            "holes": to_json_list(&key.holes, rect),
        })),
        "scale": inspection.upscale.factor,
        "scale_phase": inspection.upscale.phase,
        "true_size": inspection.upscale.compute_original_size(inspection.size),
        "outline": inspection.outline.as_ref().map(|outline| json!({
            "color": outline.color,
            "colors": outline.colors,
            "thickness": outline.thickness,
            "size_with": outline.largest_sprite.outer.size(),
            "size_without": outline.largest_sprite.inner.size(),
            "gap_count": outline.gaps.len(),
            "gaps": to_json_list(&outline.gaps, |gap| json!(gap)),
            "figure_count": outline.sprites.len(),
            "figures": to_json_list(&outline.sprites, |figure| json!({"with": rect(&figure.outer), "without": rect(&figure.inner)})),
        })),
        "color_count": inspection.palette.swatches().len(),
        "palette": to_json_list(inspection.palette.swatches(), swatch),
        "tiles": tiles,
    })
}

struct TextReport<'a>(&'a Inspection);

impl Display for TextReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inspection = self.0;
        write_row(f, "Image", format_args!("{:?}", inspection.size))?;
        match inspection.image_class {
            ImageClass::Sheet => Ok(()),
            ImageClass::Unclear => write_row(f, "Warning", "low confidence: no grid stands out"),
            ImageClass::Photograph => {
                write_row(f, "Warning", "low confidence: this looks like a photograph, not a sheet")
            }
            ImageClass::Blank => write_row(f, "Warning", "low confidence: the image is blank"),
        }?;
        for (rank, GridGuess { grid, confidence }) in inspection.grids.iter().take(3).enumerate() {
            let (spacing, margin, count) = (grid.spacing, grid.margin, grid.count_cells(inspection.size));
            let (cell, pitch, percent) = (grid.cell, grid.pitch(), confidence * 100.0);
            let text =
                format!("cell {cell:?}, spacing {spacing:?}, margin {margin:?}: pitch {pitch:?}, {count:?} cells");
            write_row(f, if rank == 0 { "Grid" } else { "  or" }, format_args!("{text}, {percent:.0}% sure"))?;
        }
        match &inspection.color_key {
            Some(key) => write_color_key_rows(f, key),
            None => write_row(f, "Colour key", "none"),
        }?;
        let (factor, phase) = (inspection.upscale.factor, inspection.upscale.phase);
        match factor {
            1 => write_row(f, "Scale", "1x"),
            _ => write_row(
                f,
                "Scale",
                format_args!(
                    "{factor}x from {phase:?}; true size {:?}",
                    inspection.upscale.compute_original_size(inspection.size)
                ),
            ),
        }?;
        match &inspection.outline {
            Some(outline) => write_outline_rows(f, outline),
            None => write_row(f, "Outline", "none"),
        }?;
        write_row(f, "Colours", format_list(inspection.palette.swatches(), format_swatch))?;
        let counts = COVERAGE_NAMES.map(|(coverage, name)| {
            format!("{} {name}", inspection.tiles.iter().filter(|tile| tile.coverage == coverage).count())
        });
        write_row(f, "Tiles", counts.join(", "))?;
        let duplicates: Vec<_> =
            inspection.tiles.iter().filter_map(|tile| Some((tile.id, tile.duplicate_of?))).collect();
        write_row(f, "  duplicates", format_list(&duplicates, |(tile, first)| format!("{tile:?} = {first:?}")))
    }
}

fn write_color_key_rows(f: &mut Formatter<'_>, key: &ColorKeyEffects) -> fmt::Result {
    write_row(f, "Colour key", format_swatch(&Swatch { color: key.color, count: key.pixel_count }))?;
    write_row(f, "  close to it", format_list(&key.similar_colors, format_swatch))?;
    write_row(f, "  holes", format_list(&key.holes, |hole| format!("{:?} at {:?}", hole.size(), hole.min)))
}

fn write_outline_rows(f: &mut Formatter<'_>, outline: &Outline) -> fmt::Result {
    let colors: Vec<_> = outline.colors.iter().map(ToString::to_string).collect();
    write_row(f, "Outline", format_args!("{}, {} px thick", colors.join(" and "), outline.thickness))?;
    let (count, outer_size, inner_size) =
        (outline.sprites.len(), outline.largest_sprite.outer.size(), outline.largest_sprite.inner.size());
    write_row(
        f,
        "  figures",
        format_args!("{count}; the largest is {outer_size:?} with it and {inner_size:?} without"),
    )?;
    write_row(f, "  gaps", format_list(&outline.gaps, |gap| format!("{gap:?}")))
}

fn write_row(f: &mut Formatter<'_>, label: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "{label:<15}{text}")
}

fn format_swatch(swatch: &Swatch) -> String {
    format!("{} ({} px)", swatch.color, swatch.count)
}

fn format_list<T>(items: &[T], format_item: impl Fn(&T) -> String) -> String {
    let text = items.iter().take(MAX_TEXT_LIST_LENGTH).map(format_item).collect::<Vec<_>>().join(", ");
    match items.len() {
        0 => "none".into(),
        1..=MAX_TEXT_LIST_LENGTH => text,
        count => format!("{text} and {} more", count - MAX_TEXT_LIST_LENGTH),
    }
}
