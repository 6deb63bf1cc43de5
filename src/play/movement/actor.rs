//! The position and pose of a character, and interpolation of its steps between cells.

use serde::{Deserialize, Serialize};

use crate::compose::CharacterInstance;
use crate::geometry::{CellPoint, PixelOffset, PixelPoint, PixelSize, cell_at, cell_origin};
use crate::model::serde_helpers::{deserialize_cell_position, deserialize_offset};
use crate::model::{AssetPath, Character, Diagonal, Facing, Opacity};

/// A cell and an elevation level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GridPosition {
    /// The column and row.
    pub cell: CellPoint,
    /// The elevation level.
    pub level: u8,
}

impl GridPosition {
    /// Returns the adjacent position in `direction`, on the same level.
    pub fn step_towards(self, direction: Facing) -> Self {
        Self { cell: self.cell + direction.to_offset(), ..self }
    }
}

/// The serialized position and direction of a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    #[serde(deserialize_with = "deserialize_cell_position")]
    pub at: CellPoint,
    #[serde(deserialize_with = "deserialize_offset")]
    pub nudge: PixelOffset,
    pub facing: Facing,
    pub level: u8,
}

impl From<&Character> for Placement {
    fn from(&Character { at, nudge, facing, level, .. }: &Character) -> Self {
        Self { at, nudge, facing, level }
    }
}

/// The pixel position, direction and animation frame of a character.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The top left of the character's cell-sized box, in map pixels. It is not wrapped on a looping map.
    pub top_left: PixelPoint,
    pub facing: Facing,
    pub diagonal: Option<Diagonal>,
    pub level: u8,
    pub frame: usize,
}

impl Pose {
    /// Returns the cell that contains the center of the character's box.
    pub fn center_cell(&self, tile_size: PixelSize) -> CellPoint {
        cell_at(self.top_left + tile_size / 2, tile_size)
    }

    /// Converts the pose to its serialized form. The cell is not wrapped.
    pub fn to_placement(self, tile_size: PixelSize) -> Placement {
        let cell = self.center_cell(tile_size);
        Placement {
            at: cell,
            nudge: self.top_left - cell_origin(cell, tile_size),
            facing: self.facing,
            level: self.level,
        }
    }

    pub fn to_instance<'a>(
        self,
        sheet: &'a AssetPath,
        opacity: Opacity,
        tile_size: PixelSize,
    ) -> CharacterInstance<'a> {
        let (cell, Self { top_left, facing, diagonal, level, frame }) = (self.center_cell(tile_size), self);
        CharacterInstance {
            sheet,
            at: cell,
            pixel_offset: top_left - cell_origin(cell, tile_size),
            facing,
            diagonal,
            frame_index: frame,
            level,
            opacity,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Step {
    start: PixelPoint,
    from: GridPosition,
    to: GridPosition,
    completed: i32,
    total: i32,
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub pose: Pose,
    tile_size: PixelSize,
    /// The number of substeps to cross one cell. A tick has one substep, or two when running.
    substeps_per_cell: i32,
    step: Option<Step>,
    substep_count: usize,
}

impl Actor {
    pub fn new(placement: Placement, tile_size: PixelSize, substeps_per_cell: i32) -> Self {
        let Placement { at, nudge, facing, level } = placement;
        let pose = Pose { top_left: cell_origin(at, tile_size) + nudge, facing, diagonal: None, level, frame: 0 };
        Self { pose, tile_size, substeps_per_cell: substeps_per_cell.max(1), step: None, substep_count: 0 }
    }

    pub fn substeps_per_cell(&self) -> i32 {
        self.substeps_per_cell
    }

    /// Returns the current position, or the destination of the step in progress.
    pub fn position(&self) -> GridPosition {
        self.step.map_or_else(
            || GridPosition { cell: self.pose.center_cell(self.tile_size), level: self.pose.level },
            |step| step.to,
        )
    }

    /// Returns the origin of the step in progress, or `None` if idle.
    pub fn step_origin(&self) -> Option<GridPosition> {
        self.step.map(|step| step.from)
    }

    /// Returns the completed and total substeps of the step in progress, or `None` if idle.
    pub fn step_progress(&self) -> Option<(i32, i32)> {
        self.step.map(|step| (step.completed, step.total))
    }

    pub fn begin_step(&mut self, to: GridPosition) {
        let from = self.position();
        self.pose.diagonal = Diagonal::from_offset(to.cell - from.cell);
        // 99/70 approximates sqrt(2), which keeps the speed equal in every direction.
        let total =
            if self.pose.diagonal.is_some() { (self.substeps_per_cell * 99 + 35) / 70 } else { self.substeps_per_cell };
        self.step = Some(Step { start: self.pose.top_left, from, to, completed: 0, total });
        // On stairs, use the higher level, which is drawn later, so that neither floor occludes the actor.
        self.pose.level = from.level.max(to.level);
    }

    /// Advances the current step by one substep. Returns the step's origin if this completes it.
    pub fn advance_step(&mut self) -> Option<GridPosition> {
        let step = self.step.as_mut()?;
        step.completed += 1;
        let Step { start, from, to, completed, total } = *step;
        self.pose.top_left = start + (cell_origin(to.cell, self.tile_size) - start) * completed / total;
        self.advance_animation();
        (completed == total).then(|| {
            (self.step, self.pose.level) = (None, to.level);
            from
        })
    }

    /// Advances the walk animation by one substep, at two frames per cell.
    pub fn advance_animation(&mut self) {
        self.pose.frame = (self.substep_count / (self.substeps_per_cell as usize).div_ceil(2)).wrapping_add(1);
        self.substep_count = self.substep_count.wrapping_add(1);
    }

    pub fn reset_animation(&mut self) {
        (self.pose.frame, self.pose.diagonal, self.substep_count) = (0, None, 0);
    }
}
