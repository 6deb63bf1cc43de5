//! The `mapchip export` subcommand.

use std::path::PathBuf;

use super::common::{CommandResult, MapArgs, OverwriteArgs};
use crate::export::export_flat;
use crate::format::{Disk, load};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    map: MapArgs,
    /// The output file, RON or JSON; images are written to the same directory
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run_command(args: &Args) -> CommandResult {
    let (path, assets) = args.map.load_map(load)?;
    export_flat(&assets, &path, &Disk::locate(&args.output), args.overwrite.to_overwrite_policy())?;
    Ok(())
}
