//! Offscreen GPU rendering with pixel readback.

use super::renderer::Renderer;
use super::target::RenderTarget;
use crate::bitmap::{Bitmap, Premultiplied};
use crate::compose::DrawList;
use crate::geometry::{PixelRect, PixelSize, cell_to_pixel_rect, find_overlapping_cells, iter_points};
use crate::message::define_messages;

/// Images are rendered in chunks of this size. The row length satisfies wgpu's copy alignment.
const CHUNK_SIZE: PixelSize = PixelSize::new(2048, 256);

define_messages! {
    /// An error from GPU initialization or rendering.
    #[derive(Debug)]
    #[non_exhaustive]
    pub enum GpuError {
        NoDriver =>
            "no graphics driver was found; install one with Vulkan or OpenGL (on Debian or Ubuntu: mesa-vulkan-drivers)",
        /// `cause` is the driver's own text.
        Driver { cause: String } => "the graphics driver failed: {cause}",
    }
}

impl std::error::Error for GpuError {}

fn to_driver_error(error: impl ToString) -> GpuError {
    GpuError::Driver { cause: error.to_string() }
}

/// A [`Renderer`] that owns its device and render target.
pub struct HeadlessRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: RenderTarget,
}

impl HeadlessRenderer {
    /// Creates a renderer on the default adapter.
    ///
    /// # Errors
    ///
    /// Returns an error if no adapter is available or device creation fails.
    pub fn new() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).map_err(|error| {
            log::warn!("no graphics adapter: {error}");
            GpuError::NoDriver
        })?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(to_driver_error)?;
        Ok(Self {
            renderer: Renderer::new(&device, &queue),
            target: RenderTarget::new(&device, CHUNK_SIZE),
            device,
            queue,
        })
    }

    /// Renders `list` to a new bitmap.
    ///
    /// # Errors
    ///
    /// Returns an error if reading the pixels back from the device fails.
    pub fn render(&mut self, list: &DrawList<'_>) -> Result<Bitmap<Premultiplied>, GpuError> {
        let mut bitmap = Bitmap::from_pixel(list.area.size(), Premultiplied::CLEAR);
        let (bounds, pitch) = (bitmap.bounds(), bitmap.size().width as usize);
        for chunk_index in iter_points(find_overlapping_cells(bounds, CHUNK_SIZE)) {
            let chunk = cell_to_pixel_rect(chunk_index, CHUNK_SIZE).intersection_unchecked(&bounds);
            let area: PixelRect = chunk.translate(list.area.min.to_vector());
            let draws = list.draws.iter().filter_map(|draw| draw.clipped(area)).collect();
            self.renderer.render(&DrawList { area, draws, ..*list }, &mut self.target);
            let (bytes, width) = (self.read_pixels()?, chunk.width() as usize);
            for (y, row) in chunk.y_range().zip(bytes.chunks(4 * CHUNK_SIZE.width as usize)) {
                let pixels = &mut bitmap.pixels_mut()[y as usize * pitch + chunk.min.x as usize..][..width];
                bytemuck::cast_slice_mut(pixels).copy_from_slice(&row[..4 * width]);
            }
        }
        Ok(bitmap)
    }

    fn read_pixels(&self) -> Result<Vec<u8>, GpuError> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: 4 * CHUNK_SIZE.area() as u64,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(4 * CHUNK_SIZE.width as u32),
            rows_per_image: None,
        };
        let (mut encoder, texture) = (self.device.create_command_encoder(&Default::default()), &self.target.texture);
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        // A mapping failure is reported by `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(to_driver_error)?;
        Ok(buffer.get_mapped_range(..).map_err(to_driver_error)?.to_vec())
    }
}
