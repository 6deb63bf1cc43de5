//! Character sheet layouts of common game engines and generators.

use crate::geometry::{CellSize, PixelSize};
use crate::model::{AssetPath, CharacterSheet, Diagonal, Facing, Grid, TileId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterPreset {
    /// One row each for down, left, right and up, on the sheet's existing grid.
    Rows,
    Rm2000,
    RmXp,
    /// RPG Maker VX to MZ. The file name prefix `$` denotes a single character, and `!` an object.
    RmVx,
    Wolf4,
    Wolf8,
    Lpc,
}

const LPC_FRAME_SIZE: i32 = 64;

/// Returns the leading `$` and `!` characters of the file name of `image`.
fn parse_name_prefix(image: &AssetPath) -> String {
    image.name().chars().take_while(|ch| matches!(ch, '$' | '!')).collect()
}

impl CharacterPreset {
    /// Every preset with the translation key of its name.
    pub const ALL: [(Self, &'static str); 7] = [
        (Self::Rows, "preset.rows"),
        (Self::Rm2000, "preset.rm2000"),
        (Self::RmXp, "preset.xp"),
        (Self::RmVx, "preset.vx"),
        (Self::Wolf4, "preset.wolf4"),
        (Self::Wolf8, "preset.wolf8"),
        (Self::Lpc, "preset.lpc"),
    ];

    /// Returns the most likely preset for the file name of `image`, its `size` and the detected `grid`.
    pub fn detect_from_image(image: &AssetPath, size: PixelSize, grid: &Grid) -> Self {
        match (size.to_tuple(), grid.count_cells(size).to_tuple()) {
            _ if !parse_name_prefix(image).is_empty() => Self::RmVx,
            ((288, 256), _) => Self::Rm2000,
            ((832, 1344..) | (576, 256), _) => Self::Lpc,
            (_, (12, 8)) => Self::RmVx,
            (_, (6, 4)) => Self::Wolf8,
            _ => Self::Rows,
        }
    }

    /// Returns the number of characters that `image` contains in this layout.
    pub fn character_count(self, image: &AssetPath) -> u16 {
        if self == Self::Rm2000 || self == Self::RmVx && !parse_name_prefix(image).contains('$') { 8 } else { 1 }
    }

    /// Returns the preset and the character index that match `character` in an image of `size`, if any.
    pub fn find_matching(character: &CharacterSheet, size: PixelSize) -> Option<(Self, u16)> {
        let enumerate_characters = |(preset, _): (Self, _)| {
            (0..preset.character_count(&character.sheet.image)).map(move |index| (preset, index))
        };
        Self::ALL.into_iter().rev().flat_map(enumerate_characters).find(|&(preset, index)| {
            let candidate = preset.apply_to_copy(character, size, index);
            (&candidate.walk, &candidate.diagonal, candidate.sheet.grid)
                == (&character.walk, &character.diagonal, character.sheet.grid)
        })
    }

    pub fn apply_to_copy(self, character: &CharacterSheet, size: PixelSize, index: u16) -> CharacterSheet {
        let mut copy = character.clone();
        self.apply_layout(&mut copy, size, index);
        copy
    }

    /// Sets the grid and frames of `character` to those at `index`, zero-based in row-major order, in an image of
    /// `size`.
    pub fn apply_layout(self, character: &mut CharacterSheet, size: PixelSize, index: u16) {
        use Facing::{Down, Left, Right, Up};
        let (image, index) = (character.sheet.image.clone(), index % self.character_count(&character.sheet.image));
        let divide_image = |columns, rows| {
            Grid::from_cell_size(PixelSize::new(size.width / columns, size.height / rows).max(PixelSize::splat(1)))
        };
        let grid = match self {
            Self::Rows => character.sheet.grid,
            Self::Lpc => Grid::from_cell_size(PixelSize::splat(LPC_FRAME_SIZE)),
            Self::RmXp => divide_image(4, 4),
            Self::Wolf8 => divide_image(6, 4),
            _ if self.character_count(&image) == 8 => divide_image(12, 8),
            _ => divide_image(3, 4),
        };
        let count = grid.count_cells(size).max(CellSize::splat(1)).cast::<u16>();
        let (columns, rows, first_row): (Vec<u16>, _, _) = match self {
            Self::Rows if count.width != 3 => ((0..count.width.min(16)).collect(), [Down, Left, Right, Up], 0),
            Self::RmXp => ((0..4).collect(), [Down, Left, Right, Up], 0),
            Self::Lpc => ((0..9).collect(), [Up, Left, Down, Right], if count.height > 4 { 8 } else { 0 }),
            Self::Rm2000 => (vec![1, 0, 1, 2], [Up, Right, Down, Left], index / 4 * 4),
            _ => (vec![1, 0, 1, 2], [Down, Left, Right, Up], index / 4 * 4),
        };
        let make_frames = |first_column: u16, row: u16| {
            columns
                .iter()
                .map(|column| TileId::new((first_column + column).min(count.width - 1), row.min(count.height - 1)))
                .collect()
        };
        character.sheet.grid = grid;
        character.walk =
            rows.into_iter().zip(first_row..).map(|(facing, row)| (facing, make_frames(index % 4 * 3, row))).collect();
        character.diagonal = Diagonal::ALL
            .into_iter()
            .zip(0..)
            .filter(|_| self == Self::Wolf8)
            .map(|(direction, row)| (direction, make_frames(3, row)))
            .collect();
        character.ignores_bushes = self == Self::RmVx && parse_name_prefix(&image).contains('!');
        // These engines draw characters 1/8 tile above their cell, and their tiles are 32 or 48 pixels.
        character.lift = match self {
            Self::RmVx if !character.ignores_bushes => {
                if grid.cell.width >= 48 {
                    6
                } else {
                    4
                }
            }
            _ => 0,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Sheet;

    fn create_character(preset: CharacterPreset, name: &str, size: (i32, i32), index: u16) -> CharacterSheet {
        let mut character = CharacterSheet::new(
            Sheet { image: AssetPath::new(name), grid: Grid::from_cell_size(PixelSize::splat(16)) },
            None,
        );
        preset.apply_layout(&mut character, size.into(), index);
        character
    }

    #[test]
    fn presets_set_cell_size_idle_frame_and_lift() {
        for (preset, name, size, index, cell_size, idle_frame, lift) in [
            (CharacterPreset::Rm2000, "a.png", (288, 256), 5, (24, 32), (4, 6), 0),
            (CharacterPreset::RmXp, "a.png", (128, 192), 0, (32, 48), (0, 0), 0),
            (CharacterPreset::RmVx, "a.png", (576, 384), 7, (48, 48), (10, 4), 6),
            (CharacterPreset::RmVx, "$a.png", (96, 128), 3, (32, 32), (1, 0), 4),
            (CharacterPreset::RmVx, "!$door.png", (96, 128), 0, (32, 32), (1, 0), 0),
            (CharacterPreset::Wolf4, "a.png", (72, 128), 0, (24, 32), (1, 0), 0),
            (CharacterPreset::Lpc, "a.png", (832, 1344), 0, (64, 64), (0, 10), 0),
            (CharacterPreset::Lpc, "a.png", (576, 256), 0, (64, 64), (0, 2), 0),
        ] {
            let character = create_character(preset, name, size, index);
            let actual =
                (character.sheet.grid.cell.to_tuple(), character.frames(Facing::Down)[0].into(), character.lift);
            assert_eq!(actual, (cell_size, idle_frame, lift), "{preset:?} {name}");
            assert_eq!(character.ignores_bushes, name.contains('!'));
        }
    }

    #[test]
    fn wolf8_preset_reads_diagonals_from_right_half() {
        let character = create_character(CharacterPreset::Wolf8, "a.png", (192, 128), 0);
        assert_eq!(character.diagonal[&Diagonal::UpLeft], [(4, 2), (3, 2), (4, 2), (5, 2)].map(TileId::from));
    }
}
