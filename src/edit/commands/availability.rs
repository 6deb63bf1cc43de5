//! Command availability, the status message for each disabled command, and the state of toggles.

use std::sync::Arc;

use super::command::Command;
use crate::edit::documents::state::Documents;
use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::maps::doors::is_door_linked;
use crate::edit::maps::layers::plan_layer_shift;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::session::ProjectSession;
use crate::edit::tools::{Brush, Tool, Tools};
use crate::edit::view_options::ViewOptions;
use crate::format::FileKind;
use crate::model::limits::MAX_LAYERS;
use crate::model::{Document, Map};

type Availability = Result<(), StatusMessage>;

fn require_condition(condition: bool, message: StatusMessage) -> Availability {
    if condition { Ok(()) } else { Err(message) }
}

/// Read access to the parts of the editor that enable and check commands.
pub struct CommandState<'a> {
    pub session: &'a ProjectSession,
    pub tools: &'a Tools,
    pub view_options: &'a ViewOptions,
}

impl CommandState<'_> {
    /// Returns the reason why `command` is disabled, if it is.
    pub fn check_command(&self, command: Command) -> Availability {
        use {Command as C, StatusMessage as S};
        let Self { session, tools, view_options } = *self;
        let Documents { store, history } = &session.documents;
        let document = session.active_document().map(|(_, document)| document);
        let is_sheet = matches!(document, Some(Document::Tileset(_) | Document::Character(_)));
        let project_check = require_condition(session.files.directory.is_some(), S::NoProject);
        match command {
            C::NewProject | C::NewMap | C::NewTileset | C::NewCharacter | C::Open | C::OpenSample | C::Import => Ok(()),
            C::Recover | C::Quit | C::Shortcuts | C::GoToFile | C::CommandPalette => Ok(()),
            C::HidePanels | C::ToggleAnimation | C::ToggleHistory | C::ToggleProblems => Ok(()),
            C::LocalHistory | C::LocateMissingFile if document.is_some() => Ok(()),
            C::LocalHistory | C::LocateMissingFile | C::ProjectSettings | C::EditObjectTypes | C::ToggleWorldView => {
                project_check
            }
            C::Pack => project_check.and(require_condition(!session.list_files(FileKind::Map).is_empty(), S::NoMap)),
            C::Save | C::SaveAs | C::Close => require_condition(document.is_some(), S::NoDocument),
            C::SaveAll => require_condition(!store.unsaved_paths().is_empty(), S::AllSaved),
            C::NextTab => {
                require_condition(session.tabs.as_slice().len() > usize::from(!view_options.show_world), S::NoOtherTab)
            }
            C::ZoomIn | C::ZoomOut | C::ZoomActual | C::ZoomFit => {
                require_condition(view_options.show_world || is_sheet || session.active_map().is_some(), S::NoCanvas)
            }
            C::Undo => require_condition(history.undo_label().is_some() || tools.is_dragging(), S::NoUndo),
            C::Redo => require_condition(history.redo_label().is_some(), S::NoRedo),
            C::FindUsages => require_condition(tools.first_brush_tile().is_some(), S::NoBrush),
            // The sheet editor's selection is UI state, so it cannot be checked here.
            C::Deselect if view_options.show_world || is_sheet || session.playtest.is_active() => Ok(()),
            C::Deselect => {
                let (_, selection) = session.active_map().ok_or(S::NoSelection)?;
                let is_pending =
                    tools.tool == Tool::Paste || tools.placement.is_some() || tools.door_link_source.is_some();
                require_condition(!selection.is_empty() || is_pending || tools.is_dragging(), S::NoSelection)
            }
            C::Export | C::ExportAs | C::Play => require_condition(session.active_map().is_some(), S::NoMap),
            C::Cut | C::Copy | C::Delete => {
                require_condition(!self.require_visible_map()?.1.is_empty(), S::SelectionRequired)
            }
            C::Crop => require_condition(self.require_visible_map()?.1.cells.is_some(), S::CellSelectionRequired),
            C::Paste => self.require_visible_map().and(require_condition(tools.clipboard.is_some(), S::ClipboardEmpty)),
            C::LinkDoor => {
                self.require_visible_map()?;
                require_condition(session.selected_object().is_some_and(|object| !object.id.is_empty()), S::NoDoor)
            }
            C::FollowDoor => {
                self.require_visible_map()?;
                require_condition(session.selected_object().and_then(is_door_linked) == Some(true), S::NoLinkedDoor)
            }
            C::FlipHorizontal | C::FlipVertical => self.require_visible_map().and(self.check_brush_transform()),
            C::RotateLeft | C::RotateRight => match self.require_visible_map()?.1.entity {
                Some(EntityId::Character(_)) => Ok(()),
                Some(EntityId::Object { .. }) | None => self.check_brush_transform(),
            },
            C::AddLayer | C::AddObjectLayer | C::AddDataLayer | C::AddImageLayer => {
                require_condition(self.require_visible_map()?.0.layers.len() < MAX_LAYERS, S::LayerLimit)
            }
            C::RaiseLayer | C::LowerLayer => {
                let (map, selection) = self.require_visible_map()?;
                plan_layer_shift(map, selection.layer, command == C::RaiseLayer).map(drop)
            }
            C::RemoveLayer => require_condition(!self.require_visible_map()?.0.layers.is_empty(), S::NoLayer),
            C::StampTool
            | C::TerrainTool
            | C::FillTool
            | C::RectangleTool
            | C::EllipseTool
            | C::ScatterTool
            | C::EraseTool
            | C::SelectTool
            | C::WandTool
            | C::SameTileTool
            | C::MoveTool
            | C::CharacterTool
            | C::InspectDepth
            | C::ToggleAllLayers
            | C::ToggleRandomMode
            | C::SelectAll
            | C::PinTerrain
            | C::Resize
            | C::AddTileset
            | C::MakePlayable
            | C::ToggleGrid
            | C::DimOtherLayers
            | C::ToggleMinimap
            | C::ShowPassage
            | C::ShowFootLines
            | C::ShowScreen => self.require_visible_map().map(drop),
        }
    }

    /// Returns the active map unless the world view covers it, which would hide an edit.
    fn require_visible_map(&self) -> Result<(&Arc<Map>, &MapSelection), StatusMessage> {
        let active_map = self.session.active_map().ok_or(StatusMessage::NoMap)?;
        require_condition(!self.view_options.show_world, StatusMessage::UnavailableInWorldView).map(|()| active_map)
    }

    fn check_brush_transform(&self) -> Availability {
        require_condition(self.tools.brush.is_some(), StatusMessage::NoBrush)?;
        require_condition(self.tools.tool.uses_brush(), StatusMessage::NoPaintTool)
    }

    /// Returns whether the toggle or tool `command` is active, or `None` if it is neither.
    pub fn get_toggle_state(&self, command: Command) -> Option<bool> {
        let paints_terrain = self.tools.brush.as_ref().is_some_and(Brush::is_terrain);
        match command {
            Command::ToggleGrid => Some(self.view_options.show_grid),
            Command::DimOtherLayers => Some(self.view_options.dim_other_layers),
            Command::ShowPassage => Some(self.view_options.show_passage),
            Command::ShowFootLines => Some(self.view_options.show_foot_lines),
            Command::ShowScreen => Some(self.view_options.show_screen),
            Command::Play => Some(self.session.playtest.is_active()),
            Command::ToggleMinimap => Some(self.view_options.show_minimap),
            Command::ToggleWorldView => Some(self.view_options.show_world),
            Command::ToggleHistory => Some(self.view_options.show_history),
            Command::ToggleProblems => Some(self.view_options.show_problems),
            Command::ToggleRandomMode => Some(self.tools.is_random),
            Command::ToggleAllLayers => Some(self.tools.all_layers),
            Command::ToggleAnimation => Some(!self.view_options.animation_paused),
            Command::HidePanels => Some(self.view_options.panels_hidden),
            Command::StampTool | Command::TerrainTool => {
                Some(self.tools.tool == Tool::Stamp && paints_terrain == (command == Command::TerrainTool))
            }
            _ => command.tool().map(|tool| tool == self.tools.tool),
        }
    }
}
