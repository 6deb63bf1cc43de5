//! An index of the project's maps, with thumbnails and door links. It is computed on a worker thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bitmap::{Bitmap, Premultiplied};
use crate::compose::{Millis, Scene, View, compose};
use crate::edit::documents::store::DocumentStore;
use crate::edit::jobs::job_queue::{JobKind, JobQueue, RepaintCallback};
use crate::format::{self, Disk, WorldPosition};
use crate::geometry::{PixelPoint, PixelRect, PixelSize};
use crate::model::{AssetPath, Assets, Effect, Map};
use crate::render::cpu;

const THUMBNAIL_SIZE: i32 = 256;
/// Maps are loaded in batches that share their images, so that thumbnails appear incrementally.
const BATCH_SIZE: usize = 16;

pub struct MapSummary {
    pub size: PixelSize,
    pub thumbnail: Bitmap<Premultiplied>,
    pub world_position: Option<WorldPosition>,
    /// The center of each object that has an id, in pixels.
    pub object_centers: BTreeMap<String, PixelPoint>,
    /// The center, destination map and destination object id of each door.
    pub doors: Vec<(PixelPoint, AssetPath, String)>,
}

impl MapSummary {
    fn from_map(path: &AssetPath, map: &Arc<Map>, assets: &Assets) -> Self {
        let object_centers =
            || map.objects().filter_map(|(_, object)| Some((object, (object.at + object.size / 2.0).try_cast()?)));
        let actions = object_centers()
            .flat_map(|(object, center)| object.actions.iter().map(move |action| (center, &action.effect)));
        let to_door = |(center, effect): (_, &Effect)| match effect {
            Effect::Go { map, object, .. } => Some((center, map.as_ref().unwrap_or(path).clone(), object.clone())),
            _ => None,
        };
        Self {
            size: map.bounds().size(),
            thumbnail: render_thumbnail(&Scene::new(map.clone(), assets)),
            world_position: WorldPosition::from_map(map),
            object_centers: object_centers()
                .filter(|(object, _)| !object.id.is_empty())
                .map(|(object, center)| (object.id.clone(), center))
                .collect(),
            doors: actions.filter_map(to_door).collect(),
        }
    }
}

/// Renders a thumbnail of `scene`. Only two scanlines are rendered per thumbnail row, which keeps large maps cheap.
fn render_thumbnail(scene: &Scene) -> Bitmap<Premultiplied> {
    let map_size = scene.map().bounds().size();
    let stride = (map_size.width.max(map_size.height) + THUMBNAIL_SIZE - 1) / THUMBNAIL_SIZE;
    let mut thumbnail = Bitmap::from_pixel((map_size / stride).max(PixelSize::splat(1)), Premultiplied::CLEAR);
    let width = thumbnail.size().width as usize;
    for (row, y) in thumbnail.pixels_mut().chunks_mut(width).zip((0..).step_by(stride as usize)) {
        let [upper, lower] = [y + stride / 4, y + stride * 3 / 4].map(|y| {
            let area = PixelRect::new((0, y).into(), (map_size.width, y + 1).into());
            cpu::render(&compose(scene, &View { area, camera: PixelPoint::zero(), time: Millis(0) }))
        });
        for (pixel, x) in row.iter_mut().zip((0..).step_by(stride as usize)) {
            let samples =
                [(&upper, stride / 4), (&upper, stride * 3 / 4), (&lower, stride / 4), (&lower, stride * 3 / 4)];
            *pixel = Premultiplied::average(
                samples.map(|(scanline, offset)| scanline.get((x + offset, 0).into()).unwrap_or_default()),
            );
        }
    }
    thumbnail
}

/// The revision of an indexed map, or `None` if it was read from its file.
type IndexedRevision = Option<u64>;

pub struct MapIndex {
    pub maps: BTreeMap<AssetPath, Arc<MapSummary>>,
    /// Incremented whenever `maps` changes.
    pub revision: u64,
    indexed_revisions: BTreeMap<AssetPath, IndexedRevision>,
    jobs: JobQueue<Vec<(AssetPath, MapSummary)>>,
}

impl MapIndex {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self {
            maps: BTreeMap::new(),
            revision: 0,
            indexed_revisions: BTreeMap::new(),
            jobs: JobQueue::new(repaint_callback),
        }
    }

    /// Schedules the summary of the map at `path` to be recomputed.
    pub fn invalidate_map(&mut self, path: &AssetPath) {
        self.indexed_revisions.remove(path);
    }

    /// Schedules every summary to be recomputed.
    pub fn invalidate_all(&mut self) {
        self.indexed_revisions.clear();
    }

    /// Stores completed summaries, and starts computing those of `maps` that are new or changed.
    pub fn update_summaries(&mut self, maps: &[AssetPath], store: &DocumentStore) {
        for (path, summary) in self.jobs.take_output().into_iter().flatten() {
            self.maps.insert(path, Arc::new(summary));
            self.revision += 1;
        }
        if self.jobs.is_running() {
            return;
        }
        if !self.maps.keys().eq(maps) {
            self.revision += self.maps.extract_if(.., |path, _| maps.binary_search(path).is_err()).count() as u64;
        }
        // An unloaded map is indexed only once, since it must be loaded before it can be edited.
        let current_revision = |path: &AssetPath| store.version(path).map(|version| version.revision);
        let outdated: Vec<_> = maps
            .iter()
            .filter(|path| {
                self.indexed_revisions
                    .get(*path)
                    .is_none_or(|revision| current_revision(path).is_some() && *revision != current_revision(path))
            })
            .take(BATCH_SIZE)
            .cloned()
            .collect();
        self.indexed_revisions.extend(outdated.iter().map(|path| (path.clone(), current_revision(path))));
        let Some(first_path) = outdated.first().cloned() else { return };
        let mut assets = store.assets().clone();
        self.jobs.spawn_job(JobKind::Read, &first_path, move || {
            let unloaded: Vec<_> =
                outdated.iter().filter(|path| !assets.documents.contains_key(*path)).cloned().collect();
            let mut loaded = format::load_all(&Disk, &unloaded).assets;
            loaded.documents.append(&mut assets.documents);
            loaded.images.append(&mut assets.images);
            Ok(outdated
                .into_iter()
                .filter_map(|path| Some((path.clone(), MapSummary::from_map(&path, loaded.map(&path)?, &loaded))))
                .collect())
        });
    }

    /// Returns each map's rectangle in the world view: at its world position, or else adjacent to a map that has a door
    /// to it.
    pub fn compute_layout(&self, first_map: Option<&AssetPath>) -> BTreeMap<&AssetPath, PixelRect> {
        const GAP: i32 = 96;
        let (mut rects, mut next_row_y) = (BTreeMap::<_, PixelRect>::new(), None);
        let mut queue: std::collections::VecDeque<_> = Default::default();
        let positioned_maps = self.maps.iter().filter(|(_, map)| map.world_position.is_some());
        for (path, map) in
            positioned_maps.chain(first_map.and_then(|first_map| self.maps.get_key_value(first_map))).chain(&self.maps)
        {
            let fixed_position =
                map.world_position.as_ref().and_then(|world_position| world_position.position.try_cast());
            queue.push_back((
                path,
                fixed_position.unwrap_or(PixelPoint::new(0, next_row_y.unwrap_or(0))),
                euclid::vec2(0, 1),
            ));
            while let Some((path, origin, direction)) = queue.pop_front() {
                let Some(map) = self.maps.get(path).filter(|_| !rects.contains_key(path)) else { continue };
                let mut area = PixelRect::from_origin_and_size(origin, map.size);
                // Most unconnected maps start below all the others and need no overlap test.
                let is_below_all = next_row_y.is_none_or(|row_y| area.min.y >= row_y);
                while !is_below_all && let Some(other) = rects.values().find(|other| other.intersects(&area)) {
                    let displacement = (other.max - area.min).component_mul(direction.max(euclid::vec2(0, 0)))
                        + (area.max - other.min).component_mul(direction.min(euclid::vec2(0, 0)));
                    area = area.translate(displacement + direction * GAP);
                }
                rects.insert(path, area);
                next_row_y = next_row_y.max(Some(area.max.y + GAP));
                for (door_center, (target_path, target_map), id) in
                    map.doors.iter().filter_map(|(door_center, target_path, id)| {
                        Some((*door_center, self.maps.get_key_value(target_path)?, id))
                    })
                {
                    // Position the target map beyond the edge nearest to the door, with both doors aligned.
                    let edges = [
                        (door_center.x, (-1, 0)),
                        (map.size.width - door_center.x, (1, 0)),
                        (door_center.y, (0, -1)),
                        (map.size.height - door_center.y, (0, 1)),
                    ];
                    let direction = edges
                        .into_iter()
                        .min_by_key(|&(distance, _)| distance)
                        .map_or((1, 0), |(_, direction)| direction);
                    let origin =
                        area.min + (door_center - target_map.object_centers.get(id).copied().unwrap_or_default());
                    let adjacent_origin = match direction {
                        (-1, _) => (area.min.x - GAP - target_map.size.width, origin.y),
                        (1, _) => (area.max.x + GAP, origin.y),
                        (_, -1) => (origin.x, area.min.y - GAP - target_map.size.height),
                        _ => (origin.x, area.max.y + GAP),
                    };
                    queue.extend(target_map.world_position.is_none().then_some((
                        target_path,
                        adjacent_origin.into(),
                        direction.into(),
                    )));
                }
            }
        }
        rects
    }
}
