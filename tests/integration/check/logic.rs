//! Tests `check` diagnostics for switches, actions, settings and positions.

use mapchip::check::check;
use mapchip::model::{AssetPath, Assets, Button, Project};

use crate::support::game::{create_setup, format_map, format_npc, format_object, format_object_layer};

/// Returns each diagnostic formatted as kind, name, secondary name and suggestion, prefixed with `!` if it is an error.
fn check_project(project: Project, maps: &[&str]) -> Vec<String> {
    let setup = create_setup(Project { start: Some(AssetPath::new("0.map.ron")), ..project }, maps);
    let paths = (0..maps.len()).map(|index| AssetPath::new(format!("{index}.map.ron")));
    let files: Vec<_> = paths.chain([setup.project_file.clone()]).collect();
    let diagnostics = check(&*setup.source, &Assets::default(), Some((&setup.project_file, &setup.project)), &files);
    let format_diagnostic = |diagnostic: mapchip::check::Diagnostic| {
        let (error_marker, suggestion) =
            (if diagnostic.is_error { "!" } else { "" }, diagnostic.suggestion.unwrap_or_default());
        let (subject, detail) = diagnostic.kind.format_report_fields();
        format!("{error_marker}{} {subject} {detail} {suggestion}", diagnostic.kind.key()).trim().to_owned()
    };
    diagnostics.into_iter().map(format_diagnostic).collect()
}

/// Returns the diagnostics for a map with a chest that has `actions`, plus one object per action in `setters`.
fn check_actions(actions: &str, setters: &[&str]) -> Vec<String> {
    let setter_objects = setters.iter().map(|action| format_object("", [2, 0, 1, 1], action));
    let all_objects: Vec<_> = setter_objects.chain([format_object("chest", [1, 0, 1, 1], actions)]).collect();
    check_project(Project::default(), &[&format_map("@..", &format_object_layer(&all_objects), "")])
}

#[test]
fn switch_and_scene_errors_include_suggestions() {
    for (actions, expected) in [
        (r#"(needs: ["Key"]), (sets: ["key"])"#, "switch_never_set chest Key key"),
        (r#"(clears: ["lanturn"], sets: ["lantern"])"#, "switch_never_set chest lanturn lantern"),
        (r#"(needs: ["boss"])"#, "switch_never_set chest boss"),
        (r#"(needs: ["key"], sets: ["key"])"#, "switch_deadlock chest key"),
        (r#"(needs: ["key"], sets: ["KEY"]), (sets: ["key"])"#, "switch_never_read chest KEY key"),
        (r#"(effect: Scene("Ending"))"#, "unknown_scene chest Ending ending"),
        (r#"(effect: Go(object: "chset"))"#, "!dead_door chest 0.map.ron#chset chest"),
    ] {
        assert_eq!(check_actions(actions, &[]), [expected]);
    }
    let gate = format_object_layer(&[r#"(id: "gate", toggled_by: "open"),"#.into()]);
    assert_eq!(check_project(Project::default(), &[&format_map("@.", &gate, "")]), ["switch_never_set gate open"]);
}

#[test]
fn action_is_shadowed_when_conditions_imply_earlier_action() {
    let independent = [r#"(sets: ["a"])"#, r#"(sets: ["b"])"#];
    let sequential = [r#"(sets: ["a"])"#, r#"(needs: ["a"], sets: ["b"])"#];
    let exclusive = [r#"(sets: ["a"])"#, r#"(needs: ["a"], sets: ["b"], clears: ["a"])"#];
    for (actions, setters, is_shadowed) in [
        (r#"(), (needs: ["a"])"#, independent, true),
        (r#"(say: "1"), (say: "2")"#, independent, true),
        (r#"(needs: ["b"]), (needs: ["a", "b"])"#, independent, true),
        (r#"(needs: ["a"]), (needs: ["b"])"#, sequential, true),
        (r#"(effect: Stairs(1)), (when: Touch, effect: Stairs(2))"#, independent, true),
        (r#"(needs: ["a", "b"]), (needs: ["b"]), ()"#, independent, false),
        (r#"(needs: ["a"]), (needs: ["b"])"#, independent, false),
        (r#"(needs: ["a"]), (needs: ["b"])"#, exclusive, false),
        (r#"(needs: ["b"]), (needs: ["a"])"#, sequential, false),
        (r#"(when: Touch), (needs: ["a"])"#, independent, false),
        (r#"(effect: Stairs(1)), (say: "1")"#, independent, false),
    ] {
        let expected = Vec::from_iter(is_shadowed.then_some("shadowed_action chest 2"));
        assert_eq!(check_actions(actions, &setters), expected, "{actions}");
    }
}

#[test]
fn unknown_and_duplicate_setting_names_are_reported() {
    let keys = [(Button::Action, &["Retrun", "j", "ArrowUp", "Esc"][..]), (Button::Run, &["J", "Shift", "Kp0"])];
    let project = Project {
        keys: keys.map(|(button, names)| (button, names.iter().map(|&name| name.into()).collect())).into(),
        words: [("New Game".into(), "Start".into()), ("Attack".into(), "Fight".into())].into(),
        ..Project::default()
    };
    let expected = [
        "!unknown_key Action Retrun Return",
        "unknown_key Run Kp0",
        "duplicate_key Run J",
        "unknown_word New Game  New game",
    ];
    assert_eq!(check_project(project, &[&format_map("@.", "", "")]), expected);
}

#[test]
#[cfg(feature = "editor")]
fn all_egui_key_names_are_accepted() {
    let names = eframe::egui::Key::ALL.iter().map(|key| key.name().to_owned()).collect();
    let project = Project { keys: [(Button::Action, names)].into(), ..Project::default() };
    assert_eq!(check_project(project, &[&format_map("@.", "", "")]), [""; 0]);
}

#[test]
fn out_of_bounds_positions_are_reported() {
    let door = format_object_layer(&[
        format_object("door", [1, 0, 1, 1], r#"(effect: Go(object: "far"))"#),
        format_object("far", [9, 0, 1, 1], ""),
    ]);
    for (map_text, expected) in [
        (format_map("...", "", &format_npc((40, 0), "behavior: Player")), "!outside_map someone 3x1"),
        (format_map("@..", "", &format_npc((0, -1), "actions: [(say: \"Hello\")]")), "!outside_map someone 3x1"),
        (format_map("@..", "", &format_npc((3, 0), "")), "outside_map someone 3x1"),
        (format_map("@..", &door, ""), "!outside_map far 3x1"),
        (format_map("@..", "", &format_npc((2, 0), "behavior: Player")), "duplicate_player someone"),
    ] {
        assert_eq!(check_project(Project::default(), &[&map_text]), [expected]);
    }
}
