//! Logger setup. Standard error receives only what `MAPCHIP_LOG` selects; the editor also writes a log file.

#[cfg(feature = "editor")]
mod log_file;
mod timestamp;

use std::io::Write;
use std::time::SystemTime;

use env_logger::{Builder, Env, Logger};
use log::{LevelFilter, Log, Metadata, Record};

use timestamp::format_timestamp;

/// The environment variable that overrides the default levels, in the syntax of `RUST_LOG`.
const FILTER_VARIABLE: &str = "MAPCHIP_LOG";

/// Sends each record to several loggers, each with its own filter and target.
struct CombinedLogger(Vec<Logger>);

impl Log for CombinedLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        self.0.iter().any(|logger| logger.enabled(metadata))
    }

    fn log(&self, record: &Record<'_>) {
        for logger in &self.0 {
            logger.log(record);
        }
    }

    fn flush(&self) {}
}

/// Installs the logger of a subcommand or a standalone game.
pub fn init_command_logging() {
    install_loggers(vec![create_builder(LevelFilter::Off).build()]);
}

/// Installs the editor's logger, which also writes records and panics to a file in `state_directory`. If that file
/// cannot be opened, only standard error is used.
#[cfg(feature = "editor")]
pub fn init_editor_logging(state_directory: Option<&std::path::Path>) {
    match state_directory.map(log_file::LogFile::open) {
        Some(Ok(file)) => {
            let file_logger =
                create_builder(LevelFilter::Info).target(env_logger::Target::Pipe(Box::new(file))).build();
            install_loggers(vec![create_builder(LevelFilter::Off).build(), file_logger]);
            install_panic_hook();
        }
        Some(Err(error)) => {
            init_command_logging();
            log::warn!("cannot open the log file in {state_directory:?}: {error}");
        }
        None => init_command_logging(),
    }
    log::info!("mapchip {} started on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
}

/// Logs every panic with a backtrace, then runs the previous hook.
#[cfg(feature = "editor")]
fn install_panic_hook() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log::error!("{panic}\n{}", std::backtrace::Backtrace::force_capture());
        previous_hook(panic);
    }));
}

fn create_builder(default_level: LevelFilter) -> Builder {
    let mut builder = Builder::new();
    builder.filter_level(default_level).parse_env(Env::new().filter(FILTER_VARIABLE));
    // The process id distinguishes two editors that share the log file.
    builder.format(|output, record| {
        let (timestamp, process_id) = (format_timestamp(SystemTime::now()), std::process::id());
        writeln!(output, "{timestamp} [{process_id}] {:5} {}: {}", record.level(), record.target(), record.args())
    });
    builder
}

fn install_loggers(loggers: Vec<Logger>) {
    let max_level = loggers.iter().map(Logger::filter).max().unwrap_or(LevelFilter::Off);
    // A program that embeds this command line keeps its own logger.
    if log::set_logger(Box::leak(Box::new(CombinedLogger(loggers)))).is_ok() {
        log::set_max_level(max_level);
    }
}
