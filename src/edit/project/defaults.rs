//! The settings of a new project.

use rust_i18n::t;

use crate::model::{MapTemplate, Project, Role};

/// The runtime's English UI strings, each with its translation key.
const GAME_UI_STRINGS: [(&str, &str); 9] = [
    ("New game", "word.new_game"),
    ("Continue", "word.continue"),
    ("Quit", "word.quit"),
    ("Resume", "word.resume"),
    ("Save", "word.save"),
    ("Title", "word.title"),
    ("Saved.", "word.saved"),
    ("The End", "word.the_end"),
    ("Game over", "word.game_over"),
];

/// Returns the default project settings, with layer names and game strings in the UI language.
pub fn create_default_project() -> Project {
    let layer_names =
        ["name.ground", "name.background", "name.upright", "name.foreground"].map(|key| t!(key).into_owned());
    let translations = GAME_UI_STRINGS.into_iter().map(|(english, key)| (english.to_owned(), t!(key).into_owned()));
    Project {
        words: translations.filter(|(english, translated)| english != translated).collect(),
        new_map: MapTemplate { layers: layer_names.into_iter().zip(Role::ALL).collect(), ..MapTemplate::default() },
        ..Project::default()
    }
}
