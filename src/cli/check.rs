//! The `mapchip check` subcommand.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::common::CommandResult;
use crate::check::{Diagnostic, check};
use crate::format::{Disk, FileKind, Pack, find_map_files, load_project};
use crate::model::{AssetPath, Assets, ObjectTypes, Stamps};

#[derive(clap::Args)]
pub struct Args {
    /// Project directories, or individual maps, tilesets and character files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print the diagnostics as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug)]
struct CheckSummary {
    error_count: usize,
    warning_count: usize,
    file_count: usize,
}

impl fmt::Display for CheckSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = format_count(self.error_count, "error");
        let warnings = format_count(self.warning_count, "warning");
        write!(formatter, "{errors}, {warnings} in {}", format_count(self.file_count, "file"))
    }
}

#[derive(Debug, thiserror::Error)]
enum CheckCommandError {
    #[error("{path}: contains no maps")]
    NoMaps { path: AssetPath },
    #[error("{0}")]
    Failed(CheckSummary),
}

pub fn run_command(args: &Args) -> CommandResult {
    let (mut diagnostics, mut file_count) = (Vec::new(), 0);
    for (file, files) in group_files_by_project(&args.paths)? {
        let project = file.as_ref().map(|file| load_project(&Disk, file)).transpose();
        let project = project.unwrap_or_else(|error| {
            diagnostics.push(Diagnostic::from(error));
            None
        });
        diagnostics.extend(check(&Disk, &Assets::default(), file.as_ref().zip(project.as_ref()), &files));
        file_count += files.len();
    }
    let error_count = diagnostics.iter().filter(|diagnostic| diagnostic.is_error).count();
    let (warning_count, mut output) = (diagnostics.len() - error_count, std::io::stdout().lock());
    let summary = CheckSummary { error_count, warning_count, file_count };
    if args.json {
        let diagnostics: Vec<_> = diagnostics.iter().map(diagnostic_to_json).collect();
        writeln!(output, "{:#}", json!({"errors": error_count, "warnings": warning_count, "findings": diagnostics}))?;
    } else {
        for diagnostic in &diagnostics {
            let cell = diagnostic.cell.map_or_default(|position| format!(" ({}, {})", position.x, position.y));
            writeln!(
                output,
                "{}{cell}: {}: {diagnostic}",
                format_relative_path(&diagnostic.file),
                get_severity_name(diagnostic)
            )?;
        }
    }
    match error_count {
        0 if args.json => Ok(()),
        0 => Ok(writeln!(output, "{summary}")?),
        _ => Err(CheckCommandError::Failed(summary).into()),
    }
}

/// Expands `paths` to files, grouped by the `project.ron` in their nearest ancestor directory.
fn group_files_by_project(
    paths: &[PathBuf],
) -> Result<BTreeMap<Option<AssetPath>, Vec<AssetPath>>, Box<dyn std::error::Error>> {
    let mut projects = BTreeMap::<_, Vec<_>>::new();
    for path in paths.iter().map(Disk::locate) {
        let is_project = FileKind::from_path(&path) == Some(FileKind::Project) && path.is_file();
        let directory = if is_project { Some(path.directory()) } else { path.is_dir().then_some(&*path) };
        let files = directory.map_or_else(|| Ok(vec![path.clone()]), find_map_files)?;
        if files.is_empty() && !is_project {
            return Err(CheckCommandError::NoMaps { path: path.clone() }.into());
        }
        for file in files.into_iter().chain(is_project.then(|| path.clone())) {
            let mut ancestor_projects =
                file.ancestors().skip(1).map(|directory| AssetPath::new(directory.join(Pack::PROJECT_FILE)));
            let project = ancestor_projects.find(|project| project.is_file());
            let files = projects.entry(project.clone()).or_default();
            if let Some(project) = project.filter(|candidate| {
                directory.is_some_and(|directory| candidate.starts_with(directory)) && !files.contains(candidate)
            }) {
                files.extend(
                    [ObjectTypes::FILE_NAME, Stamps::FILE_NAME]
                        .map(|name| project.resolve(name))
                        .into_iter()
                        .filter(|candidate| candidate.is_file()),
                );
                files.insert(0, project);
            }
            files.push(file);
        }
    }
    for files in projects.values_mut() {
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.clone()));
    }
    Ok(projects)
}

fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn get_severity_name(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error { "error" } else { "warning" }
}

/// Formats `file` relative to the current directory if it is inside it, and unchanged otherwise.
fn format_relative_path(file: &Path) -> String {
    file.strip_prefix(Disk::locate(".")).unwrap_or(file).display().to_string()
}

fn diagnostic_to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let fix = diagnostic
        .fix
        .as_ref()
        .map(|fix| json!({"tileset": format_relative_path(&fix.tileset), "tile": fix.tile, "foot": fix.foot}));
    let (subject, detail) = diagnostic.kind.format_report_fields();
    json!({
        "kind": diagnostic.kind.key(),
        "severity": get_severity_name(diagnostic),
        "file": format_relative_path(&diagnostic.file),
        "cell": diagnostic.cell,
        "name": subject,
        "other": detail,
        "suggestion": diagnostic.suggestion,
        "message": diagnostic.to_string(),
        "fix": fix,
    })
}
