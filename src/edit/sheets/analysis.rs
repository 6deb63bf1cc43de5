//! Background analysis of the active sheet, repeated whenever its image, grid or color key changes.

use std::sync::Arc;

use crate::bitmap::{Bitmap, Color, index_zero};
use crate::edit::jobs::job_queue::{JobKind, JobQueue, RepaintCallback};
use crate::format::{Disk, Source};
use crate::inspect::{
    ColorKeyEffects, Inspection, Outline, SpriteBounds, TileStats, UprightSuggestion, compute_tile_stats,
    find_sprite_bounds, suggest,
};
use crate::model::{AssetPath, Assets, Document, Grid, Sheet};

/// Inspects `image`, which was read from `path`.
pub fn inspect_image(path: &AssetPath, image: &Bitmap) -> Inspection {
    Inspection::of(image, Disk.read(path).ok().and_then(|bytes| index_zero(&bytes)))
}

pub struct SheetAnalysis {
    image: Arc<Bitmap>,
    /// The results that depend only on the image.
    pub inspection: Arc<Inspection>,
    /// This and the following fields also depend on the document's grid and color key.
    pub color_key_effects: Option<ColorKeyEffects>,
    pub outline: Option<Outline>,
    pub figures: Vec<SpriteBounds>,
    pub tile_stats: Vec<TileStats>,
    pub suggestions: Vec<UprightSuggestion>,
}

impl SheetAnalysis {
    fn from_image(
        image: Arc<Bitmap>,
        sheet: &Sheet,
        color_key: Option<Color>,
        cached_inspection: Option<Arc<Inspection>>,
    ) -> Self {
        let (grid, inspection) =
            (&sheet.grid, cached_inspection.unwrap_or_else(|| Arc::new(inspect_image(&sheet.image, &image))));
        let outline = Outline::from_bitmap(&image, grid, color_key);
        Self {
            color_key_effects: color_key
                .map(|color_key| ColorKeyEffects::from_bitmap(&image, &inspection.palette, grid, color_key)),
            figures: outline
                .as_ref()
                .map_or_else(|| find_sprite_bounds(&image, grid, color_key, &[], 0), |outline| outline.sprites.clone()),
            tile_stats: compute_tile_stats(&image, grid, color_key),
            suggestions: suggest(&image, grid, color_key),
            outline,
            inspection,
            image,
        }
    }
}

pub struct SheetAnalyzer {
    /// The analysis of the active sheet's image. It may be for a previous grid while a new analysis runs.
    pub analysis: Option<SheetAnalysis>,
    pub jobs: JobQueue<SheetAnalysis>,
    /// The image and parameters of the last job, so that an analysis that failed is not repeated in every frame.
    last_request: Option<(Arc<Bitmap>, Grid, Option<Color>)>,
}

impl SheetAnalyzer {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self { analysis: None, jobs: JobQueue::new(repaint_callback), last_request: None }
    }

    /// Stores a completed analysis, and starts another if `document` has changed and none is running.
    pub fn update_analysis(&mut self, document: Option<&Document>, assets: &Assets) {
        self.analysis = self.jobs.take_output().or(self.analysis.take());
        let requested = document
            .and_then(Document::sheet)
            .and_then(|(sheet, color_key)| Some((sheet.clone(), color_key, assets.images.get(&sheet.image)?.clone())));
        self.analysis
            .take_if(|analysis| requested.as_ref().is_none_or(|(.., image)| !Arc::ptr_eq(image, &analysis.image)));
        self.last_request
            .take_if(|(last_image, ..)| requested.as_ref().is_none_or(|(.., image)| !Arc::ptr_eq(image, last_image)));
        let Some((sheet, color_key, image)) = requested.filter(|_| !self.jobs.is_running()) else { return };
        if self.last_request.as_ref().is_some_and(|(_, grid, key)| (*grid, *key) == (sheet.grid, color_key)) {
            return;
        }
        let cached_inspection = self.analysis.as_ref().map(|analysis| analysis.inspection.clone());
        self.last_request = Some((image.clone(), sheet.grid, color_key));
        self.jobs.spawn_job(JobKind::Read, &sheet.image.clone(), move || {
            Ok(SheetAnalysis::from_image(image, &sheet, color_key, cached_inspection))
        });
    }
}
