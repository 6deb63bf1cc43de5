//! The command-line interface. Each subcommand parses its arguments, calls the library and prints a report.

mod check;
mod common;
mod convert;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod desktop_entry;
mod dispatch;
mod error;
mod export;
mod inspect;
mod logging;
mod pack;
mod play;
mod progress;
mod render;

pub use dispatch::run;
