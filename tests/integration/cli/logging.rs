//! Tests of `MAPCHIP_LOG`.

use std::process::Command;

/// Runs a command that fails, with `filter` as `MAPCHIP_LOG`, and returns the lines of its standard error.
fn run_failing_command(filter: Option<&str>) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_mapchip"));
    command.args(["inspect", "missing.png"]).current_dir(directory.path());
    command.env_remove("MAPCHIP_LOG").env("RUST_LOG", "trace").envs(filter.map(|filter| ("MAPCHIP_LOG", filter)));
    String::from_utf8(command.output().unwrap().stderr).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn commands_log_nothing_by_default() {
    let lines = run_failing_command(None);
    assert_eq!(lines.len(), 1, "{lines:?}");
    assert!(lines[0].starts_with("mapchip: "), "{lines:?}");
}

#[test]
fn filter_variable_enables_log_records() {
    let lines = run_failing_command(Some("error"));
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(lines[0].contains("] ERROR mapchip::cli"), "{lines:?}");
}
