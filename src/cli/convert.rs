//! The `mapchip convert` subcommand.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{CommandResult, OverwriteArgs, report_export_warnings, report_import_warnings, select_map};
use super::error::CommandError;
use crate::error::ExportError;
use crate::export::{DocumentFormat, convert_maps, plan_output_paths};
use crate::format::{self, Disk, Error, Loaded, SavePlan};
use crate::model::AssetPath;

#[derive(clap::Args)]
pub struct Args {
    /// A map, tileset, world or LDtk project in any supported format, or a directory of maps
    input: PathBuf,
    /// The output file, whose extension selects the format, or a directory for multiple maps
    output: PathBuf,
    /// The format of maps written to a directory
    #[arg(long, value_enum, default_value = "ron")]
    to: OutputFormat,
    /// Convert only this map of an LDtk project or a Tiled world
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputFormat {
    Ron,
    Tmx,
    Tmj,
}

pub fn run_command(args: &Args) -> CommandResult {
    let (input, output) = (Disk::locate(&args.input), Disk::locate(&args.output));
    let mut loaded = report_import_warnings(match input.is_dir() {
        true => format::load_all(&Disk, &format::find_map_files(&input)?),
        false => format::load(&Disk, &input)?,
    });
    if let Ok((_, path_pairs)) = plan_conversion_paths(args, &input, &output, loaded.maps.clone()) {
        SavePlan::remove_repaired_errors(&loaded.assets, &path_pairs, &mut loaded.errors);
    }
    let (maps, Loaded { assets, errors, .. }) = (loaded.list_valid_maps(), loaded);
    // For a directory input, an error skips only the maps that it affects.
    if input.is_dir() {
        for error in &errors {
            eprintln!("mapchip: {error}");
        }
    } else if !errors.is_empty() {
        return errors.into_iter().next().map_or(Ok(()), |error| Err(error.into()));
    }
    let (directory, path_pairs) = plan_conversion_paths(args, &input, &output, maps)?;
    report_export_warnings(
        &convert_maps(&assets, &path_pairs, directory, args.overwrite.to_overwrite_policy())?.warnings,
    );
    for (from, to) in path_pairs.iter().filter(|_| path_pairs.len() > 1) {
        // Ignore a closed stdout: the maps are already written.
        let _ = writeln!(std::io::stdout(), "{} -> {to}", from.name());
    }
    match errors.len() {
        0 => Ok(()),
        error_count => Err(CommandError::PartialConversion { converted_count: path_pairs.len(), error_count }.into()),
    }
}

/// Returns the output directory for tilesets, and the input and output path of each of `maps`.
fn plan_conversion_paths<'a>(
    args: &Args,
    input: &AssetPath,
    output: &'a AssetPath,
    mut maps: Vec<AssetPath>,
) -> CommandResult<(&'a Path, Vec<(AssetPath, AssetPath)>)> {
    if args.level.is_some() {
        maps = vec![select_map(input, &maps, args.level.as_deref())?];
    }
    let is_directory_output = output.is_dir()
        || output.extension().is_none()
        || input.is_dir() && DocumentFormat::from_path(output).is_none();
    Ok(match (&maps[..], is_directory_output) {
        ([], _) if is_directory_output || input.is_dir() => {
            return Err(Error::new(input, ExportError::NoConvertibleMaps).into());
        }
        ([], _) => (output.directory(), vec![(input.clone(), output.clone())]),
        (_, true) => (&**output, plan_output_paths(output, &maps, args.output_format())),
        (_, false) => (output.directory(), plan_sibling_paths(output, &maps)),
    })
}

impl Args {
    fn output_format(&self) -> DocumentFormat {
        match self.to {
            OutputFormat::Ron => DocumentFormat::Ron,
            OutputFormat::Tmx => DocumentFormat::Tmx,
            OutputFormat::Tmj => DocumentFormat::Tmj,
        }
    }
}

/// Assigns `output` to the first map, unless another already has that path. The others keep their names in the same
/// directory.
fn plan_sibling_paths(output: &AssetPath, maps: &[AssetPath]) -> Vec<(AssetPath, AssetPath)> {
    let mut path_pairs =
        plan_output_paths(output.directory(), maps, DocumentFormat::from_path(output).unwrap_or(DocumentFormat::Ron));
    if !path_pairs.iter().any(|(_, to)| to == output)
        && let Some((_, first_output)) = path_pairs.first_mut()
    {
        *first_output = output.clone();
    }
    path_pairs
}
