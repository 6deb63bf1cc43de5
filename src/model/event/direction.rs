//! Cardinal and diagonal directions.

use serde::{Deserialize, Serialize};

use crate::geometry::CellOffset;

/// The cardinal direction that a character faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Facing {
    /// Towards the viewer.
    #[default]
    Down,
    /// To the left.
    Left,
    /// To the right.
    Right,
    /// Away from the viewer.
    Up,
}

/// A diagonal direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Diagonal {
    /// Down and to the left.
    DownLeft,
    /// Down and to the right.
    DownRight,
    /// Up and to the left.
    UpLeft,
    /// Up and to the right.
    UpRight,
}

impl Diagonal {
    /// All diagonal directions.
    pub const ALL: [Self; 4] = [Self::DownLeft, Self::DownRight, Self::UpLeft, Self::UpRight];

    /// Returns the diagonal direction of `offset`, or `None` if either component is zero.
    pub fn from_offset(offset: CellOffset) -> Option<Self> {
        (offset.x != 0 && offset.y != 0).then(|| Self::ALL[usize::from(offset.x > 0) + 2 * usize::from(offset.y < 0)])
    }
}

impl Facing {
    /// All directions, in the row order of most character sheets.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// Returns the direction rotated 90 degrees clockwise.
    pub fn rotate_clockwise(self) -> Self {
        match self {
            Self::Down => Self::Left,
            Self::Left => Self::Up,
            Self::Up => Self::Right,
            Self::Right => Self::Down,
        }
    }

    /// Returns the opposite direction.
    pub fn opposite(self) -> Self {
        self.rotate_clockwise().rotate_clockwise()
    }

    /// Returns the unit cell offset in this direction.
    pub fn to_offset(self) -> CellOffset {
        [(0, 1), (-1, 0), (1, 0), (0, -1)][self as usize].into()
    }
}
