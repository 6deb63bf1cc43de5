//! Checks every panel, menu and dialog for clipped text and for controls without an accessible name.

use std::collections::BTreeSet;

use eframe::egui::accesskit::{Action as Ability, Role};
use eframe::egui::{Key, Modifiers, Rect, Shape};
use egui_kittest::kittest::{NodeT, Queryable};
use rust_i18n::t;

use super::driver::UiDriver;
use crate::edit::tools::Placement;
use crate::edit::{Action, Command, EntityId, MapEdit, Menu, Prompt, RecoveryPrompt};
use crate::model::TileId;

struct LayoutChecker {
    driver: UiDriver,
    violations: BTreeSet<String>,
}

fn collect_clipped_text(shape: &Shape, clip: Rect, clipped_texts: &mut Vec<String>) {
    match shape {
        Shape::Vec(shapes) => {
            for shape in shapes.iter() {
                collect_clipped_text(shape, clip, clipped_texts);
            }
        }
        Shape::Text(text) => {
            let text_rect = text.visual_bounding_rect();
            let overflows = text_rect.intersects(clip)
                && (text_rect.left() < clip.left() - 1.0 || text_rect.right() > clip.right() + 1.0);
            clipped_texts.extend((text.galley.elided || overflows).then(|| text.galley.text().to_owned()));
        }
        _ => {}
    }
}

impl LayoutChecker {
    fn check_frame(&mut self, location: &str) {
        let (harness, panels) = (&self.driver.harness, &self.driver.app().panels);
        let (screen, mut clipped_texts) = (harness.ctx.content_rect(), Vec::new());
        // Ruler and object labels may be clipped at the edge of a canvas.
        let canvases = [panels.canvas.transform(), panels.sheet_editor.transform()]
            .map(|transform| transform.map(|transform| transform.rect));
        for clipped in harness.output().shapes.iter().filter(|clipped| !canvases.contains(&Some(clipped.clip_rect))) {
            collect_clipped_text(&clipped.shape, clipped.clip_rect.intersect(screen), &mut clipped_texts);
        }
        // User-supplied file names may have any length.
        let is_ui_text = |text: &String| !text.contains(".ron") && !text.contains(".ogg") && !text.contains(".wav");
        self.violations.extend(clipped_texts.into_iter().filter(is_ui_text).map(|text| format!("cut off: {text}")));
        for node in harness.query_all_by(|node| node.data().supports_action(Ability::Click)) {
            let accesskit_node = node.accesskit_node();
            let name = accesskit_node.label().unwrap_or_default();
            let is_label_optional = [Role::Label, Role::TextRun, Role::ScrollBar].contains(&accesskit_node.role());
            if !is_label_optional && !name.chars().any(char::is_alphanumeric) {
                self.violations.insert(format!(
                    "{location}: a {:?} at {:?} is called {name:?}",
                    accesskit_node.role(),
                    node.rect().min
                ));
            }
        }
    }

    fn apply_and_check(&mut self, action: Action) {
        let location: String = format!("{action:?}").chars().take(40).collect();
        self.driver.apply_action(action);
        self.check_frame(&location);
    }

    fn click_and_check(&mut self, key: &str) {
        self.driver.harness.get_all_by_label(&t!(key)).last().unwrap().click_accesskit();
        self.driver.wait_until_idle();
        self.check_frame(key);
    }

    /// Opens a dialog with `action`, and asserts that it fits in the window and that Escape closes it.
    fn check_dialog(&mut self, action: Action) {
        let location = format!("{action:?}");
        self.apply_and_check(action);
        let ctx = &self.driver.harness.ctx;
        let area = ctx.memory(|memory| memory.area_rect(memory.top_modal_layer()?.id));
        assert!(area.is_some_and(|area| ctx.content_rect().contains_rect(area)), "{location}: {area:?}");
        self.driver.press_key(Modifiers::NONE, Key::Escape);
        assert!(self.driver.editor().notifications.prompt.is_none(), "{location}");
    }

    fn check_menus_and_dialogs(&mut self) {
        use Command as C;
        for (_, key) in Menu::ALL {
            self.driver.harness.get_all_by_label(&t!(key)).next().unwrap().click_accesskit();
            self.driver.wait_until_idle();
            self.check_frame(key);
            self.driver.press_key(Modifiers::NONE, Key::Escape);
        }
        let file_commands = [
            C::NewProject,
            C::NewMap,
            C::NewTileset,
            C::NewCharacter,
            C::Open,
            C::SaveAs,
            C::AddTileset,
            C::AddImageLayer,
        ];
        let other_commands = [
            C::GoToFile,
            C::CommandPalette,
            C::LocalHistory,
            C::Import,
            C::ExportAs,
            C::Pack,
            C::Resize,
            C::MakePlayable,
            C::Shortcuts,
        ];
        for command in file_commands.into_iter().chain(other_commands) {
            self.check_dialog(Action::RunCommand(command));
        }
        let (path, next_action) = (self.driver.resolve_path("village.map.ron"), Box::new(Action::DismissPrompt));
        for prompt in [
            Prompt::UnsavedChanges { paths: vec![path.clone()], next_action: next_action.clone() },
            Prompt::ConfirmOverwrite { path: path.clone(), changed_externally: true, next_action },
            Prompt::MoveFile(path.clone()),
            Prompt::DeleteFile(path.clone()),
            Prompt::Recovery(RecoveryPrompt::Recover(Vec::new())),
            Prompt::Recovery(RecoveryPrompt::ExternalChange(path.clone())),
            Prompt::Recovery(RecoveryPrompt::LocateFile(path.clone())),
            Prompt::Recovery(RecoveryPrompt::UntrustedExport { directory: path.clone(), map: path }),
        ] {
            self.check_dialog(Action::ShowPrompt(Box::new(prompt)));
        }
    }

    fn check_map_panels(&mut self) {
        use Command as C;
        let map = self.driver.map().clone();
        for key in ["palette.characters", "palette.objects", "palette.stamps", "palette.tiles"] {
            self.click_and_check(key);
        }
        for (layer, map_layer) in map.layers.iter().enumerate() {
            self.apply_and_check(Action::SelectLayer(layer));
            for index in 0..map_layer.objects().len() {
                self.apply_and_check(Action::SelectEntity(EntityId::Object { layer, index }));
            }
        }
        for index in 0..map.characters.len() {
            self.apply_and_check(Action::SelectEntity(EntityId::Character(index)));
        }
        self.apply_and_check(Action::StartPlacement(Placement::Character(
            self.driver.resolve_path("hero.character.ron"),
        )));
        let tools = Command::ALL.iter().copied().filter(|command| command.tool().is_some());
        let panel_commands = [
            C::TerrainTool,
            C::FindUsages,
            C::ToggleHistory,
            C::ToggleProblems,
            C::ToggleMinimap,
            C::Play,
            C::Play,
            C::ToggleWorldView,
            C::ToggleWorldView,
        ];
        for command in tools.chain(panel_commands) {
            self.apply_and_check(Action::RunCommand(command));
        }
        self.apply_and_check(Action::SaveStamp("1".into()));
        self.click_and_check("palette.stamps");
        self.apply_and_check(Action::RunCommand(C::AddLayer));
        let layer = self.driver.editor().active_map().unwrap().1.layer;
        self.click_and_check("rules.title");
        self.apply_and_check(Action::EditMap(MapEdit::SetRuleSource { layer, source: Some(0) }));
        for key in ["rules.add", "rules.put", "properties.map"] {
            self.click_and_check(key);
        }
        for key in ["field.text", "field.color", "field.point", "field.link", "field.list"] {
            self.click_and_check("field.add");
            self.click_and_check(key);
        }
        for action in [Action::CloseSearch, Action::ClearProblems, Action::RunCommand(C::ToggleHistory)] {
            self.apply_and_check(action);
        }
    }

    fn check_sheets_and_pages(&mut self) {
        for tile in [TileId::new(0, 0), TileId::new(0, 1), TileId::new(0, 5), TileId::new(0, 9)] {
            let path = self.driver.resolve_path("village.tileset.ron");
            self.driver.harness.state_mut().as_mut().unwrap().panels.sheet_editor.pending_selection =
                Some((path.clone(), tile));
            self.apply_and_check(Action::Open(path));
        }
        let tools =
            ["grid", "depth", "foot", "passage", "footprint", "fields", "frames", "eyedropper", "measure", "select"];
        for tool in tools {
            self.click_and_check(&format!("tool.{tool}"));
        }
        self.apply_and_check(Action::Open(self.driver.resolve_path("hero.character.ron")));
        self.apply_and_check(Action::RunCommand(Command::ProjectSettings));
        self.apply_and_check(Action::RunCommand(Command::EditObjectTypes));
        self.click_and_check("kinds.add");
        self.click_and_check("field.add");
        self.apply_and_check(Action::RunCommand(Command::SaveAll));
    }

    fn check_empty_states(&mut self) {
        self.apply_and_check(Action::NewProject(self.driver.resolve_path("../game")));
        self.apply_and_check(Action::NewMap(
            self.driver.resolve_path("../game/a.map.ron"),
            self.driver.editor().session.create_map_template(),
        ));
        for key in ["palette.characters", "palette.stamps"] {
            self.click_and_check(key);
        }
        self.apply_and_check(Action::Open(self.driver.resolve_path("../assets/art/village.png")));
    }
}

fn collect_violations(size: [f32; 2], language: &str) -> BTreeSet<String> {
    let mut checker =
        LayoutChecker { driver: UiDriver::with_size_and_language(size, language), violations: BTreeSet::new() };
    checker.check_menus_and_dialogs();
    checker.check_map_panels();
    checker.check_sheets_and_pages();
    checker.check_empty_states();
    checker.violations
}

#[test]
#[ignore = "needs a Japanese font, and must run alone since it changes the language"]
fn text_is_unclipped_and_controls_have_accessible_names() {
    // The client area of 1280x720 and 1920x1080 displays below a title bar, at scale factors 1 and 2.
    let sizes = [[1280.0, 690.0], [1920.0, 1050.0], [640.0, 345.0], [960.0, 525.0]];
    for (language, size) in ["ja", "en"].into_iter().flat_map(|language| sizes.map(|size| (language, size))) {
        let violations: Vec<_> = collect_violations(size, language).into_iter().collect();
        assert!(violations.is_empty(), "{language} at {size:?}:\n{}", violations.join("\n"));
    }
}
