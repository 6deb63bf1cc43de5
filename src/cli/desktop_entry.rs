//! The `mapchip desktop-entry` subcommand.

use std::path::PathBuf;

use super::common::CommandResult;
use super::error::CommandError;
use crate::format::{Disk, write_if_changed};

const DESKTOP_ENTRY_TEMPLATE: &str = include_str!("../../assets/mapchip.desktop");
const ICON: &[u8] = include_bytes!("../../assets/icon.png");

#[derive(clap::Args)]
pub struct Args {
    /// The directory that contains `applications` and `icons` [default: $XDG_DATA_HOME, or ~/.local/share]
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

pub fn run_command(args: &Args) -> CommandResult {
    let default_directory = || Some(directories::BaseDirs::new()?.data_dir().to_owned());
    let directory = args.into.clone().or_else(default_directory).ok_or(CommandError::NoHomeDirectory)?;
    let executable = std::env::current_exe()?;
    let executable = executable.to_str().ok_or_else(|| CommandError::NonUtf8Executable { path: executable.clone() })?;
    let entry = DESKTOP_ENTRY_TEMPLATE.replace("Exec=mapchip", &format!("Exec={}", quote_exec_argument(executable)));
    let files = [("applications/mapchip.desktop", entry.as_bytes()), ("icons/hicolor/64x64/apps/mapchip.png", ICON)];
    for (name, bytes) in files {
        let path = Disk::locate(directory.join(name));
        write_if_changed(&path, bytes)?;
        eprintln!("{path}");
    }
    Ok(())
}

/// Quotes `path` for the `Exec` key, which needs an absolute path because desktops do not use the shell's PATH. It is
/// escaped twice: as an argument, and then as a key value.
fn quote_exec_argument(path: &str) -> String {
    let argument = ['\\', '"', '`', '$'].iter().fold(path.to_owned(), |text, &ch| text.replace(ch, &format!("\\{ch}")));
    format!("\"{}\"", argument.replace('\\', "\\\\").replace('\n', "\\n").replace('%', "%%"))
}

#[test]
fn exec_argument_escapes_reserved_characters() {
    assert_eq!(quote_exec_argument(r#"/my $games/100%/a\b"c"#), r#""/my \\$games/100%%/a\\\\b\\"c""#);
}
