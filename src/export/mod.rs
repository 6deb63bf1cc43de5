//! Map and project export: images, flat files, Tiled files and game packs.

#[cfg(feature = "import")]
mod convert;
#[cfg(feature = "import")]
mod flat;
mod image;
mod input_map;
mod output;
mod pack;
#[cfg(feature = "import")]
mod tiled;
mod warning;

#[cfg(feature = "import")]
pub use convert::{DocumentFormat, convert_document, convert_maps};
#[cfg(feature = "import")]
pub use flat::export_flat;
pub use image::bitmap_writer::write_bitmap;
pub use image::png_writer::RenderFn;
pub use image::request::{ImageRequest, export_image};
#[cfg(feature = "import")]
pub use output::ExportReport;
pub use output::OverwritePolicy;
#[cfg(feature = "cli")]
pub(crate) use output::{OutputKind, OverwriteGuard};
pub use pack::writer::{PackReport, RuntimeExecutable, write_pack};
pub use warning::ExportWarning;

#[cfg(feature = "cli")]
pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    #[cfg(feature = "import")]
    pub use super::convert::plan_output_paths;
}
