//! The `Editor`: composes the parts of the editor's state, and dispatches actions, commands and job outputs to them.
//!
//! Each `match` here is exhaustive, and each arm lends a function only the parts that it uses.

use std::sync::Arc;
use std::time::Duration;

use super::commands::action::{Action, Prompt};
use super::commands::availability::CommandState;
use super::commands::command::Command;
use super::commands::outcome::{ActionOutcome, ActionResult, Interruption};
use super::documents::close;
use super::documents::tabs::MapSelection;
use super::documents::workspace::Workspace;
use super::files::external_changes::ChangeDetector;
use super::files::import_export::Converter;
use super::files::open::FileOpener;
use super::files::operations::{apply_rename_plan, delete_file, move_file, request_deletion, unload_deleted_file};
use super::files::relocation::{detection, rebase};
use super::files::save::completion::complete_save;
use super::files::save::request::DocumentSaver;
use super::files::{external_changes, import_export, load, missing_files, open};
use super::jobs::action_queue::{ActionQueue, can_bypass_queue, contains_document_snapshot};
use super::jobs::continuation::Continuation;
use super::jobs::job_queue::{Completion, JobKind, JobQueue, RepaintCallback};
use super::jobs::output::{EditorJobs, JobOutput, LoadOutput};
use super::jobs::payloads::ProjectScan;
use super::maps::layers::LayerKind;
use super::maps::operations::{apply_map_edit, commit_map_edit, crop_to_selection, pin_or_unpin_terrain};
use super::maps::{clipboard, doors, layers, navigation, tilesets, tool_commands, tool_input};
use super::notifications::problem::ProblemContext;
use super::notifications::state::Notifications;
use super::notifications::status::StatusMessage;
use super::playtest::PlaytestSource;
use super::project::{create, search, stamps};
use super::recovery::prompts::RecoveryAction;
use super::recovery::restore;
use super::recovery::state::Recovery;
use super::session::ProjectSession;
use super::settings::Settings;
use super::sheets::operations::{
    apply_sheet_edit, copy_image_into_project, replace_sheet_image, reshape_tiles, save_downscaled_image,
};
use super::tools::Tools;
use super::view_options::ViewOptions;
use crate::model::{AssetPath, Assets, Document, Map};

/// The editor state. The UI reads these fields, and changes them only through [`Editor::dispatch_action`].
pub struct Editor {
    pub session: ProjectSession,
    pub tools: Tools,
    pub jobs: EditorJobs,
    pub notifications: Notifications,
    pub view_options: ViewOptions,
    pub settings: Settings,
    pub should_exit: bool,
    action_queue: ActionQueue,
}

/// Borrows the [`Workspace`] of an editor. Unlike a method, this leaves the editor's other fields available.
macro_rules! borrow_workspace {
    ($editor:expr) => {
        Workspace {
            documents: &mut $editor.session.documents,
            tabs: &mut $editor.session.tabs,
            tools: &mut $editor.tools,
            view_options: &mut $editor.view_options,
        }
    };
}
#[cfg(test)]
pub(super) use borrow_workspace;

impl Editor {
    pub fn new(settings: Settings, repaint_callback: RepaintCallback) -> Self {
        Self {
            session: ProjectSession::new(Recovery::new(&settings, repaint_callback.clone()), 0, &repaint_callback),
            tools: Tools::default(),
            jobs: JobQueue::new(repaint_callback),
            notifications: Notifications::default(),
            view_options: ViewOptions::default(),
            settings,
            should_exit: false,
            action_queue: ActionQueue::default(),
        }
    }

    pub fn assets(&self) -> &Assets {
        self.session.assets()
    }

    pub fn active_document(&self) -> Option<(&AssetPath, &Document)> {
        self.session.active_document()
    }

    pub fn active_map(&self) -> Option<(&Arc<Map>, &MapSelection)> {
        self.session.active_map()
    }

    /// Returns `true` if `command` is enabled.
    pub fn can_run(&self, command: Command) -> bool {
        self.borrow_command_state().check_command(command).is_ok()
    }

    /// Returns whether the toggle or tool `command` is active, or `None` if it is neither.
    pub fn get_toggle_state(&self, command: Command) -> Option<bool> {
        self.borrow_command_state().get_toggle_state(command)
    }

    /// Opens `paths`. If it is empty, opens the most recent project or, failing that, the sample.
    pub fn open_initial_paths(&mut self, paths: &[AssetPath]) {
        let last_path = self.settings.last.clone().filter(|last_path| paths.is_empty() && last_path.exists());
        if paths.is_empty() && last_path.is_none() {
            open::open_sample(&mut self.jobs, &self.settings);
        }
        for path in paths.iter().chain(&last_path) {
            self.borrow_opener().open_path(path);
        }
        restore::find_autosaves(&mut self.jobs, &self.settings, false);
        self.apply_immediate_outputs();
    }

    /// Executes `action`, or queues it until the running background edit completes.
    pub fn dispatch_action(&mut self, action: Action) -> ActionOutcome {
        let outcome = if !self.jobs.is_editing() || can_bypass_queue(&action) {
            self.execute_action(action, true)
        } else if contains_document_snapshot(&action) {
            self.notifications.report_result(Err(StatusMessage::EditInProgress.into()))
        } else {
            self.action_queue.push_action(action, self.session.tabs.active_tab_id());
            ActionOutcome::Queued
        };
        self.run_queued_actions();
        outcome
    }

    /// Applies the results of completed jobs and external file changes. Called once per frame.
    pub fn poll_background_work(&mut self) {
        let ProjectSession { documents, tabs, files, index, .. } = &mut self.session;
        let (jobs, notifications) = (&mut self.jobs, &mut self.notifications);
        ChangeDetector { store: &mut documents.store, tabs, files, jobs, notifications }.process_changes(index);
        while let Some(completion) = self.jobs.poll_completion(Duration::ZERO) {
            self.complete_job(completion);
        }
        self.session.recovery.update_autosaves(&self.session.documents.store, &mut self.notifications);
        external_changes::remove_resolved_conflicts(&self.session.documents.store, &mut self.notifications);
        if !self.tools.is_dragging() {
            self.notifications.open_deferred_prompt();
        }
        self.action_queue.free_unused_maps();
        self.session.update_derived_data(&self.view_options, self.tools.pointer.is_none() && !self.jobs.is_running());
    }

    /// Applies the result of a job, and then runs the actions that waited for it.
    pub(super) fn complete_job(&mut self, completion: Completion<JobOutput>) {
        self.apply_completion(completion);
        self.apply_immediate_outputs();
        self.run_queued_actions();
    }

    fn borrow_command_state(&self) -> CommandState<'_> {
        CommandState { session: &self.session, tools: &self.tools, view_options: &self.view_options }
    }

    fn borrow_opener(&mut self) -> FileOpener<'_> {
        let ProjectSession { documents, files, preview, .. } = &mut self.session;
        FileOpener { store: &documents.store, files, jobs: &mut self.jobs, scene: preview.scene.as_ref() }
    }

    fn borrow_converter(&mut self) -> Converter<'_> {
        let ProjectSession { documents, files, .. } = &mut self.session;
        Converter { store: &documents.store, files, jobs: &mut self.jobs, settings: &self.settings }
    }

    /// Waits for the running writes, as [`DocumentSaver`] requires, and borrows it.
    fn borrow_saver(&mut self) -> DocumentSaver<'_> {
        self.wait_for_writes();
        let ProjectSession { documents, tabs, files, .. } = &mut self.session;
        DocumentSaver { documents, tabs, files, jobs: &mut self.jobs, settings: &self.settings }
    }

    /// Blocks until all write jobs complete, so that the store knows which documents are saved.
    fn wait_for_writes(&mut self) {
        while let Some(completion) = self.jobs.wait_for_job(JobKind::Write) {
            self.apply_completion(completion);
        }
    }

    fn run_queued_actions(&mut self) {
        while !self.jobs.is_editing()
            && let Some((action, has_target)) =
                self.action_queue.pop_action(&self.tools, self.session.tabs.active_tab_id())
        {
            self.execute_action(action, has_target);
        }
        if self.active_map().is_none() {
            self.session.playtest.stop_game();
        }
        load::load_project_config(&mut self.session.documents.store, &mut self.session.files, &mut self.jobs);
        self.session.recovery.autosaver.send_snapshots(&self.session.documents.store);
        self.session.preview.refresh_scene(&borrow_workspace!(self));
    }

    /// Applies `action` and reports its result. It is rejected if `has_target` is `false`.
    fn execute_action(&mut self, action: Action, has_target: bool) -> ActionOutcome {
        let (first_job_id, is_passive) = (self.jobs.next_job_id(), action.is_passive());
        let is_command = matches!(action, Action::RunCommand(_));
        if !is_passive {
            self.notifications.status_message = None;
        }
        let result = if has_target { self.apply_action(action) } else { Err(StatusMessage::TargetMissing.into()) };
        let outcome = self.notifications.report_result(result);
        let later_outcome = self.apply_immediate_outputs();
        if is_command {
            // A command's undo group ends after its background edit, if it has one.
            self.action_queue.follow_up_actions.push_front(Action::EndUndoGroup);
        }
        match [outcome, later_outcome].into_iter().find(|outcome| *outcome != ActionOutcome::Applied) {
            Some(outcome) => outcome,
            None if self.jobs.has_job_since(first_job_id) => ActionOutcome::Started,
            None => ActionOutcome::Applied,
        }
    }

    /// Applies the outputs that need no waiting. Returns the last outcome other than `Applied`, if any.
    fn apply_immediate_outputs(&mut self) -> ActionOutcome {
        let mut last_outcome = ActionOutcome::Applied;
        while let Some(completion) = self.jobs.take_immediate() {
            let outcome = self.apply_completion(completion);
            if outcome != ActionOutcome::Applied {
                last_outcome = outcome;
            }
        }
        last_outcome
    }

    fn apply_completion(&mut self, Completion { kind, result }: Completion<JobOutput>) -> ActionOutcome {
        let is_background_edit = kind == Some(JobKind::Edit);
        if is_background_edit {
            self.action_queue.retain_active_maps(&borrow_workspace!(self));
        }
        let result = result.map_err(Interruption::from).and_then(|output| self.apply_job_output(output));
        if is_background_edit {
            self.action_queue.retain_active_maps(&borrow_workspace!(self));
        }
        self.notifications.report_result(result)
    }

    fn apply_action(&mut self, action: Action) -> ActionResult {
        let Self { jobs, notifications, settings, action_queue, .. } = self;
        let workspace = &mut borrow_workspace!(self);
        let ProjectSession { ref mut files, ref mut index, ref mut preview, .. } = self.session;
        let (store, active_path) = (&workspace.documents.store, workspace.tabs.active_path());
        if let Some(directory) = detection::find_blocking_directory(store, files, active_path, &action) {
            return Err(detection::create_relocation_prompt(store, files, directory, Some(action)).into());
        }
        match action {
            Action::RunCommand(command) => self.run_command(command)?,
            Action::Recovery(action) => self.apply_recovery_action(action)?,
            Action::Open(path) | Action::ShowTile(path, _) => {
                if path.exists() && workspace.tabs.find_index(&path).is_none() {
                    settings.add_recent_path(&path);
                    notifications.report_errors(settings.save().err());
                }
                self.borrow_opener().open_path(&path);
            }
            Action::Load(path) => load::load_document(store, jobs, &path, None),
            Action::CancelJob if jobs.is_editing() => {
                jobs.cancel_jobs(JobKind::Edit);
                // The queued actions assume that the edit was applied: a queued undo would revert the wrong step.
                action_queue.clear_actions();
                workspace.tools.cancel_gesture();
                notifications.show_status(StatusMessage::EditCancelled);
            }
            Action::CancelJob => jobs.cancel_jobs(JobKind::Read),
            Action::NewMap(path, template) => create::create_map(workspace, jobs, &path, &template)?,
            Action::NewProject(directory) => create::create_project(jobs, &directory),
            Action::NewSheet(image, kind) => self.borrow_opener().create_sheet(&image, Some(kind), None),
            Action::ToggleSheetKind(path) => create::toggle_sheet_kind(workspace, files, jobs, &path)?,
            Action::AddRemainingCharacters(path) => create::add_remaining_characters(workspace.documents, &path)?,
            Action::AddTileset(path) => self.borrow_opener().add_tileset(&path),
            Action::RemoveTileset(path) => tilesets::remove_tileset(workspace, &path)?,
            Action::AddImageLayer(image) => load::load_layer_image(files, jobs, image),
            Action::Save { paths, next_action } => self.borrow_saver().save_documents(paths, next_action)?,
            Action::SaveAs { from, to, overwrite, next_action } => {
                self.borrow_saver().save_document_as(&from, &to, overwrite, next_action)?
            }
            Action::Discard { paths, next_action } => {
                close::discard_changes(workspace, files, &paths);
                action_queue.follow_up_actions.push_back(*next_action);
            }
            Action::Import { source, output_directory, overwrite } => {
                self.borrow_converter().import_maps(source, output_directory, overwrite)
            }
            Action::Export { request, overwrite } => {
                let path = active_path.ok_or(StatusMessage::NoMap)?.clone();
                self.borrow_converter().export_map(path, request, overwrite);
            }
            Action::Pack { output_path, standalone, overwrite } => {
                let was_saved = store.unsaved_paths().is_empty();
                import_export::ensure_start_map(workspace, files);
                self.borrow_converter().pack_project(output_path, standalone, overwrite, was_saved)?;
            }
            Action::Close(path) => self.close_tab(&path)?,
            Action::Activate(path) => workspace.activate_document(&path)?,
            Action::Duplicate(path) => load::load_document(store, jobs, &path, Some(Continuation::Duplicate)),
            Action::MoveFile { from, to } => {
                self.wait_for_writes();
                let ProjectSession { documents, files, .. } = &self.session;
                move_file(&documents.store, files, &mut self.jobs, &self.settings, from, to)?;
            }
            Action::DeleteFile(path) => request_deletion(store, files, jobs, path),
            Action::ShowPrompt(prompt) => return Err(Interruption::NeedsInput(prompt)),
            Action::DismissPrompt => notifications.prompt = None,
            Action::RenameObject(new_id) => {
                let (path, object) =
                    active_path.zip(workspace.selected_object()).ok_or(StatusMessage::TargetMissing)?;
                let continuation = Continuation::RenameObject { old_id: object.id.clone(), new_id };
                load::load_referencing_maps(store, files, jobs, path, continuation);
            }
            Action::SaveStamp(name) => stamps::save_stamp(workspace, files, notifications, name)?,
            Action::SelectStamp(name) => {
                let brush = stamps::load_stamp(store, files, jobs, name)?;
                tool_commands::select_brush(workspace, notifications, brush);
            }
            Action::ShowUsages(path, layer) => {
                search::select_usages(store.assets(), jobs, index.search.as_ref(), path, layer)?
            }
            Action::ReplaceUsages => {
                let old_tile = index.search.as_ref().ok_or(StatusMessage::TargetMissing)?.tile_ref.clone();
                let new_tile = workspace.tools.first_brush_tile().ok_or(StatusMessage::NoBrush)?.clone();
                let tileset = old_tile.tileset.clone();
                load::load_referencing_maps(
                    store,
                    files,
                    jobs,
                    &tileset,
                    Continuation::ReplaceUsages { old_tile, new_tile },
                );
            }
            Action::CloseSearch => index.search = None,
            Action::ShowDiagnostic(diagnostic) => {
                let path = diagnostic.file.clone();
                load::load_document(store, jobs, &path, Some(Continuation::ShowDiagnostic(Box::new(diagnostic))));
            }
            Action::ApplyFix(fix) => {
                load::load_document(store, jobs, &fix.tileset.clone(), Some(Continuation::ApplyFix(fix)))
            }
            Action::SeekHistory(target_count) => workspace.seek_history(target_count)?,
            Action::SetScatterOptions(options) => workspace.tools.scatter_options = options,
            Action::ClearProblems => {
                (notifications.problems, workspace.view_options.show_problems) = (Vec::new(), false)
            }
            Action::UpdateSettings(new_settings) => {
                *settings = new_settings;
                settings.save()?;
            }
            Action::EditMap(edit) => apply_map_edit(workspace, jobs, edit)?,
            Action::ApplySheetEdit(path, edit) => apply_sheet_edit(workspace, path, edit)?,
            Action::ReplaceDocument { path, label, document } => {
                store.version(&path).ok_or(StatusMessage::TargetMissing)?;
                workspace.commit_documents(label, vec![(path, document)]);
            }
            Action::ReshapeTiles(path, operations) => {
                load::load_referencing_maps(store, files, jobs, &path, Continuation::ReshapeTiles(operations))
            }
            Action::SaveDownscaledImage => {
                save_downscaled_image(workspace.tabs, store.assets(), &preview.sheet_analyzer, jobs)?
            }
            Action::CopyImageIntoProject => copy_image_into_project(workspace.tabs, store.assets(), jobs)?,
            Action::EndUndoGroup => workspace.documents.history.end_undo_group(),
            Action::SelectLayer(layer) => navigation::select_layer(workspace, layer)?,
            Action::SelectEntity(entity) => navigation::select_entity(workspace, entity)?,
            Action::SelectTileset(path) => workspace.tools.tileset = Some(path),
            Action::SelectBrush(brush) => tool_commands::select_brush(workspace, notifications, brush),
            Action::SelectDataValue(value) => workspace.tools.data_value = value,
            Action::StartPlacement(placement) => tool_commands::start_placement(workspace, placement),
            Action::Pointer(event) => tool_input::handle_pointer(workspace, preview, jobs, notifications, event)?,
            Action::AdvancePlaytest(elapsed, controls) => {
                let source = PlaytestSource { workspace, files, scene: preview.scene.as_ref() };
                match self.session.playtest.advance_game(&source, notifications, elapsed, controls)? {
                    Some(entered_map) => action_queue.follow_up_actions.push_back(Action::Open(entered_map)),
                    None => self.session.playtest.stop_if_finished(workspace.tabs, jobs.is_running()),
                }
            }
        }
        Ok(())
    }

    fn run_command(&mut self, command: Command) -> ActionResult {
        use Command as C;
        self.borrow_command_state().check_command(command)?;
        let Self { jobs, notifications, settings, .. } = self;
        let workspace = &mut borrow_workspace!(self);
        let ProjectSession { ref mut files, ref mut preview, ref mut playtest, .. } = self.session;
        // End the drag first, so that it forms one undo step before the command changes or saves the map.
        if command != C::Deselect {
            let result = tool_input::finish_drag(workspace, preview, notifications);
            notifications.report_result(result);
        }
        workspace.documents.history.end_undo_group();
        let (store, active_path) = (&workspace.documents.store, workspace.tabs.active_path().cloned());
        let require_input = |prompt: Prompt| -> ActionResult { Err(prompt.into()) };
        match command {
            C::NewProject => require_input(Prompt::NewProject)?,
            C::NewMap => require_input(Prompt::NewMap)?,
            C::Open | C::NewTileset | C::NewCharacter | C::AddTileset | C::AddImageLayer => {
                require_input(Prompt::SelectFile(command))?
            }
            C::GoToFile => require_input(Prompt::QuickPick { lists_commands: false })?,
            C::CommandPalette => require_input(Prompt::QuickPick { lists_commands: true })?,
            C::Shortcuts => require_input(Prompt::Shortcuts)?,
            C::Import => require_input(Prompt::Import)?,
            C::ExportAs => require_input(Prompt::Export)?,
            C::Pack => require_input(Prompt::Pack)?,
            C::MakePlayable => require_input(Prompt::MakePlayable)?,
            C::Resize => require_input(Prompt::Resize)?,
            C::SaveAs => require_input(Prompt::SaveAs {
                from: active_path.ok_or(StatusMessage::NoDocument)?,
                next_action: None,
            })?,
            C::LocateMissingFile => require_input(missing_files::create_locate_prompt(store, files)?)?,
            C::OpenSample => {
                open::open_sample(jobs, settings);
                notifications.show_status(StatusMessage::SampleLocation { directory: settings.sample_home.clone() });
            }
            C::ProjectSettings | C::EditObjectTypes => {
                let paths = files.config_paths().ok_or(StatusMessage::NoProject)?;
                let path = if command == C::ProjectSettings { paths.project } else { paths.object_types };
                if !workspace.view_options.show_world && active_path.as_ref() == Some(&path) {
                    return Err(StatusMessage::AlreadyOpen { name: path.name() }.into());
                }
                self.borrow_opener().activate_path(&path, None);
            }
            C::Save => self.borrow_saver().save_active_document()?,
            C::SaveAll => self.borrow_saver().save_all_documents()?,
            C::LocalHistory => restore::list_local_history(jobs, settings, active_path, files.project_root())?,
            C::Recover => restore::find_autosaves(jobs, settings, true),
            C::Export => {
                let path = active_path.ok_or(StatusMessage::NoMap)?;
                let request = files.last_exports.get(&path).ok_or(Prompt::Export)?.clone();
                self.borrow_converter().export_map(path, request, false);
            }
            C::Close => self.close_tab(&active_path.ok_or(StatusMessage::NoDocument)?)?,
            C::Quit => {
                self.wait_for_writes();
                let result = close::require_all_saved(&self.session.documents.store, || Action::RunCommand(C::Quit));
                (self.should_exit, self.notifications.prompt) = (result.is_ok(), None);
                result?;
            }
            C::NextTab => {
                let path = workspace.tabs.next_tab().ok_or(StatusMessage::NoOtherTab)?.path.clone();
                workspace.activate_document(&path)?;
            }
            C::Undo | C::Redo => workspace.undo_or_redo(command == C::Undo)?,
            C::Copy => {
                clipboard::copy_selection(workspace, preview)?;
                notifications.show_status(StatusMessage::Copied);
            }
            C::Cut => {
                clipboard::copy_selection(workspace, preview)?;
                clipboard::delete_selection(workspace, preview, jobs)?;
            }
            C::Paste => clipboard::paste_clipboard(workspace, jobs, notifications)?,
            C::Delete => clipboard::delete_selection(workspace, preview, jobs)?,
            C::SelectAll => tool_commands::select_all_cells(workspace)?,
            C::Deselect => tool_commands::cancel_or_deselect(workspace, playtest),
            C::FlipHorizontal | C::FlipVertical => tool_commands::flip_brush(workspace, command == C::FlipHorizontal)?,
            C::RotateRight => tool_commands::rotate_selection_or_brush(workspace, jobs, 1)?,
            C::RotateLeft => tool_commands::rotate_selection_or_brush(workspace, jobs, 3)?,
            C::PinTerrain => pin_or_unpin_terrain(workspace, jobs)?,
            C::FindUsages => {
                let tile_ref = workspace.tools.first_brush_tile().ok_or(StatusMessage::NoBrush)?;
                load::load_referencing_maps(
                    store,
                    files,
                    jobs,
                    &tile_ref.tileset,
                    Continuation::FindUsages(tile_ref.clone()),
                );
            }
            C::StampTool
            | C::FillTool
            | C::RectangleTool
            | C::EllipseTool
            | C::ScatterTool
            | C::EraseTool
            | C::SelectTool
            | C::WandTool
            | C::SameTileTool
            | C::MoveTool
            | C::InspectDepth => tool_commands::activate_tool(workspace, command)?,
            C::TerrainTool => tool_commands::select_next_terrain(workspace, notifications)?,
            C::CharacterTool => tool_commands::select_next_character(workspace)?,
            C::LinkDoor => doors::start_door_link(workspace),
            C::FollowDoor => doors::follow_door(workspace, jobs)?,
            C::Crop => crop_to_selection(workspace, jobs)?,
            C::AddLayer => layers::add_empty_layer(workspace, jobs, LayerKind::Tiles)?,
            C::AddObjectLayer => layers::add_empty_layer(workspace, jobs, LayerKind::Objects)?,
            C::AddDataLayer => layers::add_empty_layer(workspace, jobs, LayerKind::Passage)?,
            C::RaiseLayer | C::LowerLayer => layers::shift_current_layer(workspace, jobs, command == C::RaiseLayer)?,
            C::RemoveLayer => layers::remove_current_layer(workspace, jobs)?,
            C::Play => playtest.toggle_game(workspace),
            C::ToggleWorldView => {
                workspace.view_options.show_world ^= true;
                playtest.stop_game();
            }
            C::ToggleRandomMode => {
                workspace.tools.cancel_gesture();
                workspace.tools.is_random ^= true;
            }
            C::ToggleAllLayers => workspace.tools.all_layers ^= true,
            C::ToggleGrid => workspace.view_options.show_grid ^= true,
            C::DimOtherLayers => workspace.view_options.dim_other_layers ^= true,
            C::ToggleAnimation => workspace.view_options.animation_paused ^= true,
            C::HidePanels => workspace.view_options.panels_hidden ^= true,
            C::ToggleMinimap => workspace.view_options.show_minimap ^= true,
            C::ToggleHistory => workspace.view_options.show_history ^= true,
            C::ToggleProblems => workspace.view_options.show_problems ^= true,
            C::ShowPassage => workspace.view_options.show_passage ^= true,
            C::ShowFootLines => workspace.view_options.show_foot_lines ^= true,
            C::ShowScreen => workspace.view_options.show_screen ^= true,
            // The UI owns the cameras, and has applied these.
            C::ZoomIn | C::ZoomOut | C::ZoomActual | C::ZoomFit => {}
        }
        Ok(())
    }

    fn apply_recovery_action(&mut self, action: RecoveryAction) -> ActionResult {
        let Self { jobs, notifications, settings, session: ProjectSession { documents, files, .. }, .. } = self;
        match action {
            RecoveryAction::Recover(orphans) => restore::load_autosaves(jobs, orphans)?,
            RecoveryAction::Archive(orphans) => restore::archive_autosaves(jobs, settings, orphans)?,
            RecoveryAction::Restore(version) => restore::load_version(jobs, version),
            RecoveryAction::Reload(path) => external_changes::reload_document(jobs, path, true),
            RecoveryAction::RescanFiles => external_changes::rescan_files(&documents.store, files, jobs),
            RecoveryAction::RelinkFile { missing, new_path } => {
                missing_files::locate_files(&documents.store, files, jobs, missing, new_path)?
            }
            RecoveryAction::TrustExportDirectory { directory, map } => {
                settings.trusted_exports.push(directory);
                notifications.report_errors(settings.save().err());
                self.borrow_converter().export_on_save(&map);
            }
            RecoveryAction::Relocate(relocation) => {
                self.wait_for_writes();
                let workspace = &mut borrow_workspace!(self);
                let ProjectSession { ref mut files, ref mut index, ref mut playtest, .. } = self.session;
                rebase::relocate_directory(workspace, files, &mut self.notifications, &mut self.settings, &relocation)?;
                index.search = None;
                index.invalidate_all();
                playtest.stop_game();
                rebase::resume_blocked_action(&workspace.documents.store, files, &mut self.jobs, &relocation);
            }
        }
        Ok(())
    }

    fn apply_job_output(&mut self, output: JobOutput) -> ActionResult {
        let Self { jobs, notifications, action_queue, .. } = self;
        let workspace = &mut borrow_workspace!(self);
        let ProjectSession { ref mut files, ref mut recovery, ref mut index, ref mut preview, .. } = self.session;
        let store = &mut workspace.documents.store;
        match output {
            JobOutput::FollowUp(action) => action_queue.follow_up_actions.push_back(action),
            JobOutput::Rejected(message) => return Err(message.into()),
            JobOutput::Errors(errors) => notifications.report_errors(errors),
            JobOutput::DeferredPrompt(prompt) => notifications.deferred_prompts.push_back(prompt),
            JobOutput::ProjectCreated { file, project } => create::open_created_project(store, jobs, &file, project),
            JobOutput::SampleInstalled(directory) => self.borrow_opener().open_path(&directory),
            JobOutput::ProjectScanned(scan) => self.switch_project(scan)?,
            JobOutput::DirectoryRescanned(directory) => files.update_file_list(directory),
            JobOutput::DocumentsLoaded(LoadOutput { path, loaded, should_activate, scene, continuation }) => {
                files.merge_loaded(store, notifications, loaded);
                if should_activate {
                    workspace.activate_document(&path)?;
                    preview.scene = scene.or(preview.scene.take());
                }
                if let Some(continuation) = continuation {
                    self.run_continuation(path, continuation)?;
                }
            }
            JobOutput::SheetDetected(sheet) => {
                if let (path, Some(continuation)) = create::add_sheet(workspace, files, sheet)? {
                    self.run_continuation(path, continuation)?;
                }
            }
            JobOutput::LayerImageLoaded(path, image) => {
                files.add_image(store, &path, Arc::new(image));
                layers::add_image_layer(workspace, jobs, path)?;
            }
            JobOutput::ContentsCompared { path, fingerprint, is_different } => {
                if is_different {
                    external_changes::mark_contents_changed(store, files, &path, fingerprint);
                }
            }
            JobOutput::ImagesReloaded(images) => {
                external_changes::update_images(store, files, index, notifications, images)
            }
            JobOutput::DocumentReloaded { path, loaded, discard_edits } => {
                if discard_edits || !store.is_edited(&path) {
                    external_changes::apply_reloaded_document(workspace, files, index, notifications, &path, loaded);
                }
                // The document may have been edited, or its file modified again, during the read.
                files.schedule_recheck(&workspace.documents.store, &path);
            }
            JobOutput::FilesLocated(located) => missing_files::relink_files(workspace, files, notifications, located),
            JobOutput::Saved(output) => {
                let path = output.path.clone();
                action_queue.follow_up_actions.extend(complete_save(workspace, files, notifications, output)?);
                self.borrow_converter().export_on_save(&path);
            }
            JobOutput::Exported(output) => import_export::report_export(files, notifications, output),
            JobOutput::Imported(output) => {
                files.rescan_directory(jobs);
                if let Some(first_map) = import_export::report_import(notifications, output) {
                    self.borrow_opener().open_document(&first_map, Some(Continuation::PromptMakePlayable));
                }
            }
            JobOutput::WriteFailed { error, retry } => {
                return Err(import_export::explain_write_error(
                    files,
                    error,
                    retry.filter(|_| notifications.prompt.is_none()),
                ));
            }
            JobOutput::FileDeleted(path) => unload_deleted_file(workspace, files, notifications, &path),
            JobOutput::FileMoved { plan, saved_versions } => {
                apply_rename_plan(workspace, files, notifications, &plan, saved_versions)
            }
            JobOutput::AutosavesLoaded(results) => {
                for path in recovery.apply_autosaves(workspace, files, notifications, results) {
                    self.borrow_opener().open_document(&path, Some(Continuation::ReportRestored));
                }
            }
            JobOutput::VersionLoaded { result: Ok(restored), .. } => {
                let path = restored.apply_as_edit(workspace, files, notifications, "safety.step_restore");
                self.borrow_opener().open_document(&path, Some(Continuation::ReportRestored));
            }
            JobOutput::VersionLoaded { result: Err(source), backup_path } => {
                notifications.report_error(ProblemContext::InHistoryVersion { source, backup_path })
            }
            JobOutput::SheetImageWritten(image) => replace_sheet_image(workspace, files, notifications, image)?,
            JobOutput::PointerHandled(tools, outcome) => {
                *workspace.tools = tools;
                tool_input::apply_tool_outcome(workspace, notifications, outcome)?;
            }
            JobOutput::MapEdited(edit) => commit_map_edit(workspace, notifications, edit)?,
            JobOutput::DocumentsEdited(label, documents) => {
                workspace.commit_separate_step_without_rules(label, documents)
            }
            JobOutput::UsagesFound(results) => index.search = Some(results),
            JobOutput::UsagesSelected(usages) => search::show_usages(workspace, preview, usages)?,
            JobOutput::UsagesReplaced { documents, usage_count, new_tile } => {
                search::commit_replacement(workspace, documents);
                notifications.show_status(StatusMessage::UsagesReplaced { count: usage_count });
                let (store, tileset) = (&workspace.documents.store, new_tile.tileset.clone());
                load::load_referencing_maps(store, files, jobs, &tileset, Continuation::FindUsages(new_tile));
            }
        }
        Ok(())
    }

    /// Runs `continuation` on the file at `path`, which was just loaded.
    fn run_continuation(&mut self, path: AssetPath, continuation: Continuation) -> ActionResult {
        let Self { jobs, notifications, .. } = self;
        let workspace = &mut borrow_workspace!(self);
        let ProjectSession { ref mut files, ref mut preview, .. } = self.session;
        match continuation {
            Continuation::ClearMissingFileError => files.clear_missing_file_error(notifications, &path),
            Continuation::Duplicate => create::duplicate_document(workspace, &path)?,
            Continuation::AddTilesetToMap => tilesets::add_tileset_to_last_map(workspace, &path)?,
            Continuation::PromptMakePlayable => return Err(Prompt::MakePlayable.into()),
            Continuation::ReportRestored => notifications.show_status(StatusMessage::Restored { name: path.name() }),
            Continuation::ShowDiagnostic(diagnostic) => {
                navigation::show_diagnostic(workspace, preview, &path, &diagnostic)?
            }
            Continuation::ApplyFix(fix) => {
                let document = fix.apply_to(workspace.assets()).ok_or(StatusMessage::TargetMissing)?;
                workspace.commit_separate_step("step.depth", vec![document]);
            }
            Continuation::SelectDoor { id } => doors::select_door(workspace, preview, &path, id)?,
            Continuation::DeleteIfUnreferenced => {
                self.wait_for_writes();
                let ProjectSession { documents, files, .. } = &self.session;
                delete_file(&documents.store, files, &mut self.jobs, &self.settings, path)?;
            }
            Continuation::FindUsages(tile_ref) => search::find_usages(workspace.assets(), jobs, tile_ref),
            Continuation::ReplaceUsages { old_tile, new_tile } => {
                search::replace_usages(workspace.assets(), jobs, old_tile, new_tile)
            }
            Continuation::RenameObject { old_id, new_id } => search::rename_object(workspace, &path, &old_id, new_id)?,
            Continuation::ReshapeTiles(operations) => reshape_tiles(workspace.assets(), jobs, path, operations),
        }
        Ok(())
    }

    /// Closes the tab of `path`, and frees what only it used.
    fn close_tab(&mut self, path: &AssetPath) -> ActionResult {
        self.wait_for_writes();
        let workspace = &mut borrow_workspace!(self);
        close::close_document(workspace, path)?;
        let is_project_unloaded = close::unload_unused_assets(workspace, self.session.files.directory.as_ref());
        self.session.generation += u64::from(is_project_unloaded);
        self.session.preview.scene.take_if(|_| is_project_unloaded || workspace.tabs.as_slice().is_empty());
        Ok(())
    }

    /// Makes the project of `scan` the current one. If the user opened another project, the session is replaced.
    fn switch_project(&mut self, scan: ProjectScan) -> ActionResult {
        if scan.is_irrelevant(&self.session.files) {
            return Ok(());
        }
        if scan.check_replacement(&self.session.documents.store, &self.session.files)? {
            let (recovery, generation) = (self.session.recovery.take_autosaver(), self.session.generation + 1);
            self.session = ProjectSession::new(recovery, generation, &self.jobs.repaint_callback());
            (self.tools, self.view_options.show_world) = (Tools::default(), false);
            self.notifications.clear_project_items();
        }
        let ProjectSession { documents, files, .. } = &mut self.session;
        if let Some(map) = scan.enter_project(&mut documents.store, files, &mut self.notifications, &mut self.settings)
        {
            self.borrow_opener().activate_path(&map, None);
        }
        Ok(())
    }
}
