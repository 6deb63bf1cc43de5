//! Converts draws to instanced quads and submits the render passes.

use wgpu::util::DeviceExt;

use super::atlas::{Atlas, get_chunk_size};
use super::target::{FORMAT, Quad, RenderTarget, TargetContents};
use crate::bitmap::Premultiplied;
use crate::compose::{Draw, DrawList};
use crate::geometry::{PixelRect, cell_origin, cell_to_pixel_rect, find_overlapping_cells, iter_points};

/// The maximum atlas page count (256 MB). A list that needs more is rendered in several passes.
const MAX_PAGES: u32 = 16;
/// Keeps the vertex buffer of one pass within the size limit of every device.
const MAX_QUADS_PER_PASS: usize = 1 << 22;

/// Renders draw lists to [`RenderTarget`]s on one device.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    atlas: Atlas,
    atlas_generation: u64,
}

impl Renderer {
    /// Creates the pipeline and the atlas. `device` needs only WebGL2 limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("sprites.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Quad>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Sint32x3, 2 => Unorm8x4],
                })],
                compilation_options: Default::default(),
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..FORMAT.into()
                })],
                compilation_options: Default::default(),
            }),
            multiview_mask: None,
            cache: None,
        });
        let atlas = Atlas::new(device, &pipeline, Atlas::MIN_PAGES);
        Self { device: device.clone(), queue: queue.clone(), pipeline, atlas, atlas_generation: 0 }
    }

    /// Renders `list` at the top left of `target`. Skips the render pass if the contents are unchanged.
    pub fn render(&mut self, list: &DrawList<'_>, target: &mut RenderTarget) {
        let screen = PixelRect::from_origin_and_size(list.area.min, target.size());
        let area = list.area.intersection_unchecked(&screen);
        let background = list.background.unwrap_or_default();
        let (mut quads, mut clear_color, mut reset_count) = (Vec::with_capacity(list.draws.len()), Some(background), 0);
        for draw in list.draws.iter().filter_map(|draw| draw.clipped(area)) {
            let to_sprite = draw.source - draw.target.min;
            let source = draw.target.translate(to_sprite).intersection_unchecked(&draw.sprite.size().into());
            let chunk_size = get_chunk_size(draw.sprite);
            for chunk in iter_points(find_overlapping_cells(source, chunk_size)) {
                let Some(clipped) = draw.clipped(cell_to_pixel_rect(chunk, chunk_size).translate(-to_sprite)) else {
                    continue;
                };
                let mut quad = self.build_quad(&clipped, chunk, screen);
                if quad.is_none() || quads.len() == MAX_QUADS_PER_PASS {
                    self.submit_pass(target, clear_color.take(), &std::mem::take(&mut quads));
                    // The first reset only evicts unused sprites. A second means that the atlas is too small, so it
                    // grows.
                    self.reset_atlas(reset_count > 0);
                    reset_count += 1;
                    quad = self.build_quad(&clipped, chunk, screen);
                }
                quads.extend(quad);
            }
        }
        let contents = TargetContents { atlas_generation: self.atlas_generation, background, quads };
        if reset_count > 0 || target.contents.as_ref() != Some(&contents) {
            self.submit_pass(target, clear_color, &contents.quads);
        }
        target.contents = (reset_count == 0).then_some(contents);
    }

    fn build_quad(&mut self, draw: &Draw<'_>, chunk: crate::geometry::CellPoint, screen: PixelRect) -> Option<Quad> {
        let slot = self.atlas.get_or_upload(&self.queue, draw.sprite, chunk)?;
        let destination = draw.target.translate(-screen.min.to_vector());
        let to_atlas =
            slot.position + (draw.source - cell_origin(chunk, get_chunk_size(draw.sprite))) - destination.min;
        let edges = destination.to_f32().scale(1.0 / screen.width() as f32, 1.0 / screen.height() as f32);
        Some(Quad {
            edges: [edges.min.x, edges.min.y, edges.max.x, edges.max.y],
            to_atlas: [to_atlas.x, to_atlas.y, slot.page as i32],
            tint: draw.tint,
        })
    }

    fn reset_atlas(&mut self, should_grow: bool) {
        let page_count = (self.atlas.page_count() << u32::from(should_grow)).min(MAX_PAGES);
        self.atlas = Atlas::new(&self.device, &self.pipeline, page_count);
        self.atlas_generation += 1;
    }

    fn submit_pass(&self, target: &RenderTarget, clear_color: Option<Premultiplied>, quads: &[Quad]) {
        let load = clear_color.map_or(wgpu::LoadOp::Load, |color| {
            let [r, g, b, a] = bytemuck::cast::<_, u32>(color).to_le_bytes().map(|channel| f64::from(channel) / 255.0);
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        if !quads.is_empty() {
            let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("quads"),
                contents: bytemuck::cast_slice(quads),
                usage: wgpu::BufferUsages::VERTEX,
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.atlas.bind_group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..quads.len() as u32);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}
