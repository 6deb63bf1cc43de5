//! Tests that drive the real window.

mod window;
