//! The modal frame and button row that all dialogs share.

use eframe::egui::{Button, Context, Id, Key, Modal, Modifiers, Order, Popup, Ui, vec2};
use rust_i18n::t;

use crate::edit::Action;
use crate::ui::widgets::{UiContext, create_primary_button, show_right_to_left};

/// Shows a modal dialog. When `add_contents` returns an action, dismisses the dialog and dispatches the action.
pub fn show_dialog(
    ctx: &Context,
    context: &mut UiContext<'_>,
    title: &str,
    add_contents: impl FnOnce(&mut Ui) -> Option<Action>,
) {
    let frame = eframe::egui::Frame::window(&ctx.global_style());
    let id = Id::unique(("dialog", title));
    // Popups use `Order::Foreground`, as a modal does by default. Within one order, a click whose press and release
    // arrive in one frame raises both the dialog and its popup, and egui keeps their previous stacking order.
    let area = Modal::default_area(id).order(Order::Middle);
    if !ctx.memory(|memory| memory.areas().is_visible(&area.layer())) {
        // A menu that was open before the dialog would stay in front of it.
        Popup::close_all(ctx);
    }
    let modal = Modal::new(id).area(area).frame(frame).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        add_contents(ui)
    });
    if modal.should_close() || modal.inner.is_some() {
        context.dispatch(Action::DismissPrompt);
        context.actions.extend(modal.inner);
    }
}

/// Shows the `primary` button, the optional `secondary` button and Cancel, and returns the action of the activated one.
/// `primary` is disabled while its action is `None`.
pub fn show_dialog_buttons(
    ui: &mut Ui,
    primary: (&str, Option<Action>),
    secondary: Option<(&str, Action)>,
) -> Option<Action> {
    ui.add_space(4.0);
    let add_buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        let show_button = |ui: &mut Ui, key: &str| ui.add(Button::new(t!(key)).min_size(vec2(72.0, 24.0))).clicked();
        let is_primary_clicked = ui.add_enabled(primary.1.is_some(), create_primary_button(t!(primary.0))).clicked();
        let clicked_secondary = [Some(("dialog.cancel", Action::DismissPrompt)), secondary]
            .into_iter()
            .flatten()
            .filter(|(key, _)| show_button(ui, key))
            .last();
        // If a button has keyboard focus, Enter activates that button instead.
        let is_enter_pressed = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
            && ui.memory(|memory| memory.focused().is_none());
        clicked_secondary.map(|(_, action)| action).or(primary.1.filter(|_| is_primary_clicked || is_enter_pressed))
    };
    ui.horizontal(|ui| show_right_to_left(ui, add_buttons)).inner
}
