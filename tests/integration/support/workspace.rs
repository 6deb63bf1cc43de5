//! A temporary directory with a test project in `game`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::files::{read_fixture, read_tree};
use super::program::{EXECUTABLE, get_stderr};

const PROJECT: &str = r#"Project(version: 1, name: "game", start: Some("a.map.ron"))"#;
const PLAYER: &str = r#"(name: "hero", sheet: "small.character.ron", at: (1, 1), behavior: Player)"#;

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for name in ["town.png", "town.tileset.ron", "small.png", "small.character.ron"] {
            workspace.write_file(&format!("game/{name}"), read_fixture(&format!("depth-scenes/{name}")));
        }
        workspace.write_file("game/project.ron", PROJECT);
        workspace.write_map("a.map.ron", "a0.0*4");
        workspace.write_map("b.map.ron", "a2.0*4");
        workspace
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), contents).unwrap();
    }

    pub fn replace_text(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read_file(name)).unwrap();
        assert!(text.contains(old), "{name} does not contain {old}");
        self.write_file(name, text.replace(old, new));
    }

    /// Writes a 4x4 map whose every row is `row`.
    pub fn write_map(&self, name: &str, row: &str) {
        let rows: String = (0..4).map(|y| format!("{y}: \"{row}\", ")).collect();
        let text = format!(
            r#"Map(version: 1, size: (4, 4), tile: (16, 16), tilesets: {{"a": "town.tileset.ron"}},
            layers: [Tiles(name: "ground", role: Ground, rows: {{{rows}}})], characters: [{PLAYER}])"#
        );
        self.write_file(&format!("game/{name}"), text);
    }

    /// Runs the program with the space-separated `arguments`. Returns the exit status and standard error.
    pub fn run_command(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(EXECUTABLE);
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace().map(|argument| argument.replace('+', " ")));
        let output = command.output().unwrap();
        (output.status.code().unwrap(), get_stderr(&output))
    }

    #[track_caller]
    pub fn assert_succeeds(&self, arguments: &str) {
        let (status, stderr) = self.run_command(arguments);
        assert_eq!(status, 0, "{arguments}: {stderr}");
    }

    /// Asserts that the command fails with `expected_message` and changes no file.
    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, expected_message: &str) {
        let snapshot = read_tree(self.0.path());
        let (status, stderr) = self.run_command(arguments);
        assert_eq!(status, 1, "{arguments}: {stderr}");
        assert!(stderr.contains(expected_message), "{arguments}: {stderr}");
        assert!(read_tree(self.0.path()) == snapshot, "{arguments} changed a file");
    }
}
