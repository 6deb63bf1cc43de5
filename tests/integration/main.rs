//! The integration tests, in one binary whose modules mirror `src/`.
#![cfg(test)]
#![cfg(feature = "cli")]

mod check;
mod cli;
mod compose;
mod export;
mod format;
mod inspect;
mod model;
mod play;
mod repository;
mod support;
mod ui;
