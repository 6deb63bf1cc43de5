//! The signals of the grid scoring model and their weights.

use std::ops::Index;

macro_rules! weighted {
    ($(#[$doc:meta])* $name:ident; $($(#[$meaning:meta])* $signal:ident = $value:expr,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub enum $name {
            $($(#[$meaning])* $signal,)*
        }

        impl $name {
            /// The fitted weight of each variant, in declaration order.
            pub const WEIGHTS: &[f32] = &[$($value,)*];
        }
    };
}

weighted! {
    /// A feature of one axis layout.
    Signal;
    /// Squared log ratio of the cell size to 24 source pixels, if the cell is smaller.
    Small = -0.9,
    /// Log ratio of the cell size to 24 source pixels, if the cell is larger.
    Large = -2.2,
    /// The logarithm of the number of cells.
    CellCount = -1.1,
    /// The axis has exactly two cells, so there is only one border.
    TwoCells = -1.9,
    /// The cell size is a common one in game engines.
    CommonSize = 0.7,
    /// The cell size is 16 or 32 source pixels.
    TileSize = -1.2,
    /// The cell is a multiple of 2.
    Even = 1.0,
    /// The logarithm of the margin.
    Margin = -0.6,
    /// The logarithm of the spacing.
    Spacing = -1.0,
    /// The remainder is zero, the extrusion, the margin, the spacing, or margin plus spacing.
    StandardRemainder = 2.1,
    /// The cells cover the whole axis.
    FullCoverage = 1.0,
    /// The logarithm of the remainder after the last cell.
    Remainder = 0.6,
    /// Fraction of the grid lines that are inside cells.
    GridLinesInCells = -0.6,
    /// Grid lines cover only part of the margin and the gutters.
    PartialGridLines = -2.3,
    /// Grid lines cover the margin and the gutters completely, and no cell.
    CompleteGridLines = 2.2,
    /// The logarithm of the foreground density after the last cell.
    TrailingContent = -0.9,
    /// The margin or a gutter contains foreground.
    Overflow = -0.1,
    /// The foreground starts exactly at the first cell after a blank margin, or ends exactly at the last.
    AlignedContent = 2.4,
    /// Mean seam strength at the borders, weighted by edge fill.
    Seams = 3.2,
    /// Square root of the fraction of the seam energy that is at the borders.
    SeamEnergyRatio = 2.7,
    /// Seam strength at the borders of a finer grid.
    InnerSeams = -0.8,
    /// Inner seam strength weighted by edge fill, because padded sprites have straight edges of their own.
    InnerSeamsOfTiles = -4.1,
    /// Square root of the maximum foreground crossing at a border, discounted by extrusion.
    Crossing = -1.2,
    /// Maximum crossing times the logarithm of the number of cells.
    ManyCrossings = -1.6,
    /// Maximum crossing at the borders that have no seam.
    SeamlessCrossing = -1.9,
    /// Seamless crossing if the cell size is 16 or 32, where objects often span several tiles.
    SeamlessTiles = 2.2,
    /// Crossing at the borders relative to the minimum within 3 source pixels.
    BorderMisalignment = -2.8,
    /// Fraction of the cells whose foreground is divided by a blank line.
    Split = -4.6,
    /// Fraction of the cells that are empty and precede a non-empty cell.
    EmptyCells = -3.3,
    /// Mean fraction of a cell that its foreground spans.
    FillRatio = -2.9,
    /// Dispersion of the foreground's centre position between cells.
    CenterDispersion = -6.0,
    /// Foreground reaches the first line of some cell and the last line of some cell.
    Tight = -0.9,
    /// Every cell has padding on both sides.
    Padded = 0.9,
    /// Asymmetry between the leading and the trailing padding.
    PaddingAsymmetry = -2.5,
    /// Fraction of the cells that start inside a source pixel.
    SplitsSourcePixels = -4.7,
    /// Number of sides on which every cell's edge is duplicated, as if extrusion were inside the cell.
    DuplicatedEdges = -0.7,
    /// Statistical significance of the extrusion.
    ExtrusionSignificance = -1.1,
    /// A similar pitch aligns the sprites better.
    Drift = -1.1,
    /// Periodicity of the seams at this pitch.
    SeamPeriodicity = 4.6,
    /// Periodicity of the density at this pitch, in excess of that at its divisors.
    DensityPeriodicity = 3.9,
    /// Periodicity of the density at a divisor of this pitch.
    DivisorDensityPeriodicity = -3.1,
    /// Edge autocorrelation at this pitch.
    Autocorrelation = 4.1,
    /// Edge autocorrelation at a divisor of this pitch.
    DivisorAutocorrelation = -1.9,
    /// Autocorrelation gain at a multiple of this pitch, typical of multi-cell objects.
    MultipleAutocorrelation = 1.6,
    /// Autocorrelation gain times the weakest seam. Multi-cell objects leave some borders without a seam.
    MultipleAutocorrelationWithSeams = -3.3,
}

weighted! {
    /// A feature of a pair of horizontal and vertical layouts.
    PairSignal;
    /// The cells are square.
    Square = 2.9,
    /// The log size above 24 source pixels, if the cells are square.
    LargeSquare = -1.0,
    /// The log size of one side above 24 source pixels, if the other side is 16 or 32.
    LongTile = 2.4,
    /// Both sides have common sizes.
    BothCommon = 3.0,
    /// Log ratio of height to width, if positive.
    Tall = -3.7,
    /// Log ratio of width to height, if positive.
    Wide = -3.9,
    /// Log ratio of width to height times the border crossing: sprites are often wide, and tiles seldom are.
    WideTiles = -1.8,
    /// The whole image is one cell.
    OneCell = -2.7,
    /// Both axes have the same spacing.
    SameSpacing = 1.3,
    /// Both axes have the same margin.
    SameMargin = 1.0,
    /// Both axes have the same extrusion, where it is observable.
    SameExtrusion = 3.4,
    /// Neither axis has a margin other than extrusion.
    NoMargin = 2.9,
    /// Exactly one axis has spacing.
    OneGutter = -1.7,
    /// Neither axis has spacing or a margin.
    BothPacked = 1.9,
    /// The cells cover the whole image.
    BothFullCoverage = 1.6,
    /// On both axes the remainder equals the margin.
    SymmetricMargins = 1.3,
    /// Log of the number of possible remainders, if the axes' remainders follow no common convention.
    InconsistentRemainder = -3.1,
    /// Foreground or grid lines delimit all four sides of the cell.
    BothTight = 3.0,
    /// The cells are tight, have spacing, and contain all the foreground.
    ExactFitWithGutters = 5.0,
    /// The cells are tight, contain all the foreground, are not packed, and none is divided by a blank line.
    ExactFitUnsplit = 1.3,
    /// A margin or a gutter of either axis contains foreground.
    AnyOverflow = -0.9,
    /// Grid lines cover exactly the area outside the cells.
    BothGridLineBounded = 1.4,
    /// Significance of an equal extrusion on all four edges.
    BothExtruded = 4.2,
    /// Significance of an equal extrusion, if no duplicated edges remain inside the cells.
    ExactExtrusion = 3.5,
    /// Both axes have inner seams. Offsets the two correlated per-axis penalties.
    BothInnerSeams = 1.1,
}

/// The value of every [`Signal`] for one layout.
#[derive(Clone)]
pub struct SignalValues(pub [f32; Signal::WEIGHTS.len()]);

impl SignalValues {
    pub const ZERO: Self = Self([0.0; _]);

    pub fn set_values<T: Into<f32>>(&mut self, values: impl IntoIterator<Item = (Signal, T)>) {
        for (signal, value) in values {
            self.0[signal as usize] = value.into();
        }
    }

    pub fn compute_score(&self, weights: &[f32]) -> f32 {
        self.0.iter().zip(weights).map(|(value, weight)| value * weight).sum()
    }
}

impl Index<Signal> for SignalValues {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}
