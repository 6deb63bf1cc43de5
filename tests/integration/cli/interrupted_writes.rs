//! Tests that interrupted and failed writes never corrupt the target file.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use mapchip::format::{Disk, Source};

use crate::support::program::EXECUTABLE;

/// Returns a 300 kB map whose contents differ throughout for each `revision`.
fn create_map_text(revision: u32) -> String {
    let note = format!("{revision:03} ").repeat(75_000);
    format!(
        "Map(\n    version: 1,\n    size: (1, 1),\n    tile: (16, 16),\n    fields: {{\n        \"note\": Text(\"{note}\"),\n    }},\n    tilesets: {{}},\n    layers: [],\n)\n"
    )
}

fn count_entries(directory: &Path) -> usize {
    directory.read_dir().unwrap().count()
}

#[test]
fn save_is_atomic_when_process_is_killed() {
    let (directory, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let (source, target) = (directory.path().join("in.map.ron"), Disk::locate(directory.path().join("out.map.ron")));
    let (mut old, mut completed_count) = (create_map_text(0), 0);
    fs::write(&target, &old).unwrap();
    for iteration in 1..=200 {
        let new = create_map_text(iteration);
        fs::write(&source, &new).unwrap();
        let read_directory_state = || (count_entries(directory.path()), Disk.fingerprint(&target));
        let before = read_directory_state();
        let mut command = Command::new(EXECUTABLE);
        let mut child =
            command.arg("convert").args([&source, &*target]).arg("--force").stdout(Stdio::null()).spawn().unwrap();
        // The write is a small fraction of the run time, so nine in ten iterations wait for it to start before the
        // kill.
        while iteration % 10 != 0 && read_directory_state() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(50));
        }
        std::thread::sleep(Duration::from_micros((1 << rng.u8(..16)) - 1));
        child.kill().unwrap();
        child.wait().unwrap();
        let actual = fs::read_to_string(&target).unwrap();
        assert!(actual == old || actual == new, "round {iteration} left {} bytes", actual.len());
        completed_count += usize::from(actual == new);
        old = actual;
    }
    println!(
        "{completed_count} saves were complete, and {} were killed with their file half made",
        count_entries(directory.path()) - 2
    );
    assert!((1..200).contains(&completed_count), "{completed_count}");
}

/// Runs the shell command `setup`, then a save that must fail over a small file in `disk`. Returns standard error, and
/// the listing and contents of `disk`.
#[cfg(unix)]
fn run_failing_save(shell: &[&str], setup: &str) -> (String, String) {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in.map.ron"), create_map_text(1)).unwrap();
    let script = format!(
        r#"mkdir disk && {setup} && echo old > disk/a.map.ron && ! "$0" convert in.map.ron disk/a.map.ron --force && ls -A disk && cat disk/*"#
    );
    let output = Command::new(shell[0])
        .args(&shell[1..])
        .args(["-c", &script, EXECUTABLE])
        .current_dir(&directory)
        .output()
        .unwrap();
    [output.stderr, output.stdout].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

#[cfg(unix)]
#[test]
fn file_size_limit_error_preserves_old_file() {
    let (stderr, remaining) = run_failing_save(&["sh"], "trap '' XFSZ && ulimit -f 64");
    assert!(stderr.contains("a.map.ron: cannot be written: File too large"), "{stderr}");
    assert_eq!(remaining, "a.map.ron\nold\n");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root or user namespaces, to mount a small disk"]
fn disk_full_error_preserves_old_file() {
    let (stderr, remaining) = run_failing_save(&["unshare", "-rm", "sh"], "mount -t tmpfs -o size=64k none disk");
    assert!(stderr.contains("a.map.ron: cannot be written: No space left"), "{stderr}");
    assert_eq!(remaining, "a.map.ron\nold\n");
}

#[cfg(unix)]
#[test]
fn open_handle_reads_old_contents_after_save() {
    let directory = tempfile::tempdir().unwrap();
    let path = Disk::locate(directory.path().join("a.map.ron"));
    fs::write(&path, "old").unwrap();
    let open_file = fs::File::open(&path).unwrap();
    mapchip::internal::write_if_changed(&path, b"new").unwrap();
    assert_eq!([std::io::read_to_string(open_file).unwrap(), Disk.text(&path).unwrap()], ["old", "new"]);
}
