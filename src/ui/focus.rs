//! Gives the keyboard focus to the input field that a control has just added, so that typing runs no shortcuts.
//!
//! The control calls [`FocusTarget::request_focus`], and the new item is drawn inside [`FocusTarget::show`].

use std::fmt::Debug;
use std::hash::Hash;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Context, Event, Id, ImeEvent, Key, Modifiers, TextEdit, Ui, WidgetRect};

use super::shortcuts;

/// A request is dropped if its target is not drawn within this many frames, as when the edit was rejected.
const REQUEST_TIMEOUT_FRAMES: u64 = 3;
/// A character index that egui clamps to the end of any text.
const END_INDEX: usize = usize::MAX / 2;

/// Identifies a part of a form, whose first input field receives the focus on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FocusTarget(Id);

#[derive(Clone, Copy, Default)]
enum FocusState {
    #[default]
    Idle,
    /// `target` was requested in pass `pass_number`, and has not been drawn since.
    Requested { target: FocusTarget, pass_number: u64, deadline_frame: u64 },
    /// This field has received the focus, and no keyboard input yet.
    Granted(Id),
}

fn load_state(ctx: &Context) -> FocusState {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

fn store_state(ctx: &Context, state: FocusState) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, state));
}

impl FocusTarget {
    /// `key` must be unique in the window. A form that can be shown twice includes its `Ui::unique_id`.
    pub fn new(key: impl Hash + Debug) -> Self {
        Self(Id::unique(key))
    }

    /// Focuses the target's first input field when it is next drawn, and selects its text.
    pub fn request_focus(self, ctx: &Context) {
        let (pass_number, deadline_frame) =
            (ctx.cumulative_pass_nr(), ctx.cumulative_frame_nr() + REQUEST_TIMEOUT_FRAMES);
        store_state(ctx, FocusState::Requested { target: self, pass_number, deadline_frame });
        // A second pass draws the field in this frame, so that it receives the next frame's input.
        ctx.request_discard("an input field was added");
    }

    /// Draws the target's widgets with `add_contents`. It changes neither their ids nor their layout.
    pub fn show<R>(self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
        let (ctx, layer) = (ui.ctx().clone(), ui.layer_id());
        // In the pass of the request, the click that made it would take the focus away again.
        let is_requested = matches!(load_state(&ctx), FocusState::Requested { target, pass_number, .. }
            if target == self && pass_number < ctx.cumulative_pass_nr());
        if !is_requested || ui.is_sizing_pass() {
            return add_contents(ui);
        }
        let start_index = ctx.viewport(|viewport| viewport.this_pass.widgets.get_layer(layer).count());
        let result = add_contents(ui);
        let field = ctx.viewport(|viewport| {
            viewport.this_pass.widgets.get_layer(layer).skip(start_index).copied().find(is_input_field)
        });
        store_state(&ctx, field.map_or(FocusState::Idle, |field| FocusState::Granted(field.id)));
        if let Some(field) = field {
            let mut state = TextEdit::load_state(&ctx, field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(END_INDEX))));
            state.store(&ctx, field.id);
            ctx.memory_mut(|memory| memory.request_focus(field.id));
            ui.scroll_to_rect(field.rect, None);
        }
        result
    }

    /// Draws the fields that depend on a choice, and focuses the first if the choice `has_changed` in this pass.
    pub fn show_after_choice<R>(self, ui: &mut Ui, has_changed: bool, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
        if has_changed {
            self.request_focus(ui.ctx());
        }
        self.show(ui, add_contents)
    }
}

/// Returns `true` if `widget` is a text or number field, the only focusable form controls that sense clicks and drags.
fn is_input_field(widget: &WidgetRect) -> bool {
    widget.enabled && widget.sense.is_focusable() && widget.sense.senses_click() && widget.sense.senses_drag()
}

/// Returns `true` if focus was requested for a field that has not been drawn yet.
pub fn is_request_pending(ctx: &Context) -> bool {
    matches!(load_state(ctx), FocusState::Requested { .. })
}

/// Drops a request after its timeout, which does not run while `is_edit_running`. Call it at the end of each pass.
pub fn expire_request(ctx: &Context, is_edit_running: bool) {
    let FocusState::Requested { target, pass_number, deadline_frame } = load_state(ctx) else { return };
    let frame_number = ctx.cumulative_frame_nr();
    let deadline_frame = if is_edit_running { frame_number + REQUEST_TIMEOUT_FRAMES } else { deadline_frame };
    let is_pending = frame_number < deadline_frame;
    store_state(
        ctx,
        if is_pending { FocusState::Requested { target, pass_number, deadline_frame } } else { FocusState::Idle },
    );
    ctx.request_repaint();
}

/// Takes the focus from a new field if its first input is Ctrl+Z, which is meant to undo the addition.
/// Returns `true` if it did.
pub fn release_on_undo(ctx: &Context) -> bool {
    let FocusState::Granted(field) = load_state(ctx) else { return false };
    let (is_undo, has_edit) = ctx.input(|input| {
        let mut presses = input.events.iter().filter_map(shortcuts::get_pressed_key);
        let is_undo =
            presses.clone().any(|(key, modifiers)| key == Key::Z && modifiers.matches_exact(Modifiers::COMMAND));
        let has_text =
            input.events.iter().any(|event| matches!(event, Event::Text(_) | Event::Ime(ImeEvent::Commit(_))));
        (is_undo, has_text || presses.any(|(key, _)| [Key::Backspace, Key::Delete, Key::V, Key::X].contains(&key)))
    });
    let has_focus = ctx.memory(|memory| memory.has_focus(field));
    if is_undo || has_edit || !has_focus {
        store_state(ctx, FocusState::Idle);
    }
    let is_released = is_undo && has_focus && !has_edit;
    if is_released {
        ctx.memory_mut(|memory| memory.surrender_focus(field));
    }
    is_released
}
