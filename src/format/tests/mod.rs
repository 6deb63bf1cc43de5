//! Tests of operations on several files.

mod dependencies;
pub mod failure_injection;
mod transaction;
