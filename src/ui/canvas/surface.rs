//! Presents a draw list on screen. It is rendered at native resolution and then scaled, which avoids seams at any zoom.

use eframe::egui::{Color32, PaintCallbackInfo, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use wgpu::util::DeviceExt;

use super::view_transform::ViewTransform;
use crate::compose::DrawList;
use crate::geometry::{PixelPoint, PixelRect, PixelSize};
use crate::render::gpu::{RenderTarget, Renderer};

/// The window's GPU resources. In headless tests there are none, and surfaces draw nothing.
#[derive(Default)]
pub struct Gpu(Option<GpuResources>);

struct GpuResources {
    device: wgpu::Device,
    renderer: Renderer,
    pipeline: wgpu::RenderPipeline,
}

impl Gpu {
    pub fn new(state: Option<&RenderState>) -> Self {
        Self(state.map(|RenderState { device, queue, target_format, .. }| {
            let module = device.create_shader_module(wgpu::include_wgsl!("surface.wgsl"));
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("surface"),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    buffers: &[],
                    compilation_options: Default::default(),
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    targets: &[Some((*target_format).into())],
                    compilation_options: Default::default(),
                }),
                multiview_mask: None,
                cache: None,
            });
            GpuResources { device: device.clone(), renderer: Renderer::new(device, queue), pipeline }
        }))
    }
}

/// The checkerboard, outside color and grid that are drawn with a draw list.
#[derive(Clone, Copy, Debug)]
pub struct CanvasBackground {
    /// The bounds of the full image, which the checkerboard fills.
    pub bounds: PixelRect,
    pub checker_colors: [Color32; 2],
    pub outside_color: Color32,
    /// The cell size for grid lines, or `None` for no grid.
    pub grid_size: Option<PixelSize>,
    /// Image pixels per draw list pixel.
    pub downscale_factor: i32,
}

impl CanvasBackground {
    pub fn with_checkerboard(ui: &Ui, bounds: PixelRect) -> Self {
        let (checker_colors, outside_color) = if ui.visuals().dark_mode {
            ([0x3a, 0x31], ui.visuals().extreme_bg_color)
        } else {
            ([0xf4, 0xe4], ui.visuals().widgets.hovered.weak_bg_fill)
        };
        Self {
            bounds,
            checker_colors: checker_colors.map(Color32::from_gray),
            outside_color,
            grid_size: None,
            downscale_factor: 1,
        }
    }
}

#[derive(Default)]
pub struct Surface {
    target: Option<RenderTarget>,
}

impl Surface {
    pub fn paint_draw_list(
        &mut self,
        ui: &Ui,
        gpu: &mut Gpu,
        transform: &ViewTransform,
        draw_list: &DrawList<'_>,
        background: &CanvasBackground,
    ) {
        let Some(GpuResources { device, renderer, pipeline }) = gpu.0.as_mut().filter(|_| transform.rect.is_positive())
        else {
            return;
        };
        // The size is rounded up to a multiple of 128, so that panning does not allocate a texture in every frame.
        let size = draw_list.area.size().to_vector().map(|side| {
            (side.max(1) as u32).next_multiple_of(128).min(device.limits().max_texture_dimension_2d) as i32
        });
        let size = size.to_size();
        let is_reusable =
            |target: &RenderTarget| target.size().contains(size) && target.size().area() <= 2 * size.area();
        let target = self.target.take().filter(is_reusable).unwrap_or_else(|| RenderTarget::new(device, size));
        let target = self.target.insert(target);
        renderer.render(draw_list, target);

        let corner = transform.rect.min * transform.pixels_per_point;
        let to_screen = |position: PixelPoint| {
            (((position.to_f64() - transform.origin) * transform.zoom).to_f32()
                + euclid::vec2(corner.x, corner.y).round())
            .to_array()
        };
        let to_screen_bounds =
            |area: PixelRect| bytemuck::cast::<_, [f32; 4]>([to_screen(area.min), to_screen(area.max)]);
        let cell = background.grid_size.unwrap_or(PixelSize::splat(1));
        let pitch = (cell.to_f64() * transform.zoom).to_f32();
        // Using the first visible cell as the grid origin keeps coordinates within `f32` precision.
        let grid_origin = crate::geometry::cell_origin(
            crate::geometry::cell_at(transform.to_image_pixel(transform.rect.min), cell),
            cell,
        );
        let grid_opacity =
            if background.grid_size.is_some() && pitch.width.min(pitch.height) >= 6.0 { 0.3 } else { 0.0 };
        let uniforms = [
            to_screen_bounds(draw_list.area * background.downscale_factor),
            to_screen_bounds(background.bounds),
            bytemuck::cast([to_screen(grid_origin), pitch.to_array()]),
            [
                transform.zoom as f32 * background.downscale_factor as f32,
                grid_opacity,
                8.0 * transform.pixels_per_point,
                0.0,
            ],
            background.outside_color.to_normalized_gamma_f32(),
            background.checker_colors[0].to_normalized_gamma_f32(),
            background.checker_colors[1].to_normalized_gamma_f32(),
        ];
        let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("surface settings"),
            contents: bytemuck::cast_slice(&uniforms),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("surface"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(target.view()) },
            ],
        });
        ui.painter().add(Callback::new_paint_callback(
            transform.rect,
            SurfaceCallback { pipeline: pipeline.clone(), bind_group },
        ));
    }
}

struct SurfaceCallback {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl CallbackTrait for SurfaceCallback {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
