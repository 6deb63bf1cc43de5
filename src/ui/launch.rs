//! Opens the native window, and reports why if that fails.

use eframe::egui::{IconData, ViewportBuilder};

use super::app::App;
use super::canvas::Gpu;
use crate::edit::Settings;
use crate::model::AssetPath;
use crate::render::gpu::GpuError;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "there is no display to open a window on; start a desktop session (or install xvfb), or use `mapchip render`, which needs none"
    )]
    NoDisplay,
    #[error(
        "the window system's libraries are missing; on Debian or Ubuntu install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
    )]
    NoLibraries,
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("no window could be opened: {0}")]
    Other(String),
}

/// Runs the editor until its window is closed.
pub fn run_editor(paths: Vec<AssetPath>) -> Result<(), WindowError> {
    let settings = Settings::load_user_settings();
    let get_dimension =
        |name| settings.layout.get(name).copied().filter(|get_dimension| (100.0..8192.0).contains(get_dimension));
    let size = get_dimension("window width").zip(get_dimension("window height"));
    let viewport = ViewportBuilder::default()
        .with_inner_size(size.unwrap_or((1280.0, 720.0)))
        .with_min_inner_size([600.0, 320.0])
        .with_maximized(size.is_none());
    open_window(viewport, |creation_context| {
        let mut app =
            App::new(&creation_context.egui_ctx, settings, Gpu::new(creation_context.wgpu_render_state.as_ref()));
        if let Some(state) = &creation_context.wgpu_render_state {
            exit_on_device_loss(&state.device, app.editor.session.recovery.autosaver.create_flush_callback());
        }
        app.editor.open_initial_paths(&paths);
        Box::new(app)
    })
}

/// Registers a callback that calls `flush_autosaves` and exits when `device` is lost, because no prompt can be drawn
/// then.
fn exit_on_device_loss(device: &eframe::wgpu::Device, flush_autosaves: impl Fn() + Send + 'static) {
    device.set_device_lost_callback(move |reason, message| {
        if reason != eframe::wgpu::DeviceLostReason::Destroyed {
            flush_autosaves();
            eprintln!("mapchip: the graphics device was lost ({message}); start again to recover unsaved work");
            std::process::exit(1);
        }
    });
}

pub fn open_window(
    viewport: ViewportBuilder,
    create_app: impl FnOnce(&eframe::CreationContext<'_>) -> Box<dyn eframe::App>,
) -> Result<(), WindowError> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))
        .unwrap_or_else(|_| IconData::default());
    let viewport = viewport.with_icon(icon).with_app_id("mapchip");
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    check_keyboard_library()?;
    eframe::run_native("mapchip", options, Box::new(|creation_context| Ok(create_app(creation_context)))).map_err(
        |error| match error {
            eframe::Error::Wgpu(_) => GpuError::NoDriver.into(),
            eframe::Error::WinitEventLoop(error) if error.to_string().to_lowercase().contains("librar") => {
                WindowError::NoLibraries
            }
            eframe::Error::WinitEventLoop(_) => WindowError::NoDisplay,
            error => WindowError::Other(error.to_string()),
        },
    )
}

/// Returns `NoLibraries` on X11 if libxkbcommon-x11 is missing, which would make winit panic.
fn check_keyboard_library() -> Result<(), WindowError> {
    #[cfg(target_os = "linux")]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(WindowError::NoLibraries);
        }
    }
    Ok(())
}
