//! Benchmarks loading, saving, import and export.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mapchip::check::check;
use mapchip::compose::DrawList;
use mapchip::export::{ImageRequest, OverwritePolicy, convert_document, export_flat, export_image, write_pack};
use mapchip::format::{Disk, load, save_document};
use mapchip::model::{Document, Project};
use mapchip::render::cpu;

use crate::maps::BenchProject;
use crate::timing::{Timings, measure_ms, print_scaling_table};

pub fn bench_file_formats() {
    print_scaling_table([100, 1000], measure_file_formats);
}

pub fn bench_gif_export() {
    for side in [32, 100, 320] {
        let project = BenchProject::new();
        let (path, output_path) =
            (project.save_map("town.map.ron", project.generate_map(side)), project.get_path("a.gif"));
        let (assets, frame_count) = (load(&Disk, &path).unwrap().whole().unwrap(), AtomicUsize::new(0));
        let render_frame = |list: &DrawList<'_>| {
            frame_count.fetch_add(1, Ordering::Relaxed);
            Ok(cpu::render(list))
        };
        let time = measure_ms(|| {
            export_image(&assets, &path, &output_path, &ImageRequest::default(), OverwritePolicy::Refuse, &render_frame)
                .unwrap()
        });
        println!(
            "{side}x{side}, {} frames, {} kB: {time:.0} ms",
            frame_count.into_inner(),
            output_path.metadata().unwrap().len() >> 10
        );
    }
}

fn measure_file_formats(side: i32) -> Timings {
    let project = BenchProject::new();
    let (map, path) = (project.generate_map(side), project.get_path("town.map.ron"));
    let (cells, cell_count) = (map.cell_bounds(), map.size.to_usize().area());
    let map = project.add_characters(project.add_objects(map, cell_count / 200), cell_count / 2000, cells);
    let mut times = vec![("save RON", measure_ms(|| save_document(&path, &Document::Map(Arc::new(map))).unwrap()))];
    times.push(("load RON", measure_ms(|| load(&Disk, &path).unwrap())));
    let assets = load(&Disk, &path).unwrap().whole().unwrap();
    for (export, import, name) in
        [("export TMX", "import it", "out/town.tmx"), ("export TMJ", "import it", "out/town.tmj")]
    {
        let output_path = project.get_path(name);
        times.push((
            export,
            measure_ms(|| convert_document(&assets, &path, &output_path, OverwritePolicy::Replace).unwrap()),
        ));
        times.push((import, measure_ms(|| load(&Disk, &output_path).unwrap())));
    }
    for (export, name) in [("export flat RON", "out/flat.ron"), ("export flat JSON", "out/flat.json")] {
        times.push((
            export,
            measure_ms(|| export_flat(&assets, &path, &project.get_path(name), OverwritePolicy::Refuse).unwrap()),
        ));
    }
    for (export, reduce) in [("export PNG", 1), ("export PNG, reduced 8 times", 8)] {
        let request = ImageRequest { downscale_factor: reduce.try_into().unwrap(), ..ImageRequest::default() };
        let write = || {
            export_image(&assets, &path, &project.get_path("out/a.png"), &request, OverwritePolicy::Refuse, &|list| {
                Ok(cpu::render(list))
            })
        };
        times.push((export, measure_ms(|| write().unwrap())));
    }
    times.push(("check", measure_ms(|| check(&Disk, &assets, None, std::slice::from_ref(&path)))));
    let project_file = project.get_path("project.ron");
    save_document(&project_file, &Document::Project(Arc::new(Project { start: Some(path), ..Project::default() })))
        .unwrap();
    times.push((
        "pack",
        measure_ms(|| {
            write_pack(&project_file, &project.get_path("out/game.zip"), None, OverwritePolicy::Refuse).unwrap()
        }),
    ));
    times
}
