//! Display options, which affect no document.

/// Display options of the canvas and panels.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewOptions {
    pub show_grid: bool,
    pub dim_other_layers: bool,
    pub show_passage: bool,
    pub show_foot_lines: bool,
    pub show_screen: bool,
    pub show_minimap: bool,
    /// Whether the world view, which lays out all maps, replaces the canvas.
    pub show_world: bool,
    pub show_history: bool,
    /// Whether the problems panel is visible. Diagnostics are computed only while it is.
    pub show_problems: bool,
    pub animation_paused: bool,
    pub panels_hidden: bool,
}
