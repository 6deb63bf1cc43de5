//! Internal items for the integration tests, benchmarks and training tools. Not part of the public API: any release may
//! change or remove them.

pub use crate::compose::internal::*;
#[cfg(feature = "import")]
pub use crate::export::internal::*;
pub use crate::format::internal::*;
pub use crate::geometry::conversions::*;
pub use crate::inspect::internal::*;
pub use crate::model::internal::*;
pub use crate::play::internal::*;
pub use crate::render::overview::*;

/// Detection of autotile layouts.
pub mod autotile {
    pub use crate::inspect::autotile::*;
}

/// Limits on sizes and coordinates.
pub mod limits {
    pub use crate::model::limits::*;
}

/// The steps that follow an import.
pub mod postprocess {
    pub use crate::format::import::postprocess::*;
}

/// The intermediate results of grid detection.
pub mod training {
    pub use crate::inspect::training::*;
}
