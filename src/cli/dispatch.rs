//! Top-level argument parsing and subcommand dispatch.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::common::CommandResult;
use super::{check, convert, export, inspect, logging, pack, play, render};
use crate::format::Pack;

const EXAMPLES: &str = "\
Examples:
  mapchip                                    Edit the last project, or the sample
  mapchip render town.map.ron -o town.png    Draw a map
  mapchip inspect sheet.png                  Measure a sheet's grid, colour key and outline
  mapchip convert town.tmx town.map.ron      Bring a map in from Tiled
  mapchip export town.map.ron -o town.ron    Write one flat file for any engine
  mapchip check maps                         Find what is broken
  mapchip play maps                          Play the game
  mapchip pack maps -o game --standalone     Make one program of it";

/// An editor for top-down RPG maps that renders them exactly as the game does.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Project directories, maps, tilesets or images to open in the editor [default: the last project, or the sample]
    paths: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Render a map to a PNG or an animated GIF
    #[command(after_help = format_examples(&["render town.map.ron -o town.png --scale 2", "render town.tmx -o corner.png --region 0,0,320,240", "render town.map.ron -o town.gif"]))]
    Render(render::Args),
    /// Detect a sheet's grid, colour key, outline and scale
    #[command(after_help = format_examples(&["inspect sheet.png", "inspect sheet.png --json"]))]
    Inspect(inspect::Args),
    /// Convert a map or tileset to another format
    #[command(after_help = format_examples(&["convert town.tmx town.map.ron", "convert world.ldtk maps", "convert maps for-tiled --to tmx"]))]
    Convert(convert::Args),
    /// Export a map as one flat RON or JSON file for any engine
    #[command(after_help = format_examples(&["export town.map.ron -o out/town.ron", "export town.map.ron -o out/town.json"]))]
    Export(export::Args),
    /// Check a project or individual maps for errors
    #[command(after_help = format_examples(&["check maps", "check town.map.ron --json"]))]
    Check(check::Args),
    /// Run a game, in a window or headless with recorded input
    #[command(after_help = format_examples(&["play maps", "play town.map.ron --keys \"down:30 action:1\" --json --screenshot last.png"]))]
    Play(play::Args),
    /// Package a project as one data file or one executable
    #[command(after_help = format_examples(&["pack maps -o game.zip", "pack maps -o game --standalone"]))]
    Pack(pack::Args),
    /// Print a shell completion script
    #[command(after_help = format_examples(&[
        "completions bash > ~/.local/share/bash-completion/completions/mapchip",
        "completions fish > ~/.config/fish/completions/mapchip.fish",
    ]))]
    Completions {
        /// The target shell
        shell: clap_complete::Shell,
    },
    /// Add the editor to the desktop's application menu
    #[cfg(all(feature = "editor", target_os = "linux"))]
    DesktopEntry(super::desktop_entry::Args),
}

fn format_examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".into(), |text, line| format!("{text}\n  mapchip {line}"))
}

/// Runs the program. The exit status is 0 on success, 1 on invalid input and 2 on a usage error.
pub fn run() -> ExitCode {
    let result = match Pack::find_in_current_exe() {
        Some(executable) => {
            logging::init_command_logging();
            play::run_standalone(&executable)
        }
        None => dispatch_command(&Arguments::parse()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    log::error!("{error}");
    eprintln!("mapchip: {error}");
    ExitCode::FAILURE
}

fn dispatch_command(arguments: &Arguments) -> CommandResult {
    let Some(command) = &arguments.command else { return open_editor(&arguments.paths) };
    logging::init_command_logging();
    match command {
        Command::Render(args) => render::run_command(args),
        Command::Inspect(args) => inspect::run_command(args),
        Command::Convert(args) => convert::run_command(args),
        Command::Export(args) => export::run_command(args),
        Command::Check(args) => check::run_command(args),
        Command::Play(args) => play::run_command(args),
        Command::Pack(args) => pack::run_command(args),
        Command::Completions { shell } => print_completions(*shell),
        #[cfg(all(feature = "editor", target_os = "linux"))]
        Command::DesktopEntry(args) => super::desktop_entry::run_command(args),
    }
}

fn print_completions(shell: clap_complete::Shell) -> CommandResult {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "mapchip", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

#[cfg(feature = "editor")]
fn open_editor(paths: &[PathBuf]) -> CommandResult {
    logging::init_editor_logging(crate::edit::Settings::load_user_settings().state.as_deref());
    Ok(crate::ui::run_editor(paths.iter().map(crate::format::Disk::locate).collect())?)
}

#[cfg(not(feature = "editor"))]
fn open_editor(_paths: &[PathBuf]) -> CommandResult {
    Err(super::error::CommandError::EditorUnavailable.into())
}
