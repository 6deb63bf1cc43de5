//! The caches from which the active document is drawn.

use std::sync::Arc;

use super::documents::workspace::Workspace;
use super::jobs::job_queue::RepaintCallback;
use super::sheets::SheetAnalyzer;
use crate::compose::Scene;
use crate::geometry::PixelPoint;
use crate::model::{Assets, Map, Opacity};

/// The opacity factor of inactive layers when they are dimmed.
const DIMMED_LAYER_OPACITY: f32 = 0.3;

pub struct Preview {
    /// The scene of the active map, including the tool's pending edit.
    pub scene: Option<Scene>,
    pub sheet_analyzer: SheetAnalyzer,
    /// A request to center the canvas on a map pixel, with a counter that distinguishes consecutive requests.
    pub scroll_target: Option<(u64, PixelPoint)>,
}

impl Preview {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self { scene: None, sheet_analyzer: SheetAnalyzer::new(repaint_callback), scroll_target: None }
    }

    /// Makes the scene show `map`, and returns it.
    pub fn update_scene(&mut self, map: &Arc<Map>, assets: &Assets) -> &Scene {
        if let Some(scene) = &mut self.scene {
            scene.update(map, assets);
        }
        self.scene.get_or_insert_with(|| Scene::new(map.clone(), assets))
    }

    /// Updates the scene from the active map, the pending edit and the view options.
    pub fn refresh_scene(&mut self, workspace: &Workspace<'_>) {
        let Some((map, selection)) = workspace.active_map() else { return };
        let mut map = workspace.tools.pending_edit().map_or(map, |pending_edit| &pending_edit.map).clone();
        if workspace.view_options.dim_other_layers {
            let layers = Arc::make_mut(&mut map).layers.iter_mut().enumerate();
            for (_, layer) in layers.filter(|(index, _)| *index != selection.layer) {
                layer.opacity = Opacity::try_from(f32::from(layer.opacity) * DIMMED_LAYER_OPACITY).unwrap_or_default();
            }
        }
        self.update_scene(&map, workspace.assets());
    }

    /// Requests that the canvas be centered on the map pixel `pixel`.
    pub fn scroll_to(&mut self, pixel: PixelPoint) {
        self.scroll_target = Some((self.scroll_target.map_or(0, |(request_id, _)| request_id + 1), pixel));
    }
}
