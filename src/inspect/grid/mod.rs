//! Grid detection.
//!
//! Each axis is reduced to per-line statistics (`line_profile`, `grid_lines`, `seams`, `periodicity`). Every feasible
//! layout (`layouts`) is measured (`signals`) and scored (`weights`), and the best layouts of both axes are paired
//! (`pairs`, `ranking`).

mod axis;
mod evidence;
mod grid_lines;
mod layouts;
mod line_profile;
mod periodicity;
mod plane;
pub(super) mod ranking;
mod seams;
pub(super) mod signals;
pub(super) mod weights;

pub use ranking::{GridGuess, detect_grids};
