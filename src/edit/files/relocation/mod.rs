//! Detection and handling of a directory that was moved while its files were open.

pub(in crate::edit) mod detection;
pub(in crate::edit) mod rebase;
pub(in crate::edit) mod types;
