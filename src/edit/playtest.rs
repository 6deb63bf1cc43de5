//! The playtest. The game runs on a snapshot of the loaded documents and cannot modify them.

use std::sync::Arc;
use std::time::Duration;

use super::commands::outcome::ActionResult;
use super::documents::tabs::Tabs;
use super::documents::workspace::Workspace;
use super::files::sync::FileSync;
use super::notifications::state::Notifications;
use super::notifications::status::StatusMessage;
use super::project::sample;
use crate::compose::Scene;
use crate::format::Disk;
use crate::geometry::cell_at;
use crate::model::{AssetPath, Assets, Document};
use crate::play::{Controls, Devices, Game, GridPosition, Keys, Setup, Start};

pub struct RunningGame {
    pub game: Game,
    pub keys: Keys,
    devices: Devices,
    /// The path of the game's map in the previous frame.
    previous_map: Option<AssetPath>,
}

#[derive(Default)]
pub struct Playtest {
    /// The start position, while a playtest is active.
    pub start: Option<Start>,
    /// The game, from the first frame of the playtest.
    pub running: Option<RunningGame>,
}

impl Playtest {
    pub fn is_active(&self) -> bool {
        self.start.is_some()
    }

    pub fn game(&self) -> Option<&Game> {
        self.running.as_ref().map(|running| &running.game)
    }

    pub fn stop_game(&mut self) {
        *self = Self::default();
    }

    /// Stops the playtest if it is active, and otherwise starts one in the active map.
    pub fn toggle_game(&mut self, workspace: &mut Workspace<'_>) {
        if self.is_active() {
            return self.stop_game();
        }
        self.start = find_playtest_start(workspace);
        workspace.view_options.show_world = false;
    }

    /// Runs the ticks that are due after `elapsed`, creating the game first if necessary. The editor opens each map
    /// that the player enters, so this returns that map's path.
    pub fn advance_game(
        &mut self,
        source: &PlaytestSource<'_>,
        notifications: &mut Notifications,
        elapsed: Duration,
        controls: Controls,
    ) -> ActionResult<Option<AssetPath>> {
        let start = self.start.clone().ok_or(StatusMessage::TargetMissing)?;
        let RunningGame { game, devices, previous_map, .. } = match &mut self.running {
            Some(running) => running,
            running @ None => {
                let setup = source.create_setup(start).ok_or(StatusMessage::NoMap)?;
                let game = Game::new(setup).inspect_err(|_| self.start = None)?;
                let keys = Keys::new(game.world().project());
                running.insert(RunningGame { game, keys, devices: Devices::open(), previous_map: None })
            }
        };
        game.update_assets(&source.snapshot_assets());
        let controls = Controls { buttons: controls.buttons | devices.buttons(), ..controls };
        notifications.report_errors(game.advance(elapsed, controls).err());
        notifications.report_errors(devices.play(game.world_mut()));
        if let Some(name) = game.world_mut().take_events().pop() {
            notifications.show_status(StatusMessage::GameEvent { name });
        }
        let map_path = game.world().field().path();
        Ok((previous_map.replace(map_path.clone()).as_ref() != Some(map_path)).then(|| map_path.clone()))
    }

    /// Stops the playtest if the game has quit, or if the user switched to another tab. While `is_loading` is `true`,
    /// the game's map may still be opening.
    pub fn stop_if_finished(&mut self, tabs: &Tabs, is_loading: bool) {
        let is_map_active = |game: &Game| tabs.active_path() == Some(game.world().field().path());
        if self.game().is_some_and(|game| game.scene().is_none() || !is_map_active(game) && !is_loading) {
            self.stop_game();
        }
    }
}

/// Returns the start position in the active map: the cell under the pointer, else the player's cell, else the center.
pub fn find_playtest_start(workspace: &Workspace<'_>) -> Option<Start> {
    let (path, map, selection) = workspace.require_active_map().ok()?;
    let level = map.layers.get(selection.layer).map_or(0, |layer| layer.level);
    let pointer_cell =
        workspace.tools.pointer.map(|pixel| cell_at(pixel, map.tile)).filter(|&cell| map.cell_bounds().contains(cell));
    let player_position = map.player().map(|player| GridPosition { cell: player.at, level: player.level });
    let position = pointer_cell
        .map(|cell| GridPosition { cell, level })
        .or(player_position)
        .unwrap_or(GridPosition { cell: map.cell_bounds().center(), level });
    Some(Start::At(path.clone(), position))
}

/// Read access to the parts of the editor from which a game is created.
pub struct PlaytestSource<'a> {
    pub workspace: &'a Workspace<'a>,
    pub files: &'a FileSync,
    /// The editor's scene, whose sprites the game reuses.
    pub scene: Option<&'a Scene>,
}

impl PlaytestSource<'_> {
    /// Returns the setup of a game that begins at `start`. Without a party or a player, it falls back to another map's
    /// player, then any character sheet, then the sample's hero.
    pub fn create_setup(&self, start: Start) -> Option<Setup> {
        let (workspace, assets) = (self.workspace, self.workspace.assets());
        let default_file = || workspace.tabs.active_path().map(|path| path.resolve("project.ron"));
        let project_file = self.files.project_file().cloned().or_else(default_file)?;
        let mut setup = Setup::new(Disk, project_file, self.files.project(assets).cloned().unwrap_or_default(), start);
        (setup.assets, setup.art) = (assets.clone(), self.scene.cloned());
        let has_player = workspace.active_map().is_some_and(|(map, _)| map.player().is_some());
        if setup.project.party.is_empty() && !has_player {
            let paths = || assets.documents.keys();
            let player_sheet = paths().find_map(|path| Some(&assets.map(path)?.player()?.sheet));
            let project_sheet = player_sheet.or_else(|| paths().find(|path| assets.character(path).is_some()));
            let (sheet, fallback_assets) =
                project_sheet.map_or_else(sample::load_sample_hero, |sheet| (sheet.clone(), Assets::default()));
            setup.assets.documents.extend(fallback_assets.documents);
            setup.assets.images.extend(fallback_assets.images);
            setup.project.party.push(sheet);
        }
        Some(setup)
    }

    /// Returns a snapshot of the loaded assets that includes the stroke in progress.
    fn snapshot_assets(&self) -> Assets {
        let Workspace { tabs, tools, .. } = self.workspace;
        let mut assets = self.workspace.assets().clone();
        if let Some((path, pending_edit)) = tabs.active_path().zip(tools.pending_edit()).filter(|_| tools.is_dragging())
        {
            assets.documents.insert(path.clone(), Document::Map(Arc::clone(&pending_edit.map)));
        }
        assets
    }
}
