//! The property form for the selected tiles.

use std::mem::discriminant;
use std::num::NonZeroU32;

use eframe::egui::{Button, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::gestures::iter_pending_suggestions;
use super::state::{SheetEditorState, SheetTool, SheetToolOptions, dispatch_edit};
use crate::edit::Action;
use crate::edit::sheets::{MAX_FOOT_OFFSET, ReshapeOperation, TilesetEdit};
use crate::inspect::ObjectCategory;
use crate::model::{AssetPath, AutotileLayout, Depth, Frame, Passage, Terrain, Tileset};
use crate::ui::focus::FocusTarget;
use crate::ui::forms::{self, edit_number, edit_text, show_combo_box, show_row};
use crate::ui::widgets::{UiContext, show_help_text, show_icon_toggle};

pub fn edit_depth(ui: &mut Ui, depth: &mut Depth, shows_foot: bool) {
    let variants = [
        (Depth::Flat, "depth.flat"),
        (Depth::Upright { foot: 0 }, "depth.upright"),
        (Depth::Bush { rows: 6, alpha: 0 }, "depth.bush"),
    ];
    show_combo_box(ui, depth, &variants, 92.0, |a, b| discriminant(a) == discriminant(b));
    let set_label =
        |response: eframe::egui::Response, key| drop(response.accessible_name(t!(key)).on_hover_text(t!(key)));
    match depth {
        Depth::Upright { foot } if shows_foot => {
            set_label(edit_number(ui, foot, -MAX_FOOT_OFFSET..=MAX_FOOT_OFFSET), "depth.foot")
        }
        Depth::Bush { rows, alpha } => {
            set_label(edit_number(ui, rows, 0..=4096), "depth.rows");
            set_label(edit_number(ui, alpha, 0..=255), "depth.alpha");
        }
        _ => {}
    }
}

pub fn edit_passage(ui: &mut Ui, passage: &mut Passage) {
    let variants = [
        (Passage::Open, "passage.open"),
        (Passage::Solid, "passage.solid"),
        (Passage::Sides { down: false, left: false, right: false, up: false }, "passage.sides"),
        (Passage::Counter, "passage.counter"),
        (Passage::Below, "passage.below"),
    ];
    show_combo_box(ui, passage, &variants, 92.0, |a, b| discriminant(a) == discriminant(b));
    if let Passage::Sides { down, left, right, up } = passage {
        ui.spacing_mut().item_spacing.x = 0.0;
        let sides = [
            (left, Icon::PanelLeft, "passage.left"),
            (up, Icon::PanelTop, "passage.up"),
            (down, Icon::PanelBottom, "passage.down"),
            (right, Icon::PanelRight, "passage.right"),
        ];
        for (blocked, icon, key) in sides {
            *blocked ^= show_icon_toggle(ui, icon, &t!(key), *blocked).clicked();
        }
    }
}

pub fn show(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    path: &AssetPath,
    tileset: &Tileset,
    state: &mut SheetEditorState,
) {
    let (Some(block), Some(id)) =
        (state.selection.map(|block| tileset.expand_to_whole_tiles(block)), state.selected_tile(tileset))
    else {
        return show_help_text(ui, &t!("workshop.select"));
    };
    let (original, is_single_tile) = (tileset.tile(id), tileset.tile_bounds(id) == block);
    show_row(ui, "form.size", |ui| {
        ui.label(format!("{} × {}", block.width(), block.height()));
        let can_split = tileset.multi_cell_tiles().any(|(_, cells)| cells.intersects(&block));
        for (key, change, is_enabled) in [
            ("workshop.join", ReshapeOperation::Join(block), !is_single_tile),
            ("workshop.split", ReshapeOperation::Split(block), can_split),
        ] {
            if is_enabled && ui.button(t!(key)).on_hover_text(t!("workshop.join_tip")).clicked() {
                context.dispatch(Action::ReshapeTiles(path.clone(), vec![change]));
            }
        }
    });
    let mut edited = original.clone();
    show_row(ui, "workshop.depth", |ui| edit_depth(ui, &mut edited.depth, true));
    show_row(ui, "workshop.passage", |ui| edit_passage(ui, &mut edited.passage));
    if is_single_tile {
        show_row(ui, "workshop.weight", |ui| {
            edit_number(ui, &mut edited.weight, 0..=1000).on_hover_text(t!("workshop.weight_tip"))
        });
        edit_text(ui, "form.kind", &mut edited.kind);
        if tileset.sheet.is_some() && block.area() == 1 {
            edit_terrain(ui, &mut edited.terrain);
        }
        edit_animation(ui, &mut edited.frames, state);
        forms::edit_fields(ui, path, &mut edited.fields);
    }
    let edits = [
        (edited.depth != original.depth).then_some(TilesetEdit::SetDepth(block, edited.depth)),
        (edited.passage != original.passage).then_some(TilesetEdit::SetPassage(block, edited.passage)),
        (edited.weight != original.weight).then_some(TilesetEdit::SetWeight(id, edited.weight)),
        (edited.kind != original.kind).then_some(TilesetEdit::SetKind(id, edited.kind)),
        (edited.terrain != original.terrain).then_some(TilesetEdit::SetTerrain(id, edited.terrain)),
        (edited.frames != original.frames).then_some(TilesetEdit::SetFrames(id, edited.frames)),
        (edited.fields != original.fields).then_some(TilesetEdit::SetFields(id, edited.fields)),
    ];
    for edit in edits.into_iter().flatten() {
        dispatch_edit(context, path, edit);
    }
}

fn edit_terrain(ui: &mut Ui, terrain: &mut Option<Terrain>) {
    let mut layout = terrain.as_ref().map(|terrain| terrain.layout.clone());
    let table = layout.clone().filter(|layout| layout.table().is_some()).map(|table| (Some(table), "terrain.table"));
    let blocks = [
        (AutotileLayout::Patch(None), "terrain.patch"),
        (AutotileLayout::Xp, "terrain.xp"),
        (AutotileLayout::Floor, "terrain.floor"),
        (AutotileLayout::Wall, "terrain.wall"),
        (AutotileLayout::Waterfall, "terrain.waterfall"),
        (AutotileLayout::Wolf, "terrain.wolf"),
        (AutotileLayout::Shore(0), "terrain.shore"),
        (AutotileLayout::DeepSea, "terrain.deep_sea"),
    ];
    let options: Vec<_> = [(None, "terrain.none")]
        .into_iter()
        .chain(blocks.map(|(layout, key)| (Some(layout), key)))
        .chain(table)
        .collect();
    show_row(ui, "terrain.title", |ui| {
        show_combo_box(ui, &mut layout, &options, ui.available_width(), |a, b| {
            a.as_ref().map(discriminant) == b.as_ref().map(discriminant)
        })
    });
    let is_added = terrain.is_none() && layout.is_some();
    *terrain = layout.map(|layout| match terrain.take() {
        Some(original) => Terrain { layout, ..original },
        None => Terrain::new("", layout),
    });
    FocusTarget::new("terrain name").show_after_choice(ui, is_added, |ui| {
        if let Some(terrain) = terrain {
            edit_text(ui, "form.name", &mut terrain.name);
        }
    });
}

fn edit_animation(ui: &mut Ui, frames: &mut Vec<Frame>, state: &mut SheetEditorState) {
    show_row(ui, "workshop.animation", |ui| {
        if ui.add(Button::new(t!("workshop.add_frames")).selected(state.tool == SheetTool::Frames)).clicked() {
            state.tool = if state.tool == SheetTool::Frames { SheetTool::Select } else { SheetTool::Frames };
        }
    });
    let mut reorder = forms::ListEdit::default();
    for (index, frame) in frames.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            ui.add_sized([76.0, 22.0], eframe::egui::Label::new(format!("{:?}", frame.at)));
            let mut duration_ms = frame.ms.get();
            edit_number(ui, &mut duration_ms, 1..=600_000).accessible_name(t!("workshop.frame_ms", number = index + 1));
            frame.ms = NonZeroU32::new(duration_ms).unwrap_or(frame.ms);
            ui.weak("ms");
            reorder.show_buttons(ui, index, "workshop.remove_frame");
        });
    }
    reorder.apply_to_list(frames);
}

pub fn get_category_key(category: ObjectCategory) -> &'static str {
    match category {
        ObjectCategory::Tree => "thing.tree",
        ObjectCategory::Sign => "thing.sign",
        ObjectCategory::House => "thing.house",
        ObjectCategory::Other => "thing.other",
    }
}

pub fn show_upright_suggestions(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    path: &AssetPath,
    tileset: &Tileset,
    options: &mut SheetToolOptions,
) {
    options.shows_suggestions = true;
    let pending: Vec<_> = iter_pending_suggestions(context.editor, tileset)
        .map(|suggestion| ReshapeOperation::JoinUpright(suggestion.cells, suggestion.foot))
        .collect();
    show_help_text(ui, &t!(if pending.is_empty() { "workshop.no_suggestions" } else { "workshop.about_suggestions" }));
    if !pending.is_empty() && ui.button(t!("workshop.accept_all", count = pending.len())).clicked() {
        context.dispatch(Action::ReshapeTiles(path.clone(), pending));
    }
}
