//! Map import, map export and game packing.

use std::path::Path;
use std::sync::Arc;

use super::sync::FileSync;
use crate::edit::commands::action::{Action, ExportKind, ExportRequest, Prompt};
use crate::edit::commands::outcome::{ActionResult, Interruption};
use crate::edit::documents::close::require_all_saved;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::{ExportOutput, ImportOutput};
use crate::edit::notifications::problem::SharedMessage;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::recovery::prompts::RecoveryPrompt;
use crate::edit::settings::Settings;
use crate::error::EditorError;
use crate::export::{
    DocumentFormat, ExportWarning, OverwritePolicy, RuntimeExecutable, convert_document, convert_maps, export_flat,
    export_image, plan_output_paths, write_pack,
};
use crate::format::{self, Disk, Error, ErrorKind, FileKind, Source};
use crate::model::{AssetPath, Document, Project};
use crate::render::cpu;

/// Starts the jobs that import, export and pack. It changes no document.
pub struct Converter<'a> {
    pub store: &'a DocumentStore,
    pub files: &'a mut FileSync,
    pub jobs: &'a mut EditorJobs,
    pub settings: &'a Settings,
}

impl Converter<'_> {
    /// Spawns a job that calls `write` to create `output_path`. If an output file exists, the user is asked, and `retry`
    /// runs on confirmation.
    fn spawn_export_job(
        &mut self,
        output_path: AssetPath,
        retry: Option<Action>,
        last_export: Option<(AssetPath, ExportRequest)>,
        write: impl FnOnce(&AssetPath) -> Result<Vec<ExportWarning>, Error> + Send + 'static,
    ) {
        self.jobs.spawn_job(JobKind::Write, &output_path.clone(), move || {
            Ok(match write(&output_path) {
                Ok(warnings) => JobOutput::Exported(ExportOutput { output_path, warnings, last_export }),
                Err(error) => JobOutput::WriteFailed { error, retry },
            })
        });
    }

    /// Returns the overwrite policy for a job. Earlier confirmations are cleared unless `is_retry` is `true`.
    fn create_overwrite_policy(&mut self, is_retry: bool) -> OverwritePolicy {
        self.files.confirmed_overwrites.retain(|_| is_retry);
        let confirmed_files = self.files.confirmed_overwrites.clone();
        OverwritePolicy::Confirm { confirmed_files, history: self.settings.local_history() }
    }

    /// Exports the map at `from`, including unsaved edits. `overwrite` is `true` when retrying after a confirmed prompt.
    pub fn export_map(&mut self, from: AssetPath, request: ExportRequest, overwrite: bool) {
        let (policy, assets) = (self.create_overwrite_policy(overwrite), self.store.assets().clone());
        let retry = Action::Export { request: request.clone(), overwrite: true };
        let last_export = (from.clone(), request.clone());
        let ExportRequest { kind, output_path, image_options } = request;
        self.spawn_export_job(output_path, Some(retry), Some(last_export), move |to| match kind {
            ExportKind::Flat => Ok(export_flat(&assets, &from, to, policy)?.warnings),
            ExportKind::Tiled => Ok(convert_document(&assets, &from, to, policy)?.warnings),
            ExportKind::Image => {
                export_image(&assets, &from, to, &image_options, policy, &|draw_list| Ok(cpu::render(draw_list)))
                    .map(|()| Vec::new())
            }
        });
    }

    /// Exports the just-saved `map` in the flat format, if the project sets `export_on_save`.
    pub fn export_on_save(&mut self, map: &AssetPath) {
        let assets = self.store.assets();
        let export_directory = self.files.project(assets).and_then(|project| project.export_on_save.as_ref());
        let Some((directory, root)) = export_directory.zip(self.files.project_root()) else { return };
        let Some(relative_directory) = map.directory().strip_prefix(&*root).ok().filter(|_| assets.map(map).is_some())
        else {
            return;
        };
        // An untrusted project must not control the output location, either by a path or by a symbolic link.
        let to = Disk::locate(directory.join(relative_directory).join(format!("{}.ron", map.stem())));
        let is_visible = |relative_path: &Path| {
            !relative_path.iter().any(|component| component.as_encoded_bytes().starts_with(b"."))
        };
        let is_inside = |directory: &Path| to.directory().strip_prefix(directory).is_ok_and(is_visible);
        if !is_inside(&root) && !self.settings.trusted_exports.iter().any(|trusted| is_inside(trusted)) {
            let prompt =
                RecoveryPrompt::UntrustedExport { directory: AssetPath::new(to.directory()), map: map.clone() };
            return self.jobs.push_output(JobOutput::DeferredPrompt(prompt));
        }
        let (assets, map) = (assets.clone(), map.clone());
        let policy = OverwritePolicy::Confirm { confirmed_files: Vec::new(), history: self.settings.local_history() };
        self.spawn_export_job(to, None, None, move |to| {
            let output_prefix = format!("{}.", map.stem().to_lowercase());
            let is_output_symlink =
                |file: &AssetPath| file.name().to_lowercase().starts_with(&output_prefix) && file.is_symlink();
            match Disk.list(to.directory()).into_iter().flatten().find(is_output_symlink) {
                Some(link) => Err(Error::new(&link, EditorError::OutputIsSymlink)),
                None if FileKind::from_path(to) != Some(FileKind::Map) => {
                    Err(Error::new(to, EditorError::ReservedOutputName))
                }
                None => Ok(export_flat(&assets, &map, to, policy)?.warnings),
            }
        });
    }

    /// Packs the project to `output_path`. Packing reads from disk, so it first prompts for unsaved changes. If
    /// `was_saved` is `true`, the only change is the start map that [`ensure_start_map`] set, which needs no prompt.
    pub fn pack_project(
        &mut self,
        output_path: AssetPath,
        standalone: bool,
        overwrite: bool,
        was_saved: bool,
    ) -> ActionResult {
        let project = self.files.project_file().ok_or(StatusMessage::NoProject)?.clone();
        let create_action = |overwrite| Action::Pack { output_path: output_path.clone(), standalone, overwrite };
        let paths = self.store.unsaved_paths();
        if was_saved && !paths.is_empty() {
            self.jobs.push_output(JobOutput::FollowUp(Action::Save {
                paths,
                next_action: Some(Box::new(create_action(false))),
            }));
            return Ok(());
        }
        require_all_saved(self.store, || create_action(false))?;
        let (policy, retry) = (self.create_overwrite_policy(overwrite), create_action(true));
        self.spawn_export_job(output_path, Some(retry), None, move |to| {
            let runtime = standalone.then(RuntimeExecutable::from_current_exe).transpose()?;
            let report = write_pack(&project, to, runtime.as_ref(), policy)?;
            let external_files = report.external_files.into_iter().map(|path| ExportWarning::ExternalFile { path });
            Ok(report.warnings.into_iter().chain(external_files).collect())
        });
        Ok(())
    }

    pub fn import_maps(&mut self, source: AssetPath, output_directory: AssetPath, overwrite: bool) {
        let retry =
            Action::Import { source: source.clone(), output_directory: output_directory.clone(), overwrite: true };
        let policy = self.create_overwrite_policy(overwrite);
        self.jobs.spawn_job(JobKind::Write, &output_directory.clone(), move || {
            Ok(match convert_source(&source, &output_directory, policy) {
                Ok(output) => JobOutput::Imported(output),
                Err(error) => JobOutput::WriteFailed { error, retry: Some(retry) },
            })
        });
    }
}

/// Converts the map file or directory `source` to RON files in `output_directory`.
fn convert_source(
    source: &AssetPath,
    output_directory: &AssetPath,
    policy: OverwritePolicy,
) -> Result<ImportOutput, Error> {
    let mut loaded = if source.is_dir() {
        format::load_all(&Disk, &format::find_map_files(source)?)
    } else {
        format::load(&Disk, source)?
    };
    let moves = plan_output_paths(output_directory, &loaded.maps, DocumentFormat::Ron);
    format::SavePlan::remove_repaired_errors(&loaded.assets, &moves, &mut loaded.errors);
    let moves = plan_output_paths(output_directory, &loaded.list_valid_maps(), DocumentFormat::Ron);
    let first_map = moves.first().map(|(_, path)| path.clone());
    let mut output = ImportOutput {
        first_map,
        errors: loaded.errors,
        import_warnings: loaded.warnings.into_iter().map(SharedMessage::new).collect(),
        warnings: Vec::new(),
    };
    if moves.is_empty() {
        output.errors.push(Error::new(source, EditorError::NoConvertibleMap));
    } else {
        let report = convert_maps(&loaded.assets, &moves, output_directory, policy)?;
        output.warnings = report.warnings;
    }
    Ok(output)
}

/// Sets the project's start map if it has none: the first map with a player, or else the most recently active map.
pub fn ensure_start_map(workspace: &mut Workspace<'_>, files: &FileSync) {
    let assets = workspace.assets();
    let Some((file, project)) =
        files.project_file().zip(files.project(assets).filter(|project| project.start.is_none()))
    else {
        return;
    };
    let maps = files.list_files(&workspace.documents.store, FileKind::Map);
    let has_player = |path: &&AssetPath| assets.map(path).is_some_and(|map| map.player().is_some());
    let start = maps.iter().copied().find(has_player).or(workspace.tabs.last_map.as_ref()).or(maps.first().copied());
    let project = Document::Project(Arc::new(Project { start: start.cloned(), ..project.clone() }));
    workspace.commit_separate_step("step.project", vec![(file.clone(), project)]);
}

pub fn report_export(files: &mut FileSync, notifications: &mut Notifications, output: ExportOutput) {
    notifications.show_status(StatusMessage::Exported { name: output.output_path.name() });
    notifications.report_warnings(output.warnings);
    files.last_exports.extend(output.last_export);
}

/// Reports the errors and warnings of `output`, and returns the first imported map.
pub fn report_import(notifications: &mut Notifications, output: ImportOutput) -> Option<AssetPath> {
    notifications.report_errors(output.errors);
    notifications.report_import_warnings(output.import_warnings);
    notifications.report_warnings(output.warnings);
    output.first_map
}

/// Asks whether to replace the file that `error` names, if that is the cause and the job has a `retry`.
pub fn explain_write_error(files: &mut FileSync, error: Error, retry: Option<Action>) -> Interruption {
    match (&*error.kind, retry) {
        (ErrorKind::AlreadyExists, Some(retry)) => {
            files.confirmed_overwrites.push((error.file.clone(), Disk.fingerprint(&error.file)));
            Prompt::ConfirmOverwrite { path: error.file, changed_externally: false, next_action: Box::new(retry) }
                .into()
        }
        (ErrorKind::AlreadyExists, None) => Error::new(&error.file, EditorError::UnrelatedOutput).into(),
        _ => error.into(),
    }
}
