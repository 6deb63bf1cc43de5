//! Rasterizes draw lists. The CPU and GPU renderers contain no depth logic, and their output is identical except for
//! rounding in alpha blending.

pub mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
pub(crate) mod overview;
