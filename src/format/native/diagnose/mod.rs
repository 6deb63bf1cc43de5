//! Explains why RON text failed to deserialize: the field, the expected type and a valid example.
//!
//! This runs only after `ron` has reported an error. The expected types come from the same `Deserialize`
//! implementations, so a new field or variant needs no code here.

mod deserializer;
mod example;
mod mismatch;
mod report;

pub use report::diagnose_error;
