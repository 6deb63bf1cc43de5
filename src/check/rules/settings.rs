//! Checks the key bindings and translation keys in `project.ron`.

use std::collections::BTreeMap;

use crate::check::diagnostic::Diagnostic;
use crate::check::kind::DiagnosticKind;
use crate::check::name_index::NameIndex;
use crate::model::{AssetPath, Project};
use crate::play::{list_key_names, normalize_key_name};

/// The keys of `words` that the runtime looks up.
const TRANSLATION_KEYS: [&str; 9] =
    ["New game", "Continue", "Quit", "Resume", "Save", "Title", "Saved.", "The End", "Game over"];
/// Key names that macroquad reports and mapchip's window does not. They are valid in a custom game executable.
const MACROQUAD_KEYS: &str = "Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9 Kp0 Kp1 Kp2 Kp3 Kp4 Kp5 Kp6 Kp7 Kp8 \
    Kp9 KpDecimal KpDivide KpMultiply KpSubtract KpAdd KpEnter KpEqual LeftShift LeftControl LeftAlt LeftSuper \
    RightShift RightControl RightAlt RightSuper Apostrophe Equal LeftBracket RightBracket GraveAccent";

pub fn check_settings(path: &AssetPath, project: &Project) -> Vec<Diagnostic> {
    let (known_keys, mut buttons_by_key, mut diagnostics) = (list_key_names(), BTreeMap::new(), Vec::new());
    let key_index = NameIndex::new(&known_keys);
    for (button, name) in project.keys.iter().flat_map(|(button, names)| names.iter().map(move |name| (button, name))) {
        let key = normalize_key_name(name);
        let button_name = format!("{button:?}");
        if !known_keys.iter().any(|known_key| known_key.eq_ignore_ascii_case(key)) {
            let is_error = !MACROQUAD_KEYS.split_whitespace().any(|known_key| known_key.eq_ignore_ascii_case(key));
            let suggestion = key_index.find_near_match(key);
            let kind = DiagnosticKind::UnknownKey { button: button_name, key: name.into() };
            diagnostics.push(Diagnostic { is_error, suggestion, ..Diagnostic::new(kind, path) });
        } else if buttons_by_key.insert(key.to_ascii_lowercase(), button).is_some_and(|existing| existing != button) {
            diagnostics
                .push(Diagnostic::new(DiagnosticKind::DuplicateKey { button: button_name, key: name.into() }, path));
        }
    }
    // Custom scenes may look up any key, so only a misspelling of an untranslated built-in key is reported.
    let translation_index = NameIndex::new(
        TRANSLATION_KEYS.into_iter().filter(|translation_key| !project.words.contains_key(*translation_key)),
    );
    for translation_key in
        project.words.keys().filter(|translation_key| !TRANSLATION_KEYS.contains(&translation_key.as_str()))
    {
        let suggestion = translation_index.find_near_match(translation_key);
        if suggestion.is_some() {
            diagnostics.push(Diagnostic {
                suggestion,
                ..Diagnostic::new(DiagnosticKind::UnknownTranslationKey { key: translation_key.into() }, path)
            });
        }
    }
    diagnostics
}
