//! The tabs that show forms: project settings, object types and stamps.

mod object_types;
mod page;
mod project;
mod stamps;

pub use page::show_page;
pub use stamps::show_stamps;
