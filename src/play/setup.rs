//! The startup configuration of a game.

use std::path::Path;

use super::movement::GridPosition;
use crate::compose::Scene;
use crate::format::{Disk, Error, FileKind, Pack, Source, load_project};
use crate::model::{AssetPath, Assets, Project};

/// The initial scene and position of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// The title screen, followed by the project's start map.
    Title,
    /// A map, at the position of its `Player` character.
    Map(AssetPath),
    /// A map and position. If the position is not walkable, another level of that cell or the nearest walkable cell is
    /// used.
    At(AssetPath, GridPosition),
}

/// The startup configuration of a [`Game`](crate::play::Game). Given the same input, it determines the entire
/// simulation.
pub struct Setup {
    /// The source of files that are not in `assets`.
    pub source: Box<dyn Source>,
    /// Preloaded files. Each map must be accompanied by its dependencies. Default: empty.
    pub assets: Assets,
    /// A scene built from `assets`, whose sprite cache is reused. Default: `None`.
    pub art: Option<Scene>,
    /// The project settings.
    pub project: Project,
    /// The path of the project file, which need not exist. Saved games store map paths relative to its directory.
    pub project_file: AssetPath,
    /// The initial scene and position.
    pub start: Start,
    /// The random seed for NPC wandering. Default: 0.
    pub seed: u64,
    /// The path of the save file. Default: `None`, which saves only in memory.
    pub save_file: Option<AssetPath>,
}

impl Setup {
    /// Creates a setup with no preloaded assets.
    pub fn new(source: impl Source + 'static, project_file: AssetPath, project: Project, start: Start) -> Self {
        Self {
            source: Box::new(source),
            assets: Assets::default(),
            art: None,
            project,
            project_file,
            start,
            seed: 0,
            save_file: None,
        }
    }

    /// Opens a project directory, project file or pack at its title screen, or a map with the nearest project file in
    /// its ancestor directories.
    ///
    /// # Errors
    ///
    /// Returns an error if the pack or project file cannot be loaded.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = Disk::locate(path);
        let path = if path.is_dir() { AssetPath::new(path.join(Pack::PROJECT_FILE)) } else { path };
        match FileKind::from_path(&path) {
            Some(FileKind::Project) => Self::of_project(Disk, path),
            None => {
                let pack = Pack::open(&path)?;
                let file = pack.entry_path(Pack::PROJECT_FILE);
                Self::of_project(pack, file)
            }
            Some(_) => {
                let mut candidates =
                    path.directory().ancestors().map(|directory| AssetPath::new(directory.join(Pack::PROJECT_FILE)));
                let setup = match candidates.find(|file| file.is_file()) {
                    Some(file) => Self::of_project(Disk, file)?,
                    None => Self::new(Disk, path.resolve(Pack::PROJECT_FILE), Project::default(), Start::Title),
                };
                Ok(Self { start: Start::Map(path), ..setup })
            }
        }
    }

    /// Loads the project at `file` from `source`, starting at its title screen.
    ///
    /// # Errors
    ///
    /// Returns an error if `file` cannot be read or parsed.
    pub fn of_project(source: impl Source + 'static, file: AssetPath) -> Result<Self, Error> {
        let project = load_project(&source, &file)?;
        Ok(Self::new(source, file, project, Start::Title))
    }

    /// Returns the default save path: next to the pack or executable, or in the project directory. Project data cannot
    /// override it.
    pub fn usual_save_file(&self) -> AssetPath {
        let directory = self.project_file.directory();
        if directory.is_file() {
            AssetPath::new(directory.with_added_extension("save"))
        } else {
            self.project_file.resolve("game.save")
        }
    }
}
