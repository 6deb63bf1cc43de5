//! Tests of the locale files and the manual against the source code, and of IME input.

use std::collections::BTreeSet;

use eframe::egui::{Event, ImeEvent, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::UiDriver;
use crate::edit::{Action, Command, EntityId};

fn parse_locale_keys(toml_text: &str) -> BTreeSet<String> {
    let mut section = "";
    let parse_key = |line| match str::strip_prefix(line, '[') {
        Some(name) => {
            section = name.trim_end_matches(']');
            None
        }
        None => Some(format!("{section}.{}", line.split_once(" = ")?.0)),
    };
    toml_text.lines().filter_map(parse_key).collect()
}

#[test]
fn locale_keys_match_source_keys() {
    let english = parse_locale_keys(include_str!("../../../assets/locales/en.toml"));
    assert_eq!(english, parse_locale_keys(include_str!("../../../assets/locales/ja.toml")));
    let sections: BTreeSet<_> = english.iter().filter_map(|key| key.split('.').next()).collect();
    let is_key = |text: &&str| {
        let is_name = |name: &str| {
            !["ron", "png", "tmx", "zip"].contains(&name)
                && *text != "game.save"
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        text.split_once('.')
            .is_some_and(|(section, name)| sections.contains(section) && !name.is_empty() && is_name(name))
    };
    let mut used: BTreeSet<_> = Command::ALL.iter().map(|command| command.translation_key().to_owned()).collect();
    for file in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file())
    {
        used.extend(std::fs::read_to_string(file.path()).unwrap().split('"').filter(is_key).map(String::from));
    }
    let missing: Vec<_> = used.difference(&english).collect();
    let unused: Vec<_> =
        english.iter().filter(|key| !used.contains(*key) && !used.contains(key.trim_end_matches("_tip"))).collect();
    assert_eq!((missing, unused), (vec![], vec![]));
}

#[test]
fn manual_lists_all_shortcuts() {
    let manual = include_str!("../../../docs/keys.md");
    for command in Command::ALL.iter().filter(|command| !command.default_shortcuts().is_empty()) {
        let row = format!(
            "| {} | {} |",
            rust_i18n::t!(command.translation_key(), locale = "en").trim_end_matches('…'),
            command.default_shortcuts().join(", ")
        );
        assert!(manual.contains(&row), "docs/keys.md lacks the row {row}");
    }
}

#[test]
#[ignore = "needs a Japanese font"]
fn text_fields_accept_japanese_ime_input() {
    let mut driver = UiDriver::new();
    let layer = driver.map().layers.iter().position(|layer| !layer.objects().is_empty()).unwrap();
    let setup_actions = [
        Action::SelectLayer(0),
        Action::SelectEntity(EntityId::Character(0)),
        Action::SelectEntity(EntityId::Object { layer, index: 0 }),
        Action::RunCommand(Command::ProjectSettings),
        Action::RunCommand(Command::NewMap),
        Action::RunCommand(Command::GoToFile),
    ];
    let mut tested_field_count = 0;
    for setup_action in setup_actions {
        driver.apply_action(setup_action);
        let roles = [Role::TextInput, Role::MultilineTextInput];
        let count_text_fields =
            |driver: &UiDriver| driver.harness.query_all_by(|node| roles.contains(&node.role())).count();
        // Fields behind a modal dialog cannot receive focus.
        let first_index =
            if driver.editor().notifications.prompt.is_some() { count_text_fields(&driver) - 1 } else { 0 };
        for index in first_index..count_text_fields(&driver) {
            driver.harness.query_all_by(|node| roles.contains(&node.role())).nth(index).unwrap().focus();
            driver.wait_until_idle();
            for text in ["m", "む", "むr", "むら", "村"] {
                driver.harness.event(Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars: None }));
                driver.wait_until_idle();
            }
            driver.harness.event(Event::Ime(ImeEvent::Commit("村".into())));
            driver.wait_until_idle();
            let field = driver.harness.query_all_by(|node| roles.contains(&node.role())).nth(index).unwrap();
            let (name, value) = (field.accesskit_node().label(), field.value().unwrap());
            assert_eq!(
                value.chars().filter(|ch| !ch.is_ascii()).collect::<String>(),
                "村",
                "{name:?} after {tested_field_count} others: {value}"
            );
            tested_field_count += 1;
        }
    }
    assert!(tested_field_count >= 12, "{tested_field_count}");
}
