//! The buttons that remove an item from a list or move it up.

use eframe::egui::Ui;
use lucide_icons::Icon;
use rust_i18n::t;

use crate::ui::widgets::show_icon_button;

/// A list modification that is deferred until iteration over the list has finished.
#[derive(Default)]
pub enum ListEdit {
    #[default]
    Unchanged,
    Remove(usize),
    MoveUp(usize),
}

impl ListEdit {
    /// Shows the remove and move-up buttons for the item at `index`, and records a click in `self`.
    pub fn show_buttons(&mut self, ui: &mut Ui, index: usize, remove_label_key: &str) {
        if show_icon_button(ui, Icon::X, &t!(remove_label_key)).clicked() {
            *self = Self::Remove(index);
        }
        if index > 0 && show_icon_button(ui, Icon::ArrowUp, &t!("action.raise")).clicked() {
            *self = Self::MoveUp(index);
        }
    }

    pub fn apply_to_list<T>(self, list: &mut Vec<T>) {
        match self {
            Self::Unchanged => {}
            Self::Remove(index) => drop(list.remove(index)),
            Self::MoveUp(index) => list.swap(index - 1, index),
        }
    }
}
