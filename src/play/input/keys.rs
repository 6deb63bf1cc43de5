//! Key bindings: the mapping from key names to game buttons.

use super::state::Buttons;
use crate::model::{Button, Project};

/// Alternative key names, each with the name that the window reports.
const ALIASES: [(&str, &str); 2] = [("Return", "Enter"), ("Esc", "Escape")];
/// The keys other than letters, digits and function keys. A test compares them with the window library's.
const NAMED_KEYS: &str = "Down Left Right Up Escape Tab Backspace Enter Insert Delete Home End PageUp PageDown Copy \
    Cut Paste Space Colon Comma Minus Period Plus Equals Semicolon Backslash Slash Pipe Questionmark Exclamationmark \
    OpenBracket CloseBracket OpenCurlyBracket CloseCurlyBracket Backtick Quote BrowserBack BrowserForward \
    BrowserRefresh BrowserSearch BrowserHome BrowserFavorites BrowserStop MediaPlayPause MediaTrackNext \
    MediaTrackPrevious MediaStop AudioVolumeMute AudioVolumeDown AudioVolumeUp LaunchMail LaunchApp1 LaunchApp2 Shift \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight IntlBackslash CapsLock \
    NumLock ScrollLock PrintScreen Pause Menu Fn Eject Help Power Sleep Clear";

/// The key names bound to each button. Names are compared case-insensitively, ignoring an `Arrow` prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys([Vec<String>; Button::ALL.len()]);

impl Keys {
    /// Creates the default bindings with the overrides of `project`. An overriding key is unbound from its default
    /// button.
    pub fn new(project: &Project) -> Self {
        let mut keys = Self(Button::ALL.map(|button| button.default_keys().iter().map(|&key| key.into()).collect()));
        for (&button, names) in &project.keys {
            keys.bind(button, names.clone());
        }
        keys
    }

    /// Returns the key names bound to `button`.
    pub fn of(&self, button: Button) -> &[String] {
        &self.0[button as usize]
    }

    /// Replaces the bindings of `button` with `names`, and unbinds those keys from all other buttons.
    pub fn bind(&mut self, button: Button, names: Vec<String>) {
        for keys in self.0.iter_mut() {
            keys.retain(|key| !names.iter().any(|name| is_same_key(key, name)));
        }
        self.0[button as usize] = names;
    }

    /// Returns the buttons that `held_keys` are bound to.
    pub fn buttons(&self, held_keys: impl IntoIterator<Item = impl AsRef<str>>) -> Buttons {
        let is_bound = |button, name: &str| self.of(button).iter().any(|key| is_same_key(key, name));
        held_keys
            .into_iter()
            .filter_map(|name| Button::ALL.into_iter().find(|&button| is_bound(button, name.as_ref())))
            .collect()
    }
}

fn is_same_key(a: &str, b: &str) -> bool {
    normalize_key_name(a).eq_ignore_ascii_case(normalize_key_name(b))
}

/// Strips an `Arrow` prefix from `name` and resolves aliases. Compare the results case-insensitively.
pub fn normalize_key_name(name: &str) -> &str {
    const PREFIX: &str = "Arrow";
    let name = name
        .split_at_checked(PREFIX.len())
        .filter(|(prefix, _)| prefix.eq_ignore_ascii_case(PREFIX))
        .map_or(name, |(_, suffix)| suffix);
    ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, key)| key)
}

/// Returns the key names that mapchip's window reports, including aliases.
pub fn list_key_names() -> Vec<String> {
    let names = NAMED_KEYS.split_whitespace().chain(ALIASES.map(|(alias, _)| alias)).map(String::from);
    let characters = ('A'..='Z').chain('0'..='9').map(String::from);
    names.chain(characters).chain((1..=35).map(|number| format!("F{number}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebinding_removes_default_binding() {
        let keys = Keys::new(&Project { keys: [(Button::Action, vec!["x".into()])].into(), ..Project::default() });
        assert_eq!(keys.buttons(["X", "ArrowUp", "Enter"]), [Button::Action, Button::Up].into_iter().collect());
        assert_eq!(keys.of(Button::Menu), ["Escape"]);
    }

    #[test]
    fn key_aliases_map_to_same_button() {
        let names = ["return", "Esc", "arrowup"].map(String::from).into();
        let keys = Keys::new(&Project { keys: [(Button::Run, names)].into(), ..Project::default() });
        assert_eq!(keys.buttons(["Enter", "Escape", "Up"]), [Button::Run].into_iter().collect());
    }
}
