//! Benchmarks one frame on the CPU and GPU renderers.

use std::hint::black_box;
use std::sync::Arc;

use euclid::size2;
use mapchip::bitmap::Premultiplied;
use mapchip::compose::{Millis, Scene, View, compose};
use mapchip::geometry::{PixelRect, PixelSize};
use mapchip::internal::find_overlapping_cells;
use mapchip::render::cpu::render_into;
use mapchip::render::gpu::{RenderTarget, Renderer};

use crate::maps::BenchProject;
use crate::timing::{measure_medians, measure_ms};

const SCREEN_SIZE: PixelSize = size2(1920, 1080);

/// Creates a scene and a view of `size` pixels at its top left that contains 200 characters.
fn create_scene(project: &BenchProject, side: i32, size: PixelSize) -> (Scene, View) {
    let (map, area) = (project.generate_map(side), PixelRect::from_size(size));
    let visible_cells = find_overlapping_cells(area, map.tile);
    (Scene::new(Arc::new(project.add_characters(map, 200, visible_cells)), &project.assets), View::new(area, Millis(0)))
}

pub fn bench_cpu_renderer() {
    let project = BenchProject::new();
    let [mut pixels, mut copy] = [(); 2].map(|()| vec![Premultiplied::CLEAR; SCREEN_SIZE.to_usize().area()]);
    let (scene, view) = create_scene(&project, 512, SCREEN_SIZE);
    let [compose_ms, draw_ms, copy_ms] = measure_medians(2000, |_| {
        let mut list = None;
        [
            measure_ms(|| list = Some(compose(&scene, &view))),
            measure_ms(|| render_into(list.as_ref().unwrap(), view.area, &mut pixels, 1920)),
            measure_ms(|| black_box(&mut copy).copy_from_slice(&pixels)),
        ]
    });
    println!(
        "1920x1080, {} draws: compose {compose_ms:.3} ms + draw {draw_ms:.3} ms, copy {copy_ms:.3} ms, ratio {:.1}",
        compose(&scene, &view).draws.len(),
        (compose_ms + draw_ms) / copy_ms
    );
    let scenes = [64, 4096].map(|side| create_scene(&project, side, size2(1024, 1024)));
    let [small, large] = measure_medians(1000, |_| {
        scenes
            .each_ref()
            .map(|(scene, view)| measure_ms(|| render_into(&compose(scene, view), view.area, &mut pixels, 1024)))
    });
    println!("1024x1024 of 64x64 cells {small:.3} ms, of 4096x4096 {large:.3} ms, ratio {:.2}", large / small);
}

pub fn bench_gpu_renderer() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let Ok(adapter) = pollster::block_on(instance.request_adapter(&Default::default())) else {
        return println!("no graphics driver");
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let (mut renderer, mut target) = (Renderer::new(&device, &queue), RenderTarget::new(&device, SCREEN_SIZE));
    let (scene, view) = create_scene(&BenchProject::new(), 512, SCREEN_SIZE);
    let [submit_ms, driver_ms, unchanged_ms] = measure_medians(60, |iteration| {
        let list = compose(&scene, &View::new(view.area.translate((iteration as i32, 0).into()), view.time));
        [
            measure_ms(|| renderer.render(&list, &mut target)),
            measure_ms(|| device.poll(wgpu::PollType::wait_indefinitely())),
            measure_ms(|| renderer.render(&list, &mut target)),
        ]
    });
    println!("1920x1080 on {}", adapter.get_info().name);
    println!(
        "panning: {submit_ms:.2} ms to hand over, {driver_ms:.2} ms in the driver; unchanged: {unchanged_ms:.2} ms"
    );
}
