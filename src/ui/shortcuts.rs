//! Parses and formats keyboard shortcuts, and maps key presses to actions.

use eframe::egui::{Context, Event, FocusDirection, Key, KeyboardShortcut, Modifiers};

use crate::edit::{Action, Command, Settings};

/// Parses a shortcut such as `Ctrl+Shift+S`. Returns `None` if the key name is unknown.
pub fn parse_shortcut(text: &str) -> Option<KeyboardShortcut> {
    let mut parts = text.rsplit('+');
    let key = Key::from_name(parts.next()?)?;
    let parse_modifier = |name| match name {
        "Ctrl" => Modifiers::COMMAND,
        "Shift" => Modifiers::SHIFT,
        _ => Modifiers::ALT,
    };
    Some(KeyboardShortcut::new(parts.map(parse_modifier).fold(Modifiers::NONE, Modifiers::plus), key))
}

/// Formats `key` and `modifiers` in the syntax that [`parse_shortcut`] accepts.
pub fn format_shortcut(key: Key, modifiers: Modifiers) -> String {
    let parts = [(modifiers.command, "Ctrl"), (modifiers.alt, "Alt"), (modifiers.shift, "Shift"), (true, key.name())];
    parts.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name).collect::<Vec<_>>().join("+")
}

/// Returns the first shortcut of `command` in the platform's notation, or an empty string if it has none.
pub fn format_command_shortcut(ctx: &Context, settings: &Settings, command: Command) -> String {
    let text = settings
        .shortcuts_for(command)
        .first()
        .and_then(|key| parse_shortcut(key))
        .map_or_default(|key| ctx.format_shortcut(&key));
    text.replace("Plus", "+").replace("Minus", "-").replace("Slash", "/").replace("Escape", "Esc")
}

/// Returns the key and modifiers that `event` presses, mapping clipboard events to their shortcuts.
pub fn get_pressed_key(event: &Event) -> Option<(Key, Modifiers)> {
    match event {
        &Event::Key { key, pressed: true, modifiers, .. } => Some((key, modifiers)),
        Event::Cut => Some((Key::X, Modifiers::COMMAND)),
        Event::Copy => Some((Key::C, Modifiers::COMMAND)),
        Event::Paste(_) => Some((Key::V, Modifiers::COMMAND)),
        _ => None,
    }
}

fn is_function_key(key: Key) -> bool {
    key.name().strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}

fn find_action(settings: &Settings, key: Key, modifiers: Modifiers) -> Option<Action> {
    // Many keyboard layouts require Shift for these symbols.
    let modifiers = if matches!(key, Key::Plus | Key::Equals | Key::Slash) {
        Modifiers { shift: false, ..modifiers }
    } else {
        modifiers
    };
    let matches_key = |text: &&str| {
        parse_shortcut(text)
            .is_some_and(|shortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers))
    };
    let command = Command::ALL.iter().copied().find(|&command| settings.shortcuts_for(command).iter().any(matches_key));
    let digit = key.name().parse::<std::num::NonZeroU8>().ok().map(|digit| digit.to_string());
    command.map(Action::RunCommand).or(digit.map(if modifiers.command {
        Action::SaveStamp
    } else {
        Action::SelectStamp
    }))
}

/// Consumes this frame's shortcut key presses and returns their actions. Text editing keys are not consumed while
/// `is_typing`, nor are keys for which `is_game_key` returns `true`.
pub fn take_actions(
    ctx: &Context,
    settings: &Settings,
    is_typing: bool,
    is_game_key: impl Fn(Key) -> bool,
) -> Vec<Action> {
    let mut actions = Vec::new();
    let has_focused_widget = ctx.memory(|memory| memory.focused().is_some());
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let Some((key, modifiers)) = get_pressed_key(event) else { return true };
            let edits_text = !modifiers.command && !is_function_key(key)
                || [Key::A, Key::C, Key::V, Key::X, Key::Y, Key::Z].contains(&key);
            let is_reserved = is_typing && edits_text
                || !modifiers.command && (is_game_key(key) || key == Key::Tab && has_focused_widget);
            let action = find_action(settings, key, modifiers).filter(|_| !is_reserved);
            action.map(|action| actions.push(action)).is_none()
        });
    });
    if actions.iter().any(|action| matches!(action, Action::RunCommand(Command::HidePanels))) {
        ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    actions
}
