//! Peak heap measurement.

use std::process::Command;

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// The environment variable that marks a child process of [`run_in_child_process`].
const CHILD_MARKER: &str = "MAPCHIP_TEST_CHILD";

/// Runs the calling test again, alone in a child process, and calls `test_body` there.
pub fn run_in_child_process(test_body: impl FnOnce()) {
    if std::env::var_os(CHILD_MARKER).is_some() {
        return test_body();
    }
    // The test harness names each thread after its test.
    let test_name = std::thread::current().name().unwrap().to_owned();
    let output = Command::new(std::env::current_exe().unwrap())
        .args([&test_name, "--exact", "--include-ignored", "--color=never"])
        .env(CHILD_MARKER, "1")
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{test_name} failed in the child process with {}:\n{log}", output.status);
    assert!(log.contains("test result: ok. 1 passed;"), "the child process did not run {test_name}:\n{log}");
}

/// Returns the peak heap growth in bytes during `operation`. The allocator counts for every thread, so the caller must
/// be inside [`run_in_child_process`].
pub fn measure_peak_bytes(operation: impl FnOnce()) -> usize {
    assert!(std::env::var_os(CHILD_MARKER).is_some(), "measure_peak_bytes requires run_in_child_process");
    let initial_usage = ALLOCATOR.current_usage();
    ALLOCATOR.reset_peak_usage();
    operation();
    ALLOCATOR.peak_usage().saturating_sub(initial_usage)
}
