//! Runs the sample game in macroquad and renders the draw list with macroquad textures.

use std::collections::HashMap;
use std::time::Duration;

use euclid::{point2, size2};
use macroquad::prelude::*;
use mapchip::bitmap::{Premultiplied, Sprite};
use mapchip::play::{Controls, Fit, Game, Keys};

#[macroquad::main("mapchip")]
async fn main() -> Result<(), mapchip::format::Error> {
    let mut game = Game::open("maps")?;
    let (keys, mut textures) = (Keys::new(game.world().project()), HashMap::new());
    while game.scene().is_some() {
        let fit = Fit::new(game.world().project().resolution, size2(screen_width(), screen_height()).to_i32());
        let pressed_keys = get_keys_down().into_iter().map(|key| format!("{key:?}").replace("LeftShift", "Shift"));
        let pointer = fit.to_screen(point2(mouse_position().0, mouse_position().1).to_i32());
        let pointer = pointer.filter(|_| is_mouse_button_down(MouseButton::Left));
        game.advance(
            Duration::from_secs_f32(get_frame_time()),
            Controls { buttons: keys.buttons(pressed_keys), pointer },
        )?;

        let (frame, scale, screen) = (game.frame(), f32::from(fit.scale.get()), fit.area.to_f32());
        clear_background(BLACK);
        if let Some(background) = frame.background {
            draw_rectangle(screen.min.x, screen.min.y, screen.width(), screen.height(), to_macroquad_color(background));
        }
        for draw in frame.draws.iter().filter_map(|draw| draw.clipped(frame.area)) {
            let texture = textures.entry(draw.sprite.id()).or_insert_with(|| upload_texture(draw.sprite));
            let (source, size) = (draw.source.to_f32(), draw.target.size().to_f32());
            let position = screen.min + (draw.target.min - frame.area.min).to_f32() * scale;
            let params = DrawTextureParams {
                source: Some(Rect::new(source.x, source.y, size.width, size.height)),
                dest_size: Some(vec2(size.width, size.height) * scale),
                ..Default::default()
            };
            draw_texture_ex(texture, position.x, position.y, to_macroquad_color(draw.tint), params);
        }
        next_frame().await;
    }
    Ok(())
}

/// Creates a texture from `sprite`, converted to straight alpha because macroquad does not blend premultiplied alpha.
fn upload_texture(sprite: &Sprite) -> Texture2D {
    let (size, pixels) = (sprite.size(), sprite.bitmap().map(Premultiplied::straight));
    let texture = Texture2D::from_rgba8(size.width as u16, size.height as u16, bytemuck::cast_slice(pixels.pixels()));
    texture.set_filter(FilterMode::Nearest);
    texture
}

fn to_macroquad_color(color: Premultiplied) -> Color {
    let color = color.straight();
    Color::from_rgba(color.r, color.g, color.b, color.a)
}
