//! Tests of `mapchip::compose`.

mod attachments;
mod render_map;
mod rendering;
mod stretched_objects;
