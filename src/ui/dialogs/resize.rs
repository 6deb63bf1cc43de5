//! The resize dialog: adds or removes cells at each edge, shifts the map, and changes its tile size.

use eframe::egui::Ui;
use rust_i18n::t;

use super::modal::show_dialog_buttons;
use crate::edit::{Action, MapEdit};
use crate::geometry::{CellOffset, CellRect, PixelSize};
use crate::model::Map;
use crate::model::limits::{MAP_SIDE, TILE_SIDE};
use crate::ui::forms::{edit_number, edit_number_pair, show_row};
use crate::ui::widgets::show_help_text;

#[derive(Default)]
pub struct ResizeForm {
    /// The number of cells to add at the left, right, top and bottom edges. Negative values remove cells.
    added_cells: [i32; 4],
    shift: CellOffset,
    tile_size: Option<PixelSize>,
}

impl ResizeForm {
    pub fn show(&mut self, ui: &mut Ui, map: &Map) -> Option<Action> {
        let range = -*MAP_SIDE.end()..=*MAP_SIDE.end();
        show_help_text(ui, &t!("resize.about"));
        for (key, cells) in
            ["resize.left", "resize.right", "resize.top", "resize.bottom"].into_iter().zip(&mut self.added_cells)
        {
            show_row(ui, key, |ui| edit_number(ui, cells, range.clone()));
        }
        edit_number_pair(ui, "resize.shift", [&mut self.shift.x, &mut self.shift.y], range);
        let [left, right, top, bottom] = self.added_cells;
        let area = CellRect::new((-left, -top).into(), map.cell_bounds().max + CellOffset::new(right, bottom))
            .translate(-self.shift);
        show_row(ui, "grid.result", |ui| ui.label(format!("{} × {}", area.width(), area.height())));
        let tile_size = self.tile_size.get_or_insert(map.tile);
        edit_number_pair(ui, "dialog.tile", [&mut tile_size.width, &mut tile_size.height], TILE_SIDE);
        let is_valid = MAP_SIDE.contains(&area.width()) && MAP_SIDE.contains(&area.height());
        show_dialog_buttons(
            ui,
            ("import.apply", is_valid.then_some(Action::EditMap(MapEdit::Resize(area, *tile_size)))),
            None,
        )
    }
}
