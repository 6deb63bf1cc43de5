//! Aseprite's blend modes, using the formulas of W3C Compositing and Blending.

use aseprite_loader::binary::blend_mode::BlendMode;

use crate::bitmap::color::Color;

type Rgb = [f32; 3];

/// Blends `above` over `below` with `mode` and an `opacity` from 0 to 1.
pub fn blend_pixel(mode: BlendMode, below: Color, above: Color, opacity: f32) -> Color {
    let (back_alpha, front_alpha) = (f32::from(below.a) / 255.0, f32::from(above.a) / 255.0 * opacity);
    if front_alpha == 0.0 {
        return below;
    }
    let [back, front] = [below, above].map(|color| [color.r, color.g, color.b].map(|value| f32::from(value) / 255.0));
    let mixed = match mode {
        BlendMode::Hue => with_luminosity(with_saturation(front, compute_saturation(back)), compute_luminosity(back)),
        BlendMode::Saturation => {
            with_luminosity(with_saturation(back, compute_saturation(front)), compute_luminosity(back))
        }
        BlendMode::Color => with_luminosity(front, compute_luminosity(back)),
        BlendMode::Luminosity => with_luminosity(back, compute_luminosity(front)),
        _ => [0, 1, 2].map(|channel| blend_channel(mode, back[channel], front[channel]).clamp(0.0, 1.0)),
    };
    let alpha = front_alpha + back_alpha * (1.0 - front_alpha);
    let to_byte = |value: f32| (value * 255.0).round() as u8;
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let source = front[channel] + back_alpha * (mixed[channel] - front[channel]);
        to_byte(back[channel] + (source - back[channel]) * front_alpha / alpha)
    });
    Color::rgba(r, g, b, to_byte(alpha))
}

fn blend_channel(mode: BlendMode, back: f32, front: f32) -> f32 {
    let safe_divide = |a: f32, b: f32| a / b.max(f32::EPSILON);
    match mode {
        BlendMode::Multiply => back * front,
        BlendMode::Screen => back + front - back * front,
        BlendMode::Overlay => blend_channel(BlendMode::HardLight, front, back),
        BlendMode::Darken => back.min(front),
        BlendMode::Lighten => back.max(front),
        BlendMode::ColorDodge => safe_divide(back, 1.0 - front),
        BlendMode::ColorBurn => 1.0 - safe_divide(1.0 - back, front),
        BlendMode::HardLight if front <= 0.5 => back * 2.0 * front,
        BlendMode::HardLight => blend_channel(BlendMode::Screen, back, 2.0 * front - 1.0),
        BlendMode::SoftLight if front <= 0.5 => back - (1.0 - 2.0 * front) * back * (1.0 - back),
        BlendMode::SoftLight => {
            let curve = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
            back + (2.0 * front - 1.0) * (curve - back)
        }
        BlendMode::Difference => (back - front).abs(),
        BlendMode::Exclusion => back + front - 2.0 * back * front,
        BlendMode::Addition => back + front,
        BlendMode::Subtract => back - front,
        BlendMode::Divide => safe_divide(back, front),
        _ => front,
    }
}

fn channel_range([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn compute_luminosity([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn compute_saturation(color: Rgb) -> f32 {
    let (low, high) = channel_range(color);
    high - low
}

fn with_saturation(color: Rgb, saturation: f32) -> Rgb {
    let (low, high) = channel_range(color);
    color.map(|value| (value - low) * saturation / (high - low).max(f32::EPSILON))
}

fn with_luminosity(color: Rgb, luminosity: f32) -> Rgb {
    let shifted = color.map(|value| value + luminosity - compute_luminosity(color));
    let (low, high) = channel_range(shifted);
    let fit_ratio = |available: f32, needed: f32| if needed > available { available / needed } else { 1.0 };
    let clip_factor = fit_ratio(luminosity, luminosity - low).min(fit_ratio(1.0 - luminosity, high - luminosity));
    shifted.map(|value| luminosity + (value - luminosity) * clip_factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blend_mode_applies_only_over_visible_backdrop() {
        let (grey, orange) = (Color::rgb(128, 128, 128), Color::rgb(200, 100, 0));
        assert_eq!(blend_pixel(BlendMode::Multiply, grey, orange, 1.0), Color::rgb(100, 50, 0));
        assert_eq!(blend_pixel(BlendMode::Multiply, Color::CLEAR, orange, 1.0), orange);
        assert_eq!(blend_pixel(BlendMode::Normal, grey, orange, 0.5), Color::rgb(164, 114, 64));
        assert_eq!(blend_pixel(BlendMode::Color, orange, grey, 1.0), Color::rgb(119, 119, 119));
    }
}
