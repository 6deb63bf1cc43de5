//! Rendering, editing and file benchmarks: `cargo bench --bench speed [-- NAME...]`.
#![allow(clippy::unwrap_used, reason = "a benchmark may panic")]

mod drawing;
mod editing;
mod features;
mod files;
mod imports;
mod maps;
mod timing;
mod tools;
mod window;

const BENCHMARKS: [(&str, fn()); 17] = [
    ("cpu", drawing::bench_cpu_renderer),
    ("gpu", drawing::bench_gpu_renderer),
    ("open", editing::bench_startup),
    ("frames", editing::bench_frame_times),
    ("brush", editing::bench_brush),
    ("fill", editing::bench_flood_fill),
    ("recovery", editing::bench_autosave),
    ("tools", tools::bench_tools),
    ("scatter", editing::bench_scatter),
    ("playing", editing::bench_play_test),
    ("crowds", features::bench_many_objects),
    ("files", files::bench_file_formats),
    ("gif", files::bench_gif_export),
    ("ldtk", imports::bench_ldtk_import),
    ("inspector", imports::bench_inspector),
    ("collection", imports::bench_image_collection),
    ("world", features::bench_many_maps),
];

fn main() {
    let requested: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run_benchmark) in BENCHMARKS
        .into_iter()
        .filter(|(name, _)| requested.is_empty() || requested.iter().any(|requested_name| requested_name == name))
    {
        println!("\n[{name}]");
        run_benchmark();
    }
}
