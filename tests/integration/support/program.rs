//! Runs the `mapchip` program.

use std::process::{Command, Output};

use mapchip::model::AssetPath;

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_mapchip");

pub fn run_mapchip(arguments: &[&str]) -> Output {
    Command::new(EXECUTABLE).args(arguments).output().unwrap()
}

/// Runs the program in `directory` and asserts that it succeeds.
#[track_caller]
pub fn run_successfully(directory: &std::path::Path, arguments: &[&str]) -> Output {
    let output = Command::new(EXECUTABLE).args(arguments).current_dir(directory).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", get_stderr(&output));
    output
}

/// Runs the subcommand `command` from `input` to `output`. Returns the exit code and standard error.
pub fn run_file_command(command: &str, input: &AssetPath, output: &AssetPath, flags: &[&str]) -> (i32, String) {
    let mut process = Command::new(EXECUTABLE);
    process.arg(command).arg(&**input).args((command != "convert").then_some("-o")).arg(&**output).args(flags);
    let result = process.output().unwrap();
    (result.status.code().unwrap(), get_stderr(&result))
}

pub fn get_stdout(output: &Output) -> String {
    String::from_utf8(output.stdout.clone()).unwrap()
}

pub fn get_stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
