//! The dialogs for importing, exporting and packing.

use std::num::NonZeroU16;
use std::path::Path;

use eframe::egui::{Label, ScrollArea, Ui};
use rust_i18n::t;

use super::modal::show_dialog_buttons;
use super::path_field::PathField;
use crate::edit::{Action, Editor, ExportKind, ExportRequest, MapEdit};
use crate::export::ImageRequest;
use crate::format::import::postprocess::{CollisionCandidate, CollisionSource, find_collision_candidates, infer_roles};
use crate::geometry::cells_to_pixel_rect;
use crate::model::Role;
use crate::ui::forms::{ROLE_OPTIONS, edit_number, show_combo_box, show_row};
use crate::ui::widgets::show_help_text;

/// The kind and file extension of each export format, with the translation key of its name.
const EXPORT_FORMATS: [((ExportKind, &str), &str); 6] = [
    ((ExportKind::Flat, "ron"), "export.flat_ron"),
    ((ExportKind::Flat, "json"), "export.flat_json"),
    ((ExportKind::Tiled, "tmx"), "export.tiled_xml"),
    ((ExportKind::Tiled, "tmj"), "export.tiled_json"),
    ((ExportKind::Image, "png"), "export.still"),
    ((ExportKind::Image, "gif"), "export.gif"),
];

pub struct ExportForm {
    path_field: PathField,
    format: (ExportKind, &'static str),
    image_options: ImageRequest,
}

impl ExportForm {
    pub fn new(base_directory: &Path, editor: &Editor) -> Self {
        let name = editor.active_document().map_or_default(|(path, _)| format!("export/{}", path.stem()));
        let is_last_used = |(_, extension): &(_, &str)| editor.settings.export_extension.as_deref() == Some(*extension);
        let format =
            EXPORT_FORMATS.into_iter().map(|(format, _)| format).find(is_last_used).unwrap_or(EXPORT_FORMATS[0].0);
        Self {
            path_field: PathField::new(base_directory, name, Some(format.1)),
            format,
            image_options: ImageRequest::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<Action> {
        let Some((map, selection)) = editor.active_map() else { return Some(Action::DismissPrompt) };
        show_row(ui, "export.format", |ui| show_combo_box(ui, &mut self.format, &EXPORT_FORMATS, 300.0, PartialEq::eq));
        self.path_field.extension = Some(self.format.1.into());
        self.path_field.show(ui);
        let image_options = &mut self.image_options;
        for (key, factor) in
            [("export.scale", &mut image_options.scale), ("export.reduce", &mut image_options.downscale_factor)]
                .into_iter()
                .filter(|_| self.format.0 == ExportKind::Image)
        {
            let mut value = factor.get();
            show_row(ui, key, |ui| edit_number(ui, &mut value, 1..=1024));
            *factor = NonZeroU16::new(value).unwrap_or(*factor);
        }
        if self.format.0 == ExportKind::Image {
            let (mut is_selection_only, mut is_active_layer_only) =
                (image_options.region.is_some(), image_options.layers.is_some());
            ui.add_enabled_ui(selection.cells.is_some(), |ui| {
                ui.checkbox(&mut is_selection_only, t!("export.selection"))
            });
            ui.checkbox(&mut is_active_layer_only, t!("export.layer"));
            image_options.region = selection
                .cells
                .as_ref()
                .filter(|_| is_selection_only)
                .map(|cells| cells_to_pixel_rect(cells.bounds(), map.tile));
            image_options.layers = is_active_layer_only.then(|| vec![selection.layer]);
        }
        show_help_text(ui, &t!("export.again"));
        let export = self.path_field.path().map(|output_path| ExportRequest {
            kind: self.format.0,
            output_path,
            image_options: image_options.clone(),
        });
        show_dialog_buttons(
            ui,
            ("export.title", export.map(|export| Action::Export { request: export, overwrite: false })),
            None,
        )
    }
}

pub fn show_import_form(ui: &mut Ui, source_field: &mut PathField, base_directory: &Path) -> Option<Action> {
    ui.add(Label::new(t!("import.about")).wrap());
    source_field.show(ui);
    let paths = source_field.path().map(|source_path| {
        (
            crate::model::AssetPath::new(base_directory.join(if source_path.is_dir() {
                source_path.name()
            } else {
                source_path.stem()
            })),
            source_path,
        )
    });
    for (output_directory, _) in paths.iter() {
        show_help_text(ui, &t!("import.into", directory = output_directory));
    }
    show_dialog_buttons(
        ui,
        (
            "import.title",
            paths.map(|(output_directory, source_path)| Action::Import {
                source: source_path,
                output_directory,
                overwrite: false,
            }),
        ),
        None,
    )
}

pub fn show_pack_form(ui: &mut Ui, destination_field: &mut PathField, standalone: &mut bool) -> Option<Action> {
    ui.radio_value(standalone, false, t!("export.archive"));
    ui.radio_value(standalone, true, t!("export.standalone"));
    destination_field.extension = Some(if *standalone { std::env::consts::EXE_EXTENSION } else { "zip" }.into());
    destination_field.show(ui);
    show_dialog_buttons(
        ui,
        (
            "export.pack",
            destination_field.path().map(|output_path| Action::Pack {
                output_path,
                standalone: *standalone,
                overwrite: false,
            }),
        ),
        None,
    )
}

/// The detected layer roles and collision sources of an imported map, for the user to confirm.
pub struct MakePlayableForm {
    roles: Vec<Role>,
    collision_candidates: Vec<CollisionCandidate>,
}

impl MakePlayableForm {
    pub fn new(editor: &Editor) -> Self {
        let detected =
            editor.active_map().map(|(map, _)| (infer_roles(map), find_collision_candidates(map, editor.assets())));
        let (roles, collision_candidates) = detected.unwrap_or_default();
        Self { roles, collision_candidates }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<Action> {
        let Some((map, _)) = editor.active_map() else { return Some(Action::DismissPrompt) };
        let height = ui.ctx().content_rect().height() * 0.5;
        ui.columns_const(|[left, right]| {
            show_help_text(left, &t!("import.roles"));
            ScrollArea::vertical().id_salt("roles").max_height(height).show(left, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for (layer, role) in
                    map.layers.iter().zip(&mut self.roles).rev().filter(|(layer, _)| layer.objects().is_empty())
                {
                    ui.horizontal(|ui| {
                        ui.name_inputs(&layer.name, |ui| show_combo_box(ui, role, &ROLE_OPTIONS, 104.0, PartialEq::eq));
                        ui.add(Label::new(&layer.name).truncate());
                    });
                }
            });
            show_help_text(right, &t!("import.walls"));
            ScrollArea::vertical().id_salt("walls").max_height(height).show(right, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for CollisionCandidate { source, name, is_likely: likely } in &mut self.collision_candidates {
                    let key = match source {
                        CollisionSource::Layer(_) | CollisionSource::Number(..) => "import.layer",
                        CollisionSource::ObjectType(_) => "import.kind",
                        CollisionSource::TileFlag(_) => "import.flag",
                        CollisionSource::SolidTiles => "import.solid",
                    };
                    ui.checkbox(likely, t!(key, name = name));
                }
            });
        });
        let sources = self
            .collision_candidates
            .iter()
            .filter(|candidate| candidate.is_likely)
            .map(|candidate| candidate.source.clone())
            .collect();
        show_dialog_buttons(
            ui,
            ("import.apply", Some(Action::EditMap(MapEdit::MakePlayable(self.roles.clone(), sources)))),
            None,
        )
    }
}
