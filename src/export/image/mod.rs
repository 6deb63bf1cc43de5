//! Image export: PNG and animated GIF encoding of rendered maps.

pub(super) mod bitmap_writer;
mod gif_frame;
mod gif_writer;
pub(super) mod pixel_ops;
pub(super) mod png_encoder;
pub(super) mod png_writer;
pub(super) mod request;
