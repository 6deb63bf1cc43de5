//! Tests that drive the editor through actions and pointer events.

mod editing;
mod feedback;
mod first_run;
mod persistence;
mod project;
mod sheets;
