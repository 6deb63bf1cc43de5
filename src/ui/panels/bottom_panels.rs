//! The panels below the canvas: problems, tile usages and undo history.

use eframe::egui::{Label, Panel, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::check::Diagnostic;
use crate::edit::{Action, Command, Prompt, RecoveryPrompt};
use crate::ui::theme::create_panel_frame;
use crate::ui::thumbnails;
use crate::ui::translation::localize_message;
use crate::ui::widgets::{
    UiContext, show_heading, show_help_text, show_icon_button, show_list_row, show_right_to_left,
};

/// The maximum number of listed diagnostics. The rest appear as these are fixed.
const MAX_DIAGNOSTICS: usize = 200;
const LIST_HEIGHT: f32 = 112.0;

pub fn show_bottom_panels(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = context.editor;
    // The panels are hidden during a playtest, so that the game can use a larger integer scale.
    if editor.session.playtest.is_active() && !editor.notifications.problems.iter().any(|problem| problem.is_error) {
        return;
    }
    if !editor.notifications.problems.is_empty() || editor.view_options.show_problems {
        Panel::bottom("problems").frame(create_panel_frame(10, 6)).show(ui, |ui| show_problems(ui, context));
    }
    if editor.session.index.search.is_some() {
        Panel::bottom("uses").frame(create_panel_frame(10, 6)).show(ui, |ui| show_tile_usages(ui, context));
    }
    if editor.view_options.show_history {
        Panel::bottom("history").frame(create_panel_frame(10, 6)).show(ui, |ui| show_history(ui, context));
    }
}

pub fn create_scroll_area(name: &str) -> ScrollArea {
    ScrollArea::vertical()
        .id_salt(name)
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT)
        .auto_shrink([false, true])
}

fn show_problems(ui: &mut Ui, context: &mut UiContext<'_>) {
    let (problems, is_checking) = (&context.editor.notifications.problems, context.editor.view_options.show_problems);
    let diagnostics = context.editor.session.index.diagnostics.results.as_deref().filter(|_| is_checking);
    let error_count = problems.iter().filter(|problem| problem.is_error).count() + diagnostics.map_or(0, <[_]>::len);
    let title = match is_checking || error_count > 0 {
        true => t!("problems.title", count = error_count),
        false => t!("problems.notes", count = problems.len()),
    };
    show_heading(ui, &title, |ui| {
        if show_icon_button(ui, Icon::X, &t!("problems.clear")).clicked() {
            context.dispatch(Action::ClearProblems);
        }
    });
    create_scroll_area("problems").stick_to_bottom(!is_checking).show(ui, |ui| {
        for problem in problems {
            let text = match problem.is_error {
                true => RichText::new(localize_message(&problem.message)).color(ui.visuals().error_fg_color),
                false => RichText::new(t!("problems.note", what = localize_message(&problem.message))),
            };
            ui.horizontal_top(|ui| {
                if let Some(missing) = &problem.missing_file
                    && ui.small_button(t!("safety.locate")).clicked()
                {
                    context.dispatch(Action::ShowPrompt(Box::new(Prompt::Recovery(RecoveryPrompt::LocateFile(
                        missing.clone(),
                    )))));
                }
                ui.add(Label::new(text).wrap().selectable(true));
            });
        }
        match diagnostics {
            None if is_checking => show_help_text(ui, &t!("problems.checking")),
            Some([]) => show_help_text(ui, &t!("problems.none")),
            _ => {
                for diagnostic in diagnostics.unwrap_or_default().iter().take(MAX_DIAGNOSTICS) {
                    show_diagnostic(ui, context, diagnostic);
                }
            }
        }
    });
}

fn show_diagnostic(ui: &mut Ui, context: &mut UiContext<'_>, diagnostic: &Diagnostic) {
    let message = localize_message(diagnostic);
    let add_row = |ui: &mut Ui| {
        context
            .actions
            .extend(diagnostic.fix.clone().filter(|_| ui.button(t!("problems.fix")).clicked()).map(Action::ApplyFix));
        let icon = if diagnostic.is_error { Icon::CircleX } else { Icon::TriangleAlert };
        let row =
            ui.vertical(|ui| show_list_row(ui, icon, &format!("{}:  {message}", diagnostic.file.stem()), false)).inner;
        context.actions.extend(row.clicked().then(|| Action::ShowDiagnostic(diagnostic.clone())));
    };
    ui.horizontal(|ui| show_right_to_left(ui, add_row));
}

fn show_tile_usages(ui: &mut Ui, context: &mut UiContext<'_>) {
    let (editor, Some(search)) = (context.editor, &context.editor.session.index.search) else { return };
    let (tile_ref, total) = (&search.tile_ref, search.matches.iter().map(|(.., count)| count).sum::<usize>());
    show_heading(
        ui,
        &t!("uses.title", tile = format!("{} {:?}", tile_ref.tileset.stem(), tile_ref.tile), count = total),
        |ui| {
            if show_icon_button(ui, Icon::X, &t!("uses.close")).clicked() {
                context.dispatch(Action::CloseSearch);
            }
            match editor.tools.first_brush_tile().filter(|replacement| !replacement.is_same_tile(tile_ref)) {
                Some(replacement) => {
                    let thumbnail_response = thumbnails::show_button(
                        ui,
                        editor.assets(),
                        (&replacement.tileset, Some(replacement.tile)),
                        &t!("uses.new"),
                        24.0,
                        false,
                    );
                    context.actions.extend(
                        (ui.button(t!("uses.replace")) | thumbnail_response).clicked().then_some(Action::ReplaceUsages),
                    );
                }
                None => show_help_text(ui, &t!("uses.pick")),
            }
        },
    );
    create_scroll_area("uses").show_rows(ui, 22.0, search.matches.len(), |ui, rows| {
        for (path, layer, count) in &search.matches[rows] {
            let name = editor.assets().map(path).and_then(|map| map.layers.get(*layer)).map_or("", |layer| &layer.name);
            if show_list_row(ui, Icon::Map, &format!("{}  ·  {name}  ·  {count}", path.stem()), false).clicked() {
                context.dispatch(Action::ShowUsages(path.clone(), *layer));
            }
        }
    });
}

fn show_history(ui: &mut Ui, context: &mut UiContext<'_>) {
    let (labels, applied_count) = context.editor.session.documents.history.list_labels();
    show_heading(ui, &t!("command.history"), |ui| {
        if show_icon_button(ui, Icon::X, &t!("uses.close_history")).clicked() {
            context.dispatch(Action::RunCommand(Command::ToggleHistory));
        }
    });
    create_scroll_area("history").stick_to_bottom(true).show_rows(ui, 22.0, labels.len() + 1, |ui, rows| {
        for count in rows {
            let text = format!("{count}  {}", t!(count.checked_sub(1).map_or("step.start", |index| labels[index])));
            if show_list_row(
                ui,
                if count <= applied_count { Icon::Check } else { Icon::Undo2 },
                &text,
                count == applied_count,
            )
            .clicked()
            {
                context.dispatch(Action::SeekHistory(count));
            }
        }
    });
}
