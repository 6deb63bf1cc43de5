//! The kinds of diagnostic, with their messages and their representation in JSON reports.

use super::cause::ErrorCause;
use crate::message::{Quoted, define_messages};
use crate::model::TileId;

define_messages! {
    /// The defect that a [`Diagnostic`](super::Diagnostic) reports. `name` is the name of a character or an object,
    /// and `target` is a link in the form `path` or `path#object`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum DiagnosticKind {
        /// A file cannot be parsed.
        MalformedFile { file_name: String, cause: ErrorCause } => "{file_name}: {cause}",
        /// A tileset, character sheet or image, or a region of it, is missing.
        MissingAsset { path: String, cause: ErrorCause } => "{path}: {cause}",
        /// An audio or font file is missing.
        MissingFile { path: String, cause: ErrorCause } => "{path}: {cause}",
        InvalidStartMap { path: String } =>
            "the game cannot start: {path} is missing, or has no character with `behavior: Player`",
        DanglingDoor { name: Quoted, target: String } => "{name} leads to {target}, which is missing or cannot be loaded",
        BlockedDestination { name: Quoted, target: String, cell: (i32, i32) } =>
            "{name} puts the player on an impassable cell, at {target} {cell}",
        UnknownKey { button: String, key: Quoted } => "the button {button} is bound to {key}, which is not a key name",
        OutsideMap { name: Quoted, column_count: i32, row_count: i32 } =>
            "{name} is outside the map, which has {column_count}x{row_count} cells",
        Unreachable { name: Quoted } => "the player cannot reach {name}",
        UnreachableMap { file_name: String } => "no reachable door leads to {file_name}",
        /// A link property or a route is dangling.
        DanglingLink { name: Quoted, target: String } => "{name} refers to {target}, which is missing or cannot be loaded",
        DuplicateId { id: Quoted } => "the id {id} is already used by an earlier object",
        MissingRuleSource { layer: Quoted, source_id: Quoted } =>
            "the rules of layer {layer} read {source_id}, and no layer has that id",
        /// A connected region of cells has transparent pixels.
        GroundGap { file_name: String, cell_count: usize } =>
            "the ground of {file_name} has a hole (cells: {cell_count})",
        OccludedHead { tileset: String, tile: TileId, character: String } =>
            "the flat foreground tile {tileset} {tile} would cover the head of {character}",
        SwitchNeverSet { name: Quoted, switch: Quoted } => "{name} uses the switch {switch}, which no action sets",
        SwitchDeadlock { name: Quoted, switch: Quoted } =>
            "{name} uses the switch {switch}, but no action that sets it can ever run",
        /// Reported only if the switch is an alternative spelling of another switch.
        SwitchNeverRead { name: Quoted, switch: Quoted } => "{name} sets the switch {switch}, which nothing reads",
        /// `number` is 1-based.
        ShadowedAction { name: Quoted, number: usize } =>
            "action {number} of {name} never runs, because an earlier action always applies first",
        UnknownScene { name: Quoted, scene: Quoted } => "{name} opens the scene {scene}, which is not built in",
        DuplicateKey { button: String, key: Quoted } =>
            "the key {key} is bound to {button} and to another button, and presses only one",
        UnknownTranslationKey { key: Quoted } => "`words` has {key}, which the runtime does not use",
        DuplicatePlayer { name: Quoted } =>
            "{name} never appears, because an earlier character has `behavior: Player` too",
    }
}

/// Whether a kind of diagnostic is an error or a warning, unless its check overrides that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    Warning,
}

/// The properties of a kind that do not depend on its fields.
pub(super) struct KindMetadata {
    /// The position among the diagnostics of one file and severity.
    pub sort_order: u8,
    pub severity: Severity,
    key: &'static str,
}

impl DiagnosticKind {
    /// Returns the stable identifier that JSON reports give as `kind`.
    pub fn key(&self) -> &'static str {
        self.metadata().key
    }

    pub(super) fn metadata(&self) -> KindMetadata {
        let (sort_order, severity, key) = match self {
            Self::MalformedFile { .. } => (0, Severity::Error, "broken_file"),
            Self::MissingAsset { .. } => (1, Severity::Error, "missing_art"),
            Self::MissingFile { .. } => (2, Severity::Error, "missing_file"),
            Self::InvalidStartMap { .. } => (3, Severity::Error, "no_start"),
            Self::DanglingDoor { .. } => (4, Severity::Error, "dead_door"),
            Self::BlockedDestination { .. } => (5, Severity::Error, "arrival_in_wall"),
            Self::UnknownKey { .. } => (6, Severity::Error, "unknown_key"),
            Self::OutsideMap { .. } => (7, Severity::Error, "outside_map"),
            Self::Unreachable { .. } => (8, Severity::Error, "unreachable"),
            Self::UnreachableMap { .. } => (9, Severity::Warning, "unreachable_map"),
            Self::DanglingLink { .. } => (10, Severity::Warning, "dead_link"),
            Self::DuplicateId { .. } => (11, Severity::Warning, "duplicate_id"),
            Self::MissingRuleSource { .. } => (12, Severity::Warning, "lost_source"),
            Self::GroundGap { .. } => (13, Severity::Warning, "hole"),
            Self::OccludedHead { .. } => (14, Severity::Warning, "covered_head"),
            Self::SwitchNeverSet { .. } => (15, Severity::Warning, "switch_never_set"),
            Self::SwitchDeadlock { .. } => (16, Severity::Warning, "switch_deadlock"),
            Self::SwitchNeverRead { .. } => (17, Severity::Warning, "switch_never_read"),
            Self::ShadowedAction { .. } => (18, Severity::Warning, "shadowed_action"),
            Self::UnknownScene { .. } => (19, Severity::Warning, "unknown_scene"),
            Self::DuplicateKey { .. } => (20, Severity::Warning, "duplicate_key"),
            Self::UnknownTranslationKey { .. } => (21, Severity::Warning, "unknown_word"),
            Self::DuplicatePlayer { .. } => (22, Severity::Warning, "duplicate_player"),
        };
        KindMetadata { sort_order, severity, key }
    }

    /// Formats the subject and the detail, which JSON reports give as `name` and `other`. The detail may be empty.
    pub fn format_report_fields(&self) -> (String, String) {
        match self {
            Self::MalformedFile { file_name: path, cause }
            | Self::MissingAsset { path, cause }
            | Self::MissingFile { path, cause } => (path.clone(), cause.to_string()),
            Self::InvalidStartMap { path } | Self::UnreachableMap { file_name: path } => (path.clone(), String::new()),
            Self::DanglingDoor { name, target } | Self::DanglingLink { name, target } => {
                (name.0.clone(), target.clone())
            }
            Self::BlockedDestination { name, target, cell: (x, y) } => (name.0.clone(), format!("{target} ({x}, {y})")),
            Self::UnknownKey { button, key } | Self::DuplicateKey { button, key } => (button.clone(), key.0.clone()),
            Self::OutsideMap { name, column_count, row_count } => {
                (name.0.clone(), format!("{column_count}x{row_count}"))
            }
            Self::Unreachable { name }
            | Self::DuplicateId { id: name }
            | Self::UnknownTranslationKey { key: name }
            | Self::DuplicatePlayer { name } => (name.0.clone(), String::new()),
            Self::GroundGap { file_name, cell_count } => (file_name.clone(), cell_count.to_string()),
            Self::OccludedHead { tileset, tile, character } => (format!("{tileset} {tile:?}"), character.clone()),
            Self::MissingRuleSource { layer: name, source_id: detail }
            | Self::SwitchNeverSet { name, switch: detail }
            | Self::SwitchDeadlock { name, switch: detail }
            | Self::SwitchNeverRead { name, switch: detail }
            | Self::UnknownScene { name, scene: detail } => (name.0.clone(), detail.0.clone()),
            Self::ShadowedAction { name, number } => (name.0.clone(), number.to_string()),
        }
    }
}
