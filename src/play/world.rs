//! The game state shared by all scenes.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::asset_cache::{AssetCache, create_missing_object_error};
use super::clock::TICKS_PER_SECOND;
use super::input::state::Input;
use super::movement::{GridPosition, MapState, Placement, TriggeredAction, compute_arrival_cell};
use super::save::{PendingAction, ProjectFiles, SaveData, SaveSlot};
use super::setup::{Setup, Start};
use super::text::FontCache;
use crate::compose::{Millis, View};
use crate::error::{Context, Error, Location, PlayError};
use crate::format::Source;
use crate::geometry::CellOffset;
use crate::model::{Action, AssetPath, Assets, Facing, Map, Project};

/// The capacity of the event and sound queues. When a queue is full, its oldest entry is dropped.
const MAX_QUEUE_LENGTH: usize = 256;
/// The search radius in cells for a walkable position when `Start::At` is blocked.
const START_SEARCH_RADIUS: i32 = 8;

/// The game state shared by all scenes: the current map, the switches, and the event and sound queues.
pub struct World {
    project: Project,
    project_file: AssetPath,
    cache: AssetCache,
    font: FontCache,
    /// The map and placement at which a new game starts.
    start: (AssetPath, Placement),
    map_state: MapState,
    switches: BTreeSet<String>,
    /// The `Arrive` actions that were triggered on entering the map and have not run yet.
    map_enter_actions: VecDeque<TriggeredAction>,
    events: VecDeque<String>,
    sounds: VecDeque<AssetPath>,
    save_slot: SaveSlot,
    rng: Rng,
    pub(super) tick_count: u64,
    /// The path of the music to play, or `None` for silence.
    pub music: Option<AssetPath>,
}

impl World {
    pub(super) fn new(setup: Setup, save_slot: SaveSlot) -> Result<Self, Error> {
        let Setup { source, assets, art: cached_scene, project, project_file, start, seed, save_file: _ } = setup;
        let mut cache = AssetCache { source, assets };
        let with_project_referrer = |field: &'static str| {
            let file = project_file.clone();
            move |error: Error| {
                error.with_referrer(&file, Location::from_context(Context::Field { path: field.into() }))
            }
        };
        let (path, map) = match (&start, &project.start) {
            (Start::Map(path) | Start::At(path, _), _) => (path.clone(), cache.load_map(path)?),
            (Start::Title, Some(path)) => (path.clone(), cache.load_map(path).map_err(with_project_referrer("start"))?),
            (Start::Title, None) => return Err(Error::new(&project_file, PlayError::MissingStartMap)),
        };
        let has_explicit_start = matches!(start, Start::At(..));
        let placement = match (start, map.player()) {
            (Start::At(_, GridPosition { cell, level }), _) => Placement { at: cell, level, ..Placement::default() },
            (_, Some(character)) => character.into(),
            (_, None) => {
                let location = Location::from_context(Context::Field { path: "characters".into() });
                return Err(Error::with_location(&path, location, PlayError::MissingPlayer));
            }
        };
        for sheet in &project.party {
            cache.load_document(sheet).map_err(with_project_referrer("party"))?;
        }
        let sheets = if project.party.is_empty() {
            vec![find_fallback_player_sheet(&mut cache, &project, &map)]
        } else {
            project.party.clone()
        };
        let mut world = Self {
            font: FontCache::new(&*cache.source, &project.font).map_err(with_project_referrer("font"))?,
            map_state: MapState::new((&path, &map), (&cache.assets, cached_scene.as_ref()), &project, sheets),
            start: (path, placement),
            save_slot,
            rng: Rng::with_seed(seed),
            switches: BTreeSet::new(),
            map_enter_actions: VecDeque::new(),
            events: VecDeque::new(),
            sounds: VecDeque::new(),
            tick_count: 0,
            music: None,
            project,
            project_file,
            cache,
        };
        if has_explicit_start {
            let requested = GridPosition { cell: placement.at, level: placement.level };
            let GridPosition { cell, level } = world
                .map_state
                .passability()
                .find_nearest_walkable(requested, START_SEARCH_RADIUS)
                .unwrap_or(requested);
            world.start.1 = Placement { at: cell, level, ..placement };
        }
        world.start_new_game()?;
        Ok(world)
    }

    /// Returns the project settings.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Returns the source that files are loaded from.
    pub fn source(&self) -> &dyn Source {
        &*self.cache.source
    }

    /// Returns the assets loaded so far.
    pub fn assets(&self) -> &Assets {
        &self.cache.assets
    }

    /// Returns the cache of the project's font.
    pub fn font(&self) -> &FontCache {
        &self.font
    }

    /// Returns the project's translation of the English string `key`, or `key` if it has none.
    pub fn translate_text<'a>(&'a self, key: &'a str) -> &'a str {
        self.project.words.get(key).map_or(key, |translation| translation)
    }

    /// Returns the state of the current map.
    pub fn field(&self) -> &MapState {
        &self.map_state
    }

    /// Returns the path of the current map, relative to the project directory.
    pub fn relative_map_path(&self) -> AssetPath {
        self.project_file.make_relative(self.map_state.path())
    }

    /// Returns the camera rectangle and the current game time.
    pub fn view(&self) -> View {
        View::new(self.map_state.camera(), Millis(self.tick_count * 1000 / u64::from(TICKS_PER_SECOND)))
    }

    /// Returns the names of the switches that are on.
    pub fn switches(&self) -> &BTreeSet<String> {
        &self.switches
    }

    /// Sets the switch `name` to `is_on`, and refreshes the map if it changed.
    pub fn set_switch(&mut self, name: &str, is_on: bool) {
        let changed = if is_on { self.switches.insert(name.into()) } else { self.switches.remove(name) };
        if changed {
            self.refresh_map_state();
        }
    }

    /// Turns the switches in `cleared` off and then those in `set` on. The map is updated once for all of them.
    pub fn change_switches(&mut self, cleared: &[String], set: &[String]) {
        let mut is_changed = false;
        for name in cleared {
            is_changed |= self.switches.remove(name);
        }
        for name in set {
            is_changed |= self.switches.insert(name.clone());
        }
        if is_changed {
            self.refresh_map_state();
        }
    }

    /// Drains the names of the events emitted since the last call, oldest first.
    pub fn take_events(&mut self) -> Vec<String> {
        self.events.drain(..).collect()
    }

    /// Queues `sound` for playback. `None`, the value of an unset project sound, is ignored.
    pub fn play_sound(&mut self, sound: Option<AssetPath>) {
        if let Some(sound) = sound {
            push_bounded(&mut self.sounds, sound);
        }
    }

    /// Drains the sounds queued since the last call, oldest first.
    pub fn take_sounds(&mut self) -> Vec<AssetPath> {
        self.sounds.drain(..).collect()
    }

    /// Moves the party to the object on `map` whose `id` is `object`. If `facing` is `None`, the direction is
    /// unchanged.
    ///
    /// # Errors
    ///
    /// Returns an error if `map` cannot be loaded or has no such object.
    pub fn go(&mut self, map: &AssetPath, object: &str, facing: Option<Facing>) -> Result<(), Error> {
        let triggered =
            TriggeredAction { action: Action::default(), owner: Context::GameCode, cell_offset: CellOffset::zero() };
        self.teleport_party(&triggered, map, object, facing)
    }

    /// Clears all switches and returns the party to the start.
    ///
    /// # Errors
    ///
    /// Returns an error if the start map cannot be loaded.
    pub fn start_new_game(&mut self) -> Result<(), Error> {
        let (map, placement) = self.start.clone();
        self.enter_map_with_switches(&map, BTreeSet::new())?;
        self.map_state.set_party_placement(placement);
        Ok(())
    }

    /// Saves the switches and the state of the current map.
    ///
    /// # Errors
    ///
    /// Returns an error if the save file belongs to another game or cannot be written.
    pub fn save(&mut self) -> Result<(), Error> {
        let mut origin = None;
        if let Some(save_file) = self.save_slot.path() {
            let mut files =
                ProjectFiles { cache: &mut self.cache, project_file: &self.project_file, name: &self.project.name };
            match self.save_slot.read() {
                Ok(Some(existing)) => {
                    files.check_replaceable(&existing).map_err(|mismatch| Error::new(&save_file, mismatch))?
                }
                Ok(None) => {}
                Err(error) => log::warn!("replacing an unreadable saved game: {error}"),
            }
            origin = Some(files.describe_origin(self.map_state.scene().map()));
        }
        let (placement, snapshot) = self.map_state.capture_state();
        let pending_actions =
            self.map_enter_actions.iter().map(|triggered| PendingAction::from_triggered(triggered, &self.project_file));
        self.save_slot.write(SaveData {
            map: self.relative_map_path(),
            place: placement,
            switches: self.switches.clone(),
            field: Some(snapshot),
            pending_actions: pending_actions.collect(),
            random_state: Some(self.rng.get_seed()),
            origin,
        })
    }

    /// Returns `true` if a saved game exists.
    pub fn has_saved_game(&self) -> bool {
        self.save_slot.has_save()
    }

    /// Restores the saved game, or starts a new one if there is none. No `Arrive` action runs again.
    ///
    /// # Errors
    ///
    /// Returns an error if the save file is invalid or belongs to another game, or if its map cannot be loaded.
    pub fn load_saved_game(&mut self) -> Result<(), Error> {
        let Some(save_data) = self.save_slot.read()? else { return self.start_new_game() };
        let mut files =
            ProjectFiles { cache: &mut self.cache, project_file: &self.project_file, name: &self.project.name };
        let path = match self.save_slot.path() {
            Some(save_file) => files.resolve_map(&save_data).map_err(|mismatch| Error::new(&save_file, mismatch))?,
            None => self.project_file.resolve(&save_data.map),
        };
        self.enter_map_with_switches(&path, save_data.switches)?;
        self.map_enter_actions =
            save_data.pending_actions.into_iter().map(|pending| pending.into_triggered(&self.project_file)).collect();
        if let Some(state) = save_data.random_state {
            self.rng.seed(state);
        }
        if !self.map_state.restore_state(save_data.place, save_data.field.as_ref()) {
            // The map has no walkable cell, so the party moves to the start and keeps its switches.
            let (start_map, placement) = self.start.clone();
            self.enter_map_with_switches(&start_map, self.switches.clone())?;
            self.map_enter_actions.clear();
            self.map_state.restore_state(placement, None);
        }
        Ok(())
    }

    pub(super) fn update_assets(&mut self, updated: &Assets) {
        if self.cache.merge_assets(updated) {
            self.refresh_map_state();
        }
    }

    pub(super) fn emit_event(&mut self, event: String) {
        push_bounded(&mut self.events, event);
    }

    /// Runs one tick on the current map. Returns the triggered action, if any.
    pub(super) fn update_map(&mut self, input: &Input) -> Option<TriggeredAction> {
        if let Some(triggered) = self.map_enter_actions.pop_front() {
            return Some(triggered);
        }
        let (has_stepped, triggered) = self.map_state.update(input, &self.switches, &mut self.rng);
        self.play_sound(self.project.sounds.step.clone().filter(|_| has_stepped));
        triggered
    }

    pub(super) fn teleport_party(
        &mut self,
        triggered: &TriggeredAction,
        to: &AssetPath,
        id: &str,
        facing: Option<Facing>,
    ) -> Result<(), Error> {
        let (from, previous_facing) = (self.map_state.path().clone(), self.map_state.player().facing);
        let map = self
            .cache
            .load_map(to)
            .map_err(|error| error.with_referrer(&from, Location::from_context(triggered.owner.clone())))?;
        let (layer, object) =
            map.find_object(id).ok_or_else(|| create_missing_object_error(&from, &triggered.owner, to, id))?;
        if *to != from {
            self.enter_map(to, &map);
        }
        let door = GridPosition { cell: compute_arrival_cell(&map, object, triggered.cell_offset), level: layer.level };
        self.map_state.arrive_at_door(door, facing, previous_facing);
        self.play_sound(self.project.sounds.door.clone());
        Ok(())
    }

    fn enter_map_with_switches(&mut self, path: &AssetPath, switches: BTreeSet<String>) -> Result<(), Error> {
        let map = self.cache.load_map(path)?;
        self.switches = switches;
        self.enter_map(path, &map);
        Ok(())
    }

    fn enter_map(&mut self, path: &AssetPath, map: &std::sync::Arc<Map>) {
        self.map_state.enter_map((path, map), &self.cache.assets, &self.switches);
        self.map_enter_actions = self.map_state.map_enter_actions(&self.switches).collect();
    }

    fn refresh_map_state(&mut self) {
        if let Some(map) = self.cache.assets.map(self.map_state.path()) {
            self.map_state.refresh_map(map, &self.cache.assets, &self.switches);
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_QUEUE_LENGTH {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// Returns the player's sheet for a project with no `party`: that of the player on `map`, of the player on the start
/// map, any loaded sheet, or an empty path (drawn as a placeholder).
fn find_fallback_player_sheet(cache: &mut AssetCache, project: &Project, map: &Map) -> AssetPath {
    let get_player_sheet = |map: &Map| map.player().map(|character| character.sheet.clone());
    let player_sheet =
        get_player_sheet(map).or_else(|| get_player_sheet(&*cache.load_map(project.start.as_ref()?).ok()?));
    let find_any_sheet = || cache.assets.documents.keys().find(|path| cache.assets.character(path).is_some()).cloned();
    player_sheet.or_else(find_any_sheet).unwrap_or_else(|| AssetPath::new(""))
}
