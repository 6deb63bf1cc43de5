//! The canvas camera: handles panning and zooming, and converts other pointer input to events.

use std::ops::RangeInclusive;

use eframe::egui::{
    CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Pos2, Response, Sense, Ui, Vec2, emath::GuiRounding,
};

use super::view_transform::ViewTransform;
use crate::edit::Command;
use crate::edit::tools::{PointerEvent, PressKind};
use crate::geometry::{FinePoint, PixelPoint, PixelRect};

/// Returns the zoom levels in ascending order: powers of two below 1, then integers, so that pixels have a uniform
/// size.
fn iter_zoom_levels() -> impl DoubleEndedIterator<Item = f64> {
    let fractional_levels = (1..=10).rev().map(|exponent| 0.5_f64.powi(exponent));
    fractional_levels.chain([1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32].map(f64::from))
}

#[derive(Clone, Debug, Default)]
pub struct Camera {
    /// The zoom and the image position at the top left. `None` fits the image to the viewport.
    zoom_and_origin: Option<(f64, FinePoint)>,
    /// The fractional zoom steps accumulated from pinch and trackpad input.
    zoom_accumulator: f32,
    pending_command: Option<Command>,
    pending_center: Option<PixelPoint>,
    /// The pressed pointer button, and whether it pans.
    held_button: Option<(PointerButton, bool)>,
    last_pointer: Option<Pos2>,
    menu_was_open: bool,
    /// Whether the image is fitted to the viewport width and aligned to the top left, as in the palette.
    fits_width: bool,
    is_fit_requested: bool,
    /// The minimum zoom of the initial view.
    pub min_initial_zoom: f64,
    /// If set, an image that does not fit starts with its top left inset by this many points instead of centered.
    pub corner_inset: Option<f32>,
    pub transform: Option<ViewTransform>,
}

impl Camera {
    pub fn with_fit_width() -> Self {
        Self { fits_width: true, ..Self::default() }
    }

    /// Centers the view on `pixel` in the next frame.
    pub fn center_on(&mut self, pixel: PixelPoint) {
        self.pending_center = Some(pixel);
    }

    /// Moves the image by `delta` points.
    pub fn pan_by(&mut self, delta: Vec2) {
        if let Some(transform) = &mut self.transform {
            pan_view(transform, delta);
            self.zoom_and_origin = Some((transform.zoom, transform.origin));
        }
    }

    /// Stores `command` for the next call of `show`, which applies it if it is a zoom command.
    pub fn queue_command(&mut self, command: Command) {
        self.pending_command = Some(command);
    }

    /// Allocates the remaining space of `ui` as a viewport on `bounds`. Returns the transform, and the pointer events
    /// other than panning and zooming.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        bounds: PixelRect,
        min_zoom: f64,
    ) -> (ViewTransform, Vec<PointerEvent>) {
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG).accessible_name(name);
        let mut transform =
            ViewTransform { rect, origin: FinePoint::zero(), zoom: 1.0, pixels_per_point: ui.pixels_per_point() };
        let viewport_size = euclid::size2(rect.width(), rect.height()).to_f64() * f64::from(transform.pixels_per_point);
        let fits = |&zoom: &f64| {
            f64::from(bounds.width()) * zoom <= viewport_size.width
                && (self.fits_width || f64::from(bounds.height()) * zoom <= viewport_size.height)
        };
        let fit_zoom = iter_zoom_levels()
            .rfind(|zoom| fits(zoom) && *zoom <= if self.fits_width { 4.0 } else { 8.0 })
            .unwrap_or(0.0);
        let zoom_range = min_zoom.max(fit_zoom.min(0.5) / 2.0).max(0.5_f64.powi(10))..=32.0;
        let pending_command = self.pending_command.take();
        self.is_fit_requested |= pending_command == Some(Command::ZoomFit);
        let (zoom, origin) =
            self.zoom_and_origin.filter(|_| pending_command != Some(Command::ZoomFit)).unwrap_or_else(|| {
                // Pixel art is edited magnified, so the initial zoom is at least `min_initial_zoom` unless a fit was
                // requested.
                let min_initial_zoom = if self.is_fit_requested {
                    *zoom_range.start()
                } else {
                    self.min_initial_zoom * f64::from(transform.pixels_per_point.round().max(1.0))
                };
                let zoom = iter_zoom_levels().find(|&zoom| zoom >= fit_zoom.max(min_initial_zoom)).unwrap_or(1.0);
                let centered = bounds.to_f64().center() - viewport_size / zoom / 2.0;
                let corner = self
                    .corner_inset
                    .map(|inset| FinePoint::splat(-f64::from(inset * transform.pixels_per_point) / zoom));
                (
                    zoom,
                    if self.fits_width {
                        FinePoint::zero()
                    } else {
                        corner.map_or(centered, |corner| corner.min(centered))
                    },
                )
            });
        (transform.zoom, transform.origin) = (zoom, (origin * zoom).round() / zoom);

        let previous_view = (transform.zoom, transform.origin);
        let hover_position = response.hover_pos();
        transform.origin = self
            .pending_center
            .take()
            .map_or(transform.origin, |center| center.to_f64() - viewport_size / transform.zoom / 2.0);
        match pending_command {
            Some(Command::ZoomIn) => step_zoom(&mut transform, 1, rect.center(), &zoom_range),
            Some(Command::ZoomOut) => step_zoom(&mut transform, -1, rect.center(), &zoom_range),
            Some(Command::ZoomActual) => zoom_around_point(&mut transform, 1.0, rect.center()),
            Some(Command::ZoomFit) => self.zoom_and_origin = None,
            _ => {}
        }
        if let Some(position) = hover_position {
            step_zoom(&mut transform, self.take_zoom_steps(ui), position, &zoom_range);
            pan_view(&mut transform, ui.input(|input| input.smooth_scroll_delta()));
        }
        let mut pointer_events = self.collect_pointer_events(ui, &response, &mut transform);
        let has_moved = (transform.zoom, transform.origin) != previous_view;
        let (view_size, bounds) = (viewport_size / transform.zoom, bounds.to_f64());
        // Clamps panning so that the image edge does not pass the center of the viewport.
        let overscroll = view_size * if self.fits_width { 0.0 } else { 0.5 };
        transform.origin = transform.origin.min(bounds.max - view_size + overscroll).max(bounds.min - overscroll);
        if has_moved || self.zoom_and_origin.is_some() {
            self.zoom_and_origin = Some((transform.zoom, transform.origin));
        }
        transform.origin = (transform.origin * transform.zoom).round() / transform.zoom;

        pointer_events.extend(
            hover_position.filter(|_| has_moved).map(|position| PointerEvent::Move(transform.to_image_pixel(position))),
        );
        self.transform = Some(transform);
        (transform, pointer_events)
    }

    /// Returns the pointer events for a view whose `transform` is controlled by the caller.
    pub fn show_with_transform(&mut self, ui: &mut Ui, name: &str, transform: ViewTransform) -> Vec<PointerEvent> {
        let response = ui.allocate_rect(transform.rect, Sense::CLICK | Sense::DRAG).accessible_name(name);
        let mut pointer_events = self.collect_pointer_events(ui, &response, &mut transform.clone());
        let has_moved = self.transform.replace(transform).is_none_or(|previous| previous.origin != transform.origin);
        pointer_events.extend(
            response
                .hover_pos()
                .filter(|_| has_moved)
                .map(|position| PointerEvent::Move(transform.to_image_pixel(position))),
        );
        pointer_events
    }

    /// Returns this frame's zoom step: -1, 0 or 1. A wheel notch is one step; pinch and trackpad input accumulates.
    fn take_zoom_steps(&mut self, ui: &Ui) -> i32 {
        ui.input(|input| {
            for event in &input.events {
                self.zoom_accumulator += match event {
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } if modifiers.command => {
                        delta.y / 60.0
                    }
                    Event::MouseWheel { delta, modifiers, .. } if modifiers.command => delta.y.clamp(-1.0, 1.0),
                    Event::Zoom(factor) => factor.log2() * 3.0,
                    _ => 0.0,
                };
            }
        });
        let step_count = self.zoom_accumulator.trunc();
        self.zoom_accumulator -= step_count;
        (step_count as i32).signum()
    }

    /// Converts input events individually, so that a fast drag or a click within one frame is not lost.
    fn collect_pointer_events(
        &mut self,
        ui: &Ui,
        response: &Response,
        transform: &mut ViewTransform,
    ) -> Vec<PointerEvent> {
        let is_targeted = response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
        // A click that closes a menu is ignored.
        let can_press = !std::mem::replace(&mut self.menu_was_open, ui.ctx().any_popup_open()) && is_targeted;
        let (events, is_space_down, any_down) =
            ui.input(|input| (input.events.clone(), input.key_down(Key::Space), input.pointer.any_down()));
        let mut pointer_events = Vec::new();
        for event in events {
            match (event, self.held_button) {
                (Event::PointerMoved(position), Some((_, true))) => {
                    pan_view(transform, position - self.last_pointer.replace(position).unwrap_or(position))
                }
                (Event::PointerMoved(position), held_button)
                    if held_button.is_some() || is_targeted && transform.rect.contains(position) =>
                {
                    self.last_pointer = Some(position);
                    pointer_events.push(PointerEvent::Move(transform.to_image_pixel(position)));
                }
                (Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                    if can_press && transform.rect.contains(pos) =>
                {
                    let is_panning = is_space_down || button == PointerButton::Middle;
                    (self.held_button, self.last_pointer) = (Some((button, is_panning)), Some(pos));
                    let press = match button {
                        PointerButton::Secondary => PressKind::Secondary,
                        _ if modifiers.shift => PressKind::Shift,
                        _ if modifiers.command => PressKind::Ctrl,
                        _ => PressKind::Primary,
                    };
                    pointer_events.push(if is_panning {
                        PointerEvent::Leave
                    } else {
                        PointerEvent::Press(transform.to_image_pixel(pos), press)
                    });
                }
                (Event::PointerButton { button, pressed: false, .. }, Some((held_button, _)))
                    if button == held_button =>
                {
                    self.held_button = None;
                    pointer_events.push(PointerEvent::Release);
                }
                _ => {}
            }
        }
        if !any_down && self.held_button.take().is_some() {
            pointer_events.push(PointerEvent::Release);
        }
        if !is_targeted && self.held_button.is_none() && self.last_pointer.take().is_some() {
            pointer_events.push(PointerEvent::Leave);
        }
        if matches!(self.held_button, Some((_, true))) || is_space_down && is_targeted {
            ui.ctx().set_cursor_icon(if self.held_button.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        pointer_events
    }
}

fn pan_view(transform: &mut ViewTransform, delta: Vec2) {
    transform.origin -= euclid::vec2(delta.x, delta.y).to_f64() / transform.scale();
}

fn zoom_around_point(transform: &mut ViewTransform, zoom: f64, anchor: Pos2) {
    let previous_view = transform.to_image_point(anchor);
    transform.zoom = zoom;
    transform.origin += previous_view - transform.to_image_point(anchor);
}

fn step_zoom(transform: &mut ViewTransform, step_count: i32, anchor: Pos2, zoom_range: &RangeInclusive<f64>) {
    for _ in 0..step_count.abs() {
        let next = if step_count > 0 {
            iter_zoom_levels().find(|&zoom| zoom > transform.zoom)
        } else {
            iter_zoom_levels().rfind(|&zoom| zoom < transform.zoom)
        };
        for zoom in next.into_iter().filter(|zoom| step_count > 0 || zoom_range.contains(zoom)) {
            zoom_around_point(transform, zoom, anchor);
        }
    }
}
