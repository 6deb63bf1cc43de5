//! Checks for out-of-bounds characters and door targets, and for duplicate players.

use crate::check::diagnostic::{Diagnostic, DiagnosticTarget};
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, get_character_position};
use crate::model::{Behavior, Object};
use crate::play::TriggerArea;

pub fn check_characters(context: &MapContext) -> Vec<Diagnostic> {
    let (map, mut has_player, mut diagnostics) = (&context.map, false, Vec::new());
    for (index, character) in map.characters.iter().enumerate() {
        let (target, cell) = (DiagnosticTarget::Character(index), get_character_position(map, character).cell);
        let is_player = character.behavior == Behavior::Player;
        if !map.cell_bounds().contains(cell) {
            // A character without actions may be a decoration that is partly visible at the edge.
            let is_error = is_player || !character.actions.is_empty();
            diagnostics.push(Diagnostic {
                is_error,
                ..create_out_of_bounds_diagnostic(context, &character.name).with_location(target, cell)
            });
        }
        if is_player && std::mem::replace(&mut has_player, true) {
            diagnostics.push(
                Diagnostic::new(DiagnosticKind::DuplicatePlayer { name: (&character.name).into() }, &context.path)
                    .with_location(target, cell),
            );
        }
    }
    diagnostics
}

/// Returns a diagnostic if the door target `object` is neither inside the map of `context` nor adjacent to its edge.
pub fn check_door_target(context: &MapContext, target: DiagnosticTarget, object: &Object) -> Option<Diagnostic> {
    let (map, area) = (&context.map, TriggerArea::new(object, context.map.tile));
    let bounds = area.bounds.translate(map.wrap_position(area.center) - area.center);
    let is_outside = !bounds.intersects(&map.cell_bounds().inflate(1, 1));
    is_outside.then(|| create_out_of_bounds_diagnostic(context, &object.id).with_location(target, area.center))
}

fn create_out_of_bounds_diagnostic(context: &MapContext, name: &str) -> Diagnostic {
    let (column_count, row_count) = context.map.size.to_tuple();
    Diagnostic::new(DiagnosticKind::OutsideMap { name: name.into(), column_count, row_count }, &context.path)
}
