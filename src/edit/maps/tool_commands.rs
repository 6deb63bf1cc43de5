//! The commands that change the tool, the brush or the selection. Each says so if it had no effect.

use super::layer_selection::select_layer_for_brush;
use super::map_edit::MapEdit;
use super::operations::apply_map_edit;
use crate::edit::commands::command::Command;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::EditorJobs;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::playtest::Playtest;
use crate::edit::tools::{Brush, CellSelection, Placement, Tool};
use crate::model::Character;

/// Calls `update`, and returns `unchanged_message` if the tool, the brush and the selection are the same afterwards.
fn require_change(
    workspace: &mut Workspace<'_>,
    unchanged_message: StatusMessage,
    update: impl FnOnce(&mut Workspace<'_>),
) -> ActionResult {
    let read_state = |workspace: &Workspace<'_>| {
        let (tools, selection) = (&workspace.tools, workspace.active_map().map(|(_, selection)| selection.clone()));
        (tools.tool, tools.brush.clone(), tools.placement.clone(), tools.door_link_source.clone(), selection)
    };
    let old_state = read_state(workspace);
    update(workspace);
    if read_state(workspace) == old_state { Err(unchanged_message.into()) } else { Ok(()) }
}

/// Selects the tool that [`Command::tool`] gives for `command`.
pub fn activate_tool(workspace: &mut Workspace<'_>, command: Command) -> ActionResult {
    let tool = command.tool().ok_or(StatusMessage::TargetMissing)?;
    require_change(workspace, StatusMessage::ToolActive { command }, |workspace| {
        if tool == Tool::Stamp {
            workspace.tools.update_brush(Brush::into_plain_tile);
        }
        workspace.select_tool(tool);
    })
}

pub fn select_next_terrain(workspace: &mut Workspace<'_>, notifications: &mut Notifications) -> ActionResult {
    let (_, map, _) = workspace.require_active_map()?;
    let brush = workspace.tools.find_next_terrain(map, workspace.assets()).ok_or(StatusMessage::NoTerrain)?;
    require_change(workspace, StatusMessage::ToolActive { command: Command::TerrainTool }, |workspace| {
        workspace.select_tool(Tool::Stamp);
        select_brush(workspace, notifications, brush);
    })
}

pub fn select_next_character(workspace: &mut Workspace<'_>) -> ActionResult {
    let placement = workspace.tools.find_next_character(workspace.assets()).ok_or(StatusMessage::NoCharacterSheet)?;
    require_change(workspace, StatusMessage::ToolActive { command: Command::CharacterTool }, |workspace| {
        start_placement(workspace, placement)
    })
}

pub fn start_placement(workspace: &mut Workspace<'_>, placement: Placement) {
    workspace.select_tool(Tool::Move);
    workspace.tools.placement = Some(placement);
}

/// Selects `brush`, a tool that paints with it, and a layer that suits it.
pub fn select_brush(workspace: &mut Workspace<'_>, notifications: &mut Notifications, brush: Brush) {
    select_layer_for_brush(workspace, notifications, &brush);
    workspace.tools.brush = Some(brush);
    workspace.select_tool(if workspace.tools.tool.uses_brush() { workspace.tools.tool } else { Tool::Stamp });
}

pub fn flip_brush(workspace: &mut Workspace<'_>, is_horizontal: bool) -> ActionResult {
    require_change(workspace, StatusMessage::BrushUnchanged, |workspace| {
        workspace.tools.update_brush(|brush| brush.apply_flip(is_horizontal))
    })
}

/// Rotates the selected character, or else the brush, clockwise by `quarter_turns`.
pub fn rotate_selection_or_brush(
    workspace: &mut Workspace<'_>,
    jobs: &mut EditorJobs,
    quarter_turns: usize,
) -> ActionResult {
    if let Some((map, &MapSelection { entity: Some(EntityId::Character(index)), .. })) = workspace.active_map() {
        let character = map.characters.get(index).ok_or(StatusMessage::TargetMissing)?.clone();
        let facing = (0..quarter_turns).fold(character.facing, |facing, _| facing.rotate_clockwise());
        return apply_map_edit(workspace, jobs, MapEdit::SetCharacter(index, Character { facing, ..character }));
    }
    require_change(workspace, StatusMessage::BrushUnchanged, |workspace| {
        for _ in 0..quarter_turns {
            workspace.tools.update_brush(Brush::rotate_clockwise);
        }
    })
}

pub fn select_all_cells(workspace: &mut Workspace<'_>) -> ActionResult {
    let cells = CellSelection::from_rects([workspace.require_active_map()?.1.cell_bounds()]);
    require_change(workspace, StatusMessage::AllSelected, |workspace| {
        workspace.update_selection(|selection| (selection.cells, selection.entity) = (cells, None));
    })
}

/// Cancels the first of these that applies: the world view, the playtest, the pending tool operation, the selection.
pub fn cancel_or_deselect(workspace: &mut Workspace<'_>, playtest: &mut Playtest) {
    let tools = &mut *workspace.tools;
    if workspace.view_options.show_world {
        workspace.view_options.show_world = false;
    } else if playtest.is_active() && !tools.is_dragging() {
        playtest.stop_game();
    } else if workspace.tabs.active_map(workspace.documents.assets()).is_none() {
        // The UI clears the sheet editor's selection.
    } else if tools.tool == Tool::Paste {
        tools.select_tool(Tool::Move);
    } else if tools.is_dragging() || tools.placement.is_some() || tools.door_link_source.is_some() {
        tools.select_tool(tools.tool);
    } else {
        workspace.update_selection(|selection| (selection.cells, selection.entity) = (None, None));
    }
}
