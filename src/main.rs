//! The mapchip program.

fn main() -> std::process::ExitCode {
    mapchip::cli::run()
}
