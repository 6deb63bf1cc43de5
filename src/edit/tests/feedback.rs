//! Every command and tool click has a visible effect or a status message.

use crate::edit::StatusMessage;
use crate::edit::documents::history::UndoHistory;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::tabs::Tabs;
use crate::edit::project::directory::ProjectDirectory;
use crate::edit::test_support::{FLOWER, TestSession};
use crate::edit::tools::{Tool, Tools};
use crate::edit::view_options::ViewOptions;
use crate::edit::{Action, Command, EntityId, MapEdit};
use crate::model::Layer;
use crate::play::Start;

/// Returns a description of the visible editor state, excluding the status message.
fn capture_visible_state(session: &TestSession) -> String {
    let (editor, tools) = (&session.editor, &session.editor.tools);
    let revision = editor
        .active_document()
        .and_then(|(path, _)| editor.session.documents.store.version(path))
        .map(|version| version.revision);
    let brush = tools.brush.as_ref().filter(|_| tools.tool.uses_brush());
    let tab = (
        editor.session.tabs.active_tab(),
        revision,
        tools.tool,
        brush,
        &tools.placement,
        &tools.door_link_source,
        tools.inspected_pixel,
    );
    let toggles = (
        editor.view_options,
        tools.is_random,
        tools.all_layers,
        editor.session.playtest.is_active(),
        editor.should_exit,
    );
    let dialogs = (
        editor.notifications.prompt.is_some(),
        editor.notifications.deferred_prompts.len(),
        editor.session.index.search.is_some(),
        &editor.notifications.problems,
    );
    // The world view covers the active document, but not the tab bar.
    format!(
        "{:?}",
        ((!editor.view_options.show_world).then_some(tab), editor.session.tabs.as_slice().len(), toggles, dialogs)
    )
}

fn edit_current_layer(session: &mut TestSession, edit: fn(&mut Layer)) {
    let index = session.editor.active_map().unwrap().1.layer;
    let mut layer = session.active_map().layers[index].clone();
    edit(&mut layer);
    session.dispatch_action(Action::EditMap(MapEdit::SetLayer(index, layer)));
}

fn select_all_with_brush_and_clipboard(session: &mut TestSession) {
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((1, 1));
    for command in [Command::SelectAll, Command::Copy] {
        session.run_command(command);
    }
}

type Setup = fn(&mut TestSession);

const LAYER_STATES: [(&str, Setup); 7] = [
    ("locked layer", |session| edit_current_layer(session, |layer| layer.locked = true)),
    ("hidden layer", |session| edit_current_layer(session, |layer| layer.hidden = true)),
    ("empty layer", |session| session.run_command(Command::AddLayer)),
    ("object layer", |session| session.run_command(Command::AddObjectLayer)),
    ("data layer", |session| session.run_command(Command::AddDataLayer)),
    ("image layer", |session| {
        session.dispatch_action(Action::AddImageLayer(session.resolve_path("../assets/art/village.png")))
    }),
    ("no layer", |session| {
        for _ in 0..session.active_map().layers.len() {
            session.run_command(Command::RemoveLayer);
        }
    }),
];

const VIEW_STATES: [(&str, Setup); 9] = [
    ("map", |_| {}),
    ("no tab", |session| session.run_command(Command::Close)),
    ("tileset", |session| session.dispatch_action(Action::Open(session.resolve_path("village.tileset.ron")))),
    ("project settings", |session| session.run_command(Command::ProjectSettings)),
    ("world view", |session| session.run_command(Command::ToggleWorldView)),
    ("playing", |session| session.run_command(Command::Play)),
    ("character selected", |session| session.dispatch_action(Action::SelectEntity(EntityId::Character(0)))),
    ("terrain brush", |session| session.run_command(Command::TerrainTool)),
    ("no project", |session| {
        session.editor = crate::edit::Editor::new(session.editor.settings.clone(), std::sync::Arc::new(|| {}))
    }),
];

/// The editor state that commands change. Restoring it is much faster than opening the sample again.
struct Snapshot {
    store: DocumentStore,
    history: UndoHistory,
    tabs: Tabs,
    tools: Tools,
    project: Option<ProjectDirectory>,
    view_options: ViewOptions,
    playtest_start: Option<Start>,
}

impl Snapshot {
    fn from_session(TestSession { editor, .. }: &TestSession) -> Self {
        Self {
            store: editor.session.documents.store.clone(),
            history: editor.session.documents.history.clone(),
            tabs: editor.session.tabs.clone(),
            tools: editor.tools.clone(),
            project: editor.session.files.directory.clone(),
            view_options: editor.view_options,
            playtest_start: editor.session.playtest.start.clone(),
        }
    }

    fn restore_session(&self, TestSession { editor, .. }: &mut TestSession) {
        (editor.session.documents.store, editor.session.documents.history, editor.session.tabs) =
            (self.store.clone(), self.history.clone(), self.tabs.clone());
        (editor.tools, editor.session.files.directory) = (self.tools.clone(), self.project.clone());
        (editor.view_options, editor.session.playtest.start) = (self.view_options, self.playtest_start.clone());
    }
}

#[test]
fn every_command_has_an_effect_or_a_message() {
    let mut silent_commands = Vec::new();
    let layer_states = LAYER_STATES.map(|(name, setup)| (name, select_all_with_brush_and_clipboard as Setup, setup));
    let view_states = VIEW_STATES.map(|(name, setup)| (name, (|_| {}) as Setup, setup));
    for (state_name, prepare, setup) in layer_states.into_iter().chain(view_states) {
        let mut session = TestSession::open_village();
        prepare(&mut session);
        setup(&mut session);
        let snapshot = Snapshot::from_session(&session);
        for &command in Command::ALL {
            snapshot.restore_session(&mut session);
            // The second run covers commands whose effect is already in place.
            for run_index in 0..2 {
                (
                    session.editor.notifications.prompt,
                    session.editor.session.index.search,
                    session.editor.should_exit,
                ) = (None, None, false);
                session.editor.notifications.deferred_prompts.clear();
                let (before, is_enabled) = (capture_visible_state(&session), session.editor.can_run(command));
                let is_sheet = session.editor.active_document().is_some_and(|(_, document)| document.sheet().is_some());
                session.run_command(command);
                let has_effect = capture_visible_state(&session) != before;
                assert!(is_enabled || !has_effect, "{command:?} is disabled but has an effect in state {state_name}");
                // The camera and the sheet editor's selection belong to the window.
                let is_window_command =
                    command.translation_key().contains("zoom") || command == Command::Deselect && is_sheet;
                let has_message = session.editor.notifications.status_message.is_some()
                    || session.editor.tools.door_link_source.is_some();
                if !(has_effect || has_message || is_enabled && is_window_command) {
                    silent_commands.push((state_name, command, run_index));
                }
            }
        }
    }
    assert_eq!(silent_commands, []);
}

#[test]
fn every_tool_click_has_an_effect_or_a_message() {
    let mut silent_clicks = Vec::new();
    let tools = Command::ALL.iter().filter_map(|command| command.tool()).chain([Tool::Paste]);
    for (state_name, setup) in LAYER_STATES {
        let mut session = TestSession::open_village();
        select_all_with_brush_and_clipboard(&mut session);
        session.run_command(Command::Deselect);
        setup(&mut session);
        let snapshot = Snapshot::from_session(&session);
        // A click on nothing with the arrow tool deselects, which needs no message.
        for tool in tools.clone().filter(|&tool| tool != Tool::Move) {
            snapshot.restore_session(&mut session);
            session.borrow_workspace().select_tool(tool);
            let before = capture_visible_state(&session);
            session.click_cell((2, 2));
            if capture_visible_state(&session) == before && session.editor.notifications.status_message.is_none() {
                silent_clicks.push((state_name, tool));
            }
        }
    }
    assert_eq!(silent_clicks, []);
}

#[test]
fn painting_outside_selection_shows_status_message() {
    let mut session = TestSession::with_empty_map(4, 4);
    session.run_command(Command::SelectTool);
    session.drag_pointer((0, 0), (1, 1));
    session.select_brush(FLOWER, FLOWER);
    for (cell, expected_message) in [((3, 3), StatusMessage::OutsideSelection), ((9, 9), StatusMessage::OutsideMap)] {
        session.click_cell(cell);
        assert_eq!(session.editor.notifications.status_message, Some(expected_message));
    }
}
