//! User settings that persist between runs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use directories::{ProjectDirs, UserDirs};
use serde::{Deserialize, Serialize};

use super::commands::command::Command;
use crate::error::EditorError;
use crate::format::{Disk, Error, LocalHistory, Source, restore_comments, write_if_changed};
use crate::model::AssetPath;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ThemePreference {
    #[default]
    System,
    Dark,
    Light,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The most recently opened project directory or standalone file.
    pub last: Option<AssetPath>,
    /// A language code. `None` uses the system language.
    pub language: Option<String>,
    pub theme: ThemePreference,
    /// Recently opened paths, newest first.
    pub recent: Vec<AssetPath>,
    /// Custom keyboard shortcuts, keyed by the command's translation key.
    pub keys: BTreeMap<String, Vec<String>>,
    /// The sizes of the window and of resized panels, in points.
    pub layout: BTreeMap<String, f32>,
    /// Directories outside their projects that the user has approved for export on save.
    pub trusted_exports: Vec<AssetPath>,
    /// The file extension of the format that was last chosen in the Export dialog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export_extension: Option<String>,
    /// The directory for autosaves and the local history. `None` disables both.
    #[serde(skip)]
    pub state: Option<PathBuf>,
    /// The path of the settings file. `None` disables saving.
    #[serde(skip)]
    pub file: Option<AssetPath>,
    /// The default parent directory of new projects.
    #[serde(skip)]
    pub documents: PathBuf,
    /// The directory in which the sample project is installed.
    #[serde(skip)]
    pub sample_home: PathBuf,
}

impl Settings {
    /// Loads the user's settings. An invalid file yields the defaults, since it contains no user content.
    pub fn load_user_settings() -> Self {
        let directories = ProjectDirs::from("", "", "mapchip");
        let file =
            directories.as_ref().map(|directories| AssetPath::new(directories.config_dir().join("settings.ron")));
        let state_directory =
            directories.map(|directories| directories.state_dir().unwrap_or(directories.data_local_dir()).to_owned());
        let saved = file.as_ref().and_then(|file| ron::from_str(&Disk.text(file).ok()?).ok());
        let documents = UserDirs::new().map_or_default(|user_directories| {
            user_directories.document_dir().unwrap_or(user_directories.home_dir()).to_owned()
        });
        Self {
            file,
            state: state_directory,
            sample_home: documents.join("mapchip-sample"),
            documents,
            ..saved.unwrap_or_default()
        }
    }

    pub fn local_history(&self) -> Option<LocalHistory> {
        Some(LocalHistory::new(self.state.as_ref()?.join("history")))
    }

    pub fn autosave_directory(&self) -> Option<PathBuf> {
        Some(self.state.as_ref()?.join("recovery"))
    }

    pub fn shortcuts_for(&self, command: Command) -> Vec<&str> {
        self.keys
            .get(command.translation_key())
            .map_or_else(|| command.default_shortcuts().to_vec(), |keys| keys.iter().map(String::as_str).collect())
    }

    /// Makes `shortcut` the only shortcut of `command`, and removes it from all other commands.
    pub fn bind_shortcut(&mut self, command: Command, shortcut: String) {
        for &other_command in Command::ALL {
            let remaining: Vec<_> = self
                .shortcuts_for(other_command)
                .into_iter()
                .filter(|existing| *existing != shortcut)
                .map(String::from)
                .collect();
            if remaining != self.shortcuts_for(other_command) {
                self.keys.insert(other_command.translation_key().to_owned(), remaining);
            }
        }
        self.keys.insert(command.translation_key().to_owned(), vec![shortcut]);
    }

    pub fn add_recent_path(&mut self, path: &AssetPath) {
        const MAX_RECENT_PATHS: usize = 10;
        self.recent.retain(|existing| existing != path);
        self.recent.insert(0, path.clone());
        self.recent.truncate(MAX_RECENT_PATHS);
    }

    pub fn save(&self) -> Result<(), Error> {
        let Some(file) = &self.file else { return Ok(()) };
        let text = ron::ser::to_string_pretty(self, Default::default())
            .map_err(|error| Error::new(file, EditorError::Serialization { reason: error.to_string() }))?;
        write_if_changed(file, restore_comments(file, text).as_bytes())
    }
}
