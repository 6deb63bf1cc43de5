//! Static analysis of a project: missing files, dangling references, unreachable entities and rendering defects.
//!
//! ```
//! use mapchip::format::Disk;
//!
//! let files = [Disk::locate("maps/village.map.ron")];
//! let diagnostics = mapchip::check::check(&Disk, &Default::default(), None, &files);
//! assert!(diagnostics.is_empty(), "{diagnostics:?}");
//! ```

mod cause;
mod diagnostic;
mod kind;
mod loader;
mod map_context;
mod name_index;
mod object_index;
mod reachable_cells;
mod rules;
mod runner;

pub use cause::ErrorCause;
pub use diagnostic::{Diagnostic, DiagnosticTarget, Fix};
pub use kind::DiagnosticKind;
pub use runner::check;
