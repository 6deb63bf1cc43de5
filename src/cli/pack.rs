//! The `mapchip pack` subcommand.

use std::path::PathBuf;

use super::common::{CommandResult, OverwriteArgs, report_export_warnings};
use super::error::CommandError;
use crate::export::{RuntimeExecutable, write_pack};
use crate::format::{Disk, FileKind, Pack};
use crate::model::AssetPath;

#[derive(clap::Args)]
pub struct Args {
    /// A project directory, or its project.ron
    project: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write a standalone game executable instead of a data file
    #[arg(long)]
    standalone: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run_command(args: &Args) -> CommandResult {
    let (project, output) = (Disk::locate(&args.project), Disk::locate(&args.output));
    let project = if project.is_dir() { AssetPath::new(project.join(Pack::PROJECT_FILE)) } else { project };
    if FileKind::from_path(&project) != Some(FileKind::Project) {
        return Err(CommandError::NotAProject { path: project }.into());
    }
    if FileKind::from_path(&output).is_some() {
        return Err(CommandError::InvalidPackName { path: output }.into());
    }
    let executable = args.standalone.then(RuntimeExecutable::from_current_exe).transpose()?;
    let report = write_pack(&project, &output, executable.as_ref(), args.overwrite.to_overwrite_policy())?;
    for path in &report.external_files {
        eprintln!("from outside the project: {path}");
    }
    report_export_warnings(&report.warnings);
    eprintln!("{output}: {} files", report.file_count);
    Ok(())
}
