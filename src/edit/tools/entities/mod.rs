//! Hit testing, placing, dragging and copying of characters and objects.

mod clipboard;
pub(super) mod drag;
