//! Saving a Tiled export over its original.

use std::fs;

use crate::edit::test_support::TestSession;
use crate::edit::{Action, Command, Prompt};
use crate::export::{DocumentFormat, OverwritePolicy, convert_maps, plan_output_paths};
use crate::format::{Disk, find_map_files, load, load_all};

#[test]
fn moved_export_saved_over_its_original_uses_the_project_files() {
    let mut session = TestSession::open_village();
    let (original, export_directory) = (session.resolve_path("village.map.ron"), session.resolve_path("../export"));
    let (expected_dependencies, expected_image) =
        (session.editor.active_document().unwrap().1.dependencies(), session.render_map(&original));
    let loaded = load_all(&Disk, &find_map_files(&session.resolve_path("")).unwrap());
    let moves = plan_output_paths(&export_directory, &loaded.maps, DocumentFormat::Tmx);
    convert_maps(&loaded.assets, &moves, &export_directory, OverwritePolicy::Refuse).unwrap();
    let from = session.resolve_path("../archive/2/export/village.tmx");
    fs::create_dir_all(from.resolve("..")).unwrap();
    fs::rename(&export_directory, from.directory()).unwrap();

    session.run_command(Command::Close);
    session.dispatch_action(Action::Open(from.clone()));
    session.dispatch_action(Action::DismissPrompt);
    session.dispatch_action(Action::SaveAs { from, to: original.clone(), overwrite: false, next_action: None });
    let Some(Prompt::ConfirmOverwrite { next_action, .. }) = session.editor.notifications.prompt.take() else {
        panic!("expected a prompt")
    };
    session.dispatch_action(*next_action);

    let on_disk = load(&Disk, &original).unwrap().whole().unwrap();
    assert_eq!(on_disk.documents[&original].dependencies(), expected_dependencies);
    let text = fs::read_to_string(&original).unwrap();
    assert!(text.contains("\"house.map.ron\"") && !text.contains("archive"), "{text}");
    assert_eq!(session.serialize_document(), text);
    assert!(session.render_map(&original) == expected_image);
    assert_eq!(
        (session.editor.session.documents.store.unsaved_paths(), &session.editor.notifications.problems),
        (vec![], &vec![])
    );
}
