//! Checks the manual's links, RON snippets and example commands against the application.

use std::fs;
use std::path::{Path, PathBuf};

use mapchip::format::document_from_ron;
use mapchip::model::{AssetPath, ObjectTypes, Stamps};

use crate::support::program::{EXECUTABLE, get_stdout, run_successfully};

const COMMAND_LINE_PAGE: &str = include_str!("../../../docs/command-line.md");

fn read_pages() -> Vec<(PathBuf, String)> {
    let files = [".", "docs"]
        .into_iter()
        .flat_map(|directory| fs::read_dir(directory).unwrap())
        .map(|file| file.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

fn extract_delimited<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

fn capture_stdout(arguments: &[&str], directory: &Path) -> String {
    get_stdout(&run_successfully(directory, arguments))
}

#[test]
fn links_resolve_to_files_and_headings() {
    for (page, text) in read_pages() {
        for link in extract_delimited(&text, "](", ")").filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?}: {link}");
            let is_matching_heading = |line: &str| {
                line.starts_with('#') && line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-") == heading
            };
            assert!(
                heading.is_empty() || fs::read_to_string(target).unwrap().lines().any(is_matching_heading),
                "{page:?}: {link}"
            );
        }
    }
}

#[test]
fn ron_snippets_parse() {
    let mut snippet_count = 0;
    for (page, text) in read_pages() {
        for snippet in extract_delimited(&text, "```ron\n", "```") {
            let (name, document_text) = match snippet.split('(').next().unwrap() {
                "Map" => ("a.map.ron", snippet.into()),
                "Tileset" => ("a.tileset.ron", snippet.into()),
                "Character" => ("a.character.ron", snippet.into()),
                "Kinds" => (ObjectTypes::FILE_NAME, snippet.into()),
                "Stamps" => (Stamps::FILE_NAME, snippet.into()),
                _ if snippet.starts_with("(id:") => {
                    let layer = format!("Objects(name: \"a\", role: Upright, objects: [{snippet}])");
                    (
                        "a.map.ron",
                        format!("Map(version: 1, size: (30, 30), tile: (16, 16), tilesets: {{}}, layers: [{layer}])"),
                    )
                }
                _ => (
                    "a.tileset.ron",
                    format!("Tileset(version: 1, image: \"a.png\", grid: (cell: (16, 16)), tiles: {{{snippet}}})"),
                ),
            };
            document_from_ron(&AssetPath::new(name), &document_text)
                .unwrap_or_else(|error| panic!("{page:?}: {error}"));
            snippet_count += 1;
        }
    }
    assert!(snippet_count >= 8);
}

#[test]
fn example_commands_succeed() {
    let directory = tempfile::tempdir().unwrap();
    let lines = extract_delimited(COMMAND_LINE_PAGE, "```sh\n", "```").last().unwrap().lines();
    for line in lines {
        let is_input = |argument: &str| argument.starts_with("maps") || argument.starts_with("assets");
        let resolve_argument = |argument: &str| {
            if is_input(argument) { format!("{}/{argument}", env!("CARGO_MANIFEST_DIR")) } else { argument.into() }
        };
        let arguments: Vec<_> = line.split(' ').skip(1).map(resolve_argument).collect();
        capture_stdout(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), directory.path());
    }
    assert!(
        ["village.png", "tiled/village.tmx", "flat/village.ron"]
            .iter()
            .all(|name| directory.path().join(name).is_file())
    );
}

#[test]
fn commands_and_options_are_documented_and_completed() {
    let (current_directory, help) = (Path::new("."), capture_stdout(&["--help"], Path::new(".")));
    let completions = capture_stdout(&["completions", "bash"], current_directory);
    let commands = extract_delimited(&help, "Commands:\n", "\n\n")
        .flat_map(str::lines)
        .filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        let row =
            COMMAND_LINE_PAGE.lines().find(|line| line.starts_with(&format!("| `mapchip {command}"))).expect(command);
        let help = capture_stdout(&[command, "-h"], current_directory);
        let options = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        for option in options.map(|option| format!("--{option}")) {
            assert!(row.contains(&option) && completions.contains(&option), "{command} {option}");
        }
    }
}

#[test]
#[cfg(all(feature = "editor", target_os = "linux"))]
fn desktop_entry_references_executable_and_icon() {
    let directory = tempfile::tempdir().unwrap();
    capture_stdout(&["desktop-entry", "--into", "share"], directory.path());
    let entry = fs::read_to_string(directory.path().join("share/applications/mapchip.desktop")).unwrap();
    let executable = extract_delimited(&entry, "\nExec=\"", "\" %F\n").next().unwrap();
    assert_eq!(fs::canonicalize(executable).unwrap(), fs::canonicalize(EXECUTABLE).unwrap());
    let icon = fs::read(directory.path().join("share/icons/hicolor/64x64/apps/mapchip.png")).unwrap();
    assert_eq!(mapchip::bitmap::decode(&icon).unwrap().size().to_tuple(), (64, 64));
}
