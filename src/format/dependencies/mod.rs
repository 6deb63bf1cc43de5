//! Finds and loads the files that documents depend on.

mod reference;
mod traversal;
mod walker;

#[cfg(feature = "export")]
pub use traversal::walk_breadth_first;
pub use walker::{DependencyWalker, ErrorPolicy, WalkOptions};
