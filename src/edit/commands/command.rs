//! The command table, from which the menus, the keyboard shortcuts and the manual are generated.

use rust_i18n::t;

use crate::edit::tools::{SelectionMode, Tool};
use crate::message::{Localize, Translator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    View,
    Map,
    Layer,
    Play,
    Help,
}

impl Menu {
    /// Every menu with the translation key of its title.
    pub const ALL: [(Self, &'static str); 7] = [
        (Self::File, "menu.file"),
        (Self::Edit, "menu.edit"),
        (Self::View, "menu.view"),
        (Self::Map, "menu.map"),
        (Self::Layer, "menu.layer"),
        (Self::Play, "menu.play"),
        (Self::Help, "menu.help"),
    ];
}

macro_rules! commands {
    ($($menu:ident { $([$($command:ident $name:literal $($key:literal)*,)*])* })*) => {
        /// An action without parameters, which a menu item or a shortcut can run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($($command,)*)*)* }

        impl Command {
            pub const ALL: &'static [Self] = &[$($($(Self::$command,)*)*)*];

            /// Returns the translation key of the command's name.
            pub fn translation_key(self) -> &'static str {
                match self { $($($(Self::$command => concat!("command.", $name),)*)*)* }
            }

            /// Returns the default keyboard shortcuts. `Ctrl` means `Cmd` on macOS.
            pub fn default_shortcuts(self) -> &'static [&'static str] {
                match self { $($($(Self::$command => &[$($key),*],)*)*)* }
            }
        }

        impl Menu {
            /// Returns the menu's commands, grouped as between separators.
            pub fn command_groups(self) -> &'static [&'static [Command]] {
                match self { $(Self::$menu => &[$(&[$(Command::$command),*]),*],)* }
            }
        }
    };
}

commands! {
    File {
        [NewProject "new_project", NewMap "new_map" "Ctrl+N", NewTileset "new_tileset", NewCharacter "new_character",]
        [Open "open" "Ctrl+O", GoToFile "go_to_file" "Ctrl+P",]
        [ProjectSettings "project_settings", EditObjectTypes "edit_kinds",]
        [Save "save" "Ctrl+S", SaveAs "save_as" "Ctrl+Shift+S", SaveAll "save_all" "Ctrl+Alt+S",]
        [LocalHistory "local_history", Recover "recover", LocateMissingFile "locate",]
        [Import "import", Export "export" "Ctrl+E", ExportAs "export_as" "Ctrl+Shift+E", Pack "pack",]
        [Close "close" "Ctrl+W", Quit "quit" "Ctrl+Q",]
    }
    Edit {
        [Undo "undo" "Ctrl+Z", Redo "redo" "Ctrl+Y" "Ctrl+Shift+Z",]
        [Cut "cut" "Ctrl+X", Copy "copy" "Ctrl+C", Paste "paste" "Ctrl+V", ToggleAllLayers "all_layers" "A",]
        [SelectAll "select_all" "Ctrl+A", Deselect "deselect" "Escape", Delete "delete" "Delete" "Backspace",]
        [FlipHorizontal "flip_across" "X", FlipVertical "flip_down" "Y", RotateRight "turn_right" "Z", RotateLeft "turn_left" "Shift+Z", ToggleRandomMode "random" "D", PinTerrain "pin" "N",]
        [FindUsages "find_uses" "Ctrl+F", CommandPalette "run_command" "Ctrl+Shift+P",]
    }
    View {
        [ZoomIn "zoom_in" "Ctrl+Plus" "Ctrl+Equals", ZoomOut "zoom_out" "Ctrl+Minus", ZoomActual "zoom_actual" "Ctrl+0", ZoomFit "zoom_fit" "Ctrl+Slash",]
        [ToggleGrid "grid" "Ctrl+G", DimOtherLayers "dim_others" "H", ToggleAnimation "animate", HidePanels "hide_panels" "Tab",]
        [ToggleMinimap "minimap" "M", ToggleWorldView "world" "Ctrl+M", ToggleHistory "history" "Ctrl+H", ToggleProblems "problems" "F8",]
        [NextTab "next_tab" "Ctrl+Tab",]
    }
    Map {
        [StampTool "stamp" "B", TerrainTool "terrain" "T", FillTool "fill" "F", RectangleTool "rectangle" "P", EllipseTool "ellipse" "Shift+P", ScatterTool "scatter" "K", EraseTool "erase" "E",]
        [SelectTool "select" "R", WandTool "wand" "W", SameTileTool "same_tile" "S",]
        [MoveTool "move" "V", CharacterTool "character" "C", LinkDoor "wire_door" "L", FollowDoor "follow_door",]
        [Resize "resize", Crop "crop", AddTileset "add_tileset", MakePlayable "make_playable",]
    }
    Layer {
        [AddLayer "add_layer" "Ctrl+Shift+N", AddImageLayer "add_picture", AddObjectLayer "add_objects", AddDataLayer "add_data",]
        [RaiseLayer "raise_layer" "Ctrl+Shift+Up", LowerLayer "lower_layer" "Ctrl+Shift+Down", RemoveLayer "remove_layer",]
    }
    Play {
        [Play "play" "F5",]
        [ShowPassage "show_passage", ShowFootLines "show_foot_lines", ShowScreen "show_screen", InspectDepth "explain" "I",]
    }
    Help {
        [OpenSample "open_sample", Shortcuts "shortcuts" "F1",]
    }
}

impl Localize for Command {
    fn localize(&self, translator: Translator<'_>) -> String {
        let key = self.translation_key();
        translator(key).unwrap_or_else(|| t!(key, locale = "en")).into_owned()
    }
}

impl Command {
    /// Returns the tool that the command selects, if any.
    pub fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::StampTool => Tool::Stamp,
            Self::FillTool => Tool::Fill,
            Self::RectangleTool => Tool::Rectangle,
            Self::EraseTool => Tool::Erase,
            Self::EllipseTool => Tool::Ellipse,
            Self::ScatterTool => Tool::Scatter,
            Self::SelectTool => Tool::Select(SelectionMode::Rectangle),
            Self::WandTool => Tool::Select(SelectionMode::Wand),
            Self::SameTileTool => Tool::Select(SelectionMode::SameTile),
            Self::MoveTool => Tool::Move,
            Self::InspectDepth => Tool::InspectDepth,
            _ => return None,
        })
    }
}
