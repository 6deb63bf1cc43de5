//! The `mapchip play` subcommand, and the entry point of a standalone game.

use std::io::Write;
use std::path::PathBuf;

use super::common::{CommandResult, OverwriteArgs};
use super::error::CommandError;
use crate::bitmap::Premultiplied;
use crate::export::{OutputKind, OverwriteGuard, write_bitmap};
use crate::format::{Disk, FileKind, Pack, Source, to_slash_path};
use crate::model::AssetPath;
use crate::play::{Game, Recording, Setup, Start};
use crate::render::cpu;

#[derive(clap::Args)]
pub struct Args {
    /// A project directory, a pack or a map
    path: PathBuf,
    #[command(flatten)]
    options: PlayOptions,
}

#[derive(clap::Args)]
struct PlayOptions {
    /// Run headless with these inputs, each held for a number of 60 Hz ticks: "down:30 up+left:8 action:1 wait:60"
    #[arg(long)]
    keys: Option<Recording>,
    /// Save the last frame as an image
    #[arg(long, value_name = "OUT.png", requires = "keys")]
    screenshot: Option<PathBuf>,
    /// Print the final state as JSON
    #[arg(long, requires = "keys")]
    json: bool,
    /// The random seed for NPC movement
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The save file [default: next to the game; none with --keys]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start in fullscreen mode
    #[arg(long, conflicts_with = "keys")]
    fullscreen: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

/// A game made with mapchip.
#[derive(clap::Parser)]
struct StandaloneArgs {
    #[command(flatten)]
    options: PlayOptions,
    /// Print the licence notices of the libraries in this program
    #[arg(long, visible_alias = "licenses", exclusive = true)]
    licences: bool,
}

pub fn run_command(args: &Args) -> CommandResult {
    run_game(Setup::open(&args.path)?, &args.options)
}

/// Runs the game that is appended to `executable`.
pub fn run_standalone(executable: &AssetPath) -> CommandResult {
    let arguments: StandaloneArgs = clap::Parser::parse();
    let pack = Pack::open(executable)?;
    if arguments.licences {
        return Ok(std::io::stdout().write_all(&pack.bytes(&pack.entry_path(Pack::NOTICES_FILE))?)?);
    }
    let project = pack.entry_path(Pack::PROJECT_FILE);
    run_game(Setup::of_project(pack, project)?, &arguments.options)
}

fn run_game(mut setup: Setup, options: &PlayOptions) -> CommandResult {
    setup.seed = options.seed;
    setup.save_file =
        options.save.as_ref().map(Disk::locate).or(options.keys.is_none().then(|| setup.usual_save_file()));
    authorize_outputs(&setup, options)?;
    let mut game = Game::new(setup)?;
    let Some(keys) = &options.keys else { return run_windowed(game, options.fullscreen) };
    for controls in keys.iter_ticks() {
        game.tick(controls)?;
    }
    if let Some(output) = options.screenshot.as_ref().map(Disk::locate) {
        write_bitmap(&output, &cpu::render(&game.frame()).map(Premultiplied::straight))?;
    }
    Ok(writeln!(std::io::stdout(), "{}", format_state_report(&mut game, options.json))?)
}

/// Applies the overwrite policy before the game starts, so that an unwritable save file is reported before play.
fn authorize_outputs(setup: &Setup, options: &PlayOptions) -> CommandResult {
    let source = match &setup.start {
        Start::Title => &setup.project_file,
        Start::Map(map) | Start::At(map, _) => map,
    };
    let guard = OverwriteGuard::new(source, options.overwrite.to_overwrite_policy()).with_inputs([&setup.project_file]);
    if let Some(path) = &setup.save_file {
        guard.authorize_write(path, OutputKind::SavedGame)?;
    }
    let Some(screenshot) = options.screenshot.as_ref().map(Disk::locate) else { return Ok(()) };
    if FileKind::from_path(&screenshot).is_some_and(|kind| kind != FileKind::Image) {
        return Err(CommandError::InvalidScreenshotName { path: screenshot }.into());
    }
    if setup.save_file.as_ref() == Some(&screenshot) {
        return Err(CommandError::ScreenshotIsSaveFile { path: screenshot }.into());
    }
    Ok(guard.authorize_write(&screenshot, OutputKind::Image)?)
}

#[cfg(feature = "editor")]
fn run_windowed(game: Game, fullscreen: bool) -> CommandResult {
    Ok(crate::ui::run_player(game, fullscreen)?)
}

#[cfg(not(feature = "editor"))]
fn run_windowed(_game: Game, _fullscreen: bool) -> CommandResult {
    Err(CommandError::PlayerUnavailable.into())
}

fn format_state_report(game: &mut Game, json: bool) -> String {
    let events = game.world_mut().take_events();
    let (world, scene) = (game.world(), game.scene().unwrap_or("quit"));
    let (map, player, camera) = (world.relative_map_path(), world.field().player(), world.field().camera());
    if !json {
        return format!("{scene}: {map}, cell {:?}, facing {:?}", player.at.to_tuple(), player.facing);
    }
    let report = serde_json::json!({
        "map": to_slash_path(&map),
        "scene": scene,
        "cell": player.at,
        "nudge": player.pixel_offset,
        "facing": player.facing,
        "camera": [camera.min.x, camera.min.y, camera.width(), camera.height()],
        "level": player.level,
        "switches": world.switches(),
        "events": events,
    });
    report.to_string()
}
