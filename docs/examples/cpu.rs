//! Runs the sample game for one second and renders a frame into a caller-owned buffer, without a GPU.

use euclid::size2;
use mapchip::bitmap::Premultiplied;
use mapchip::geometry::PixelRect;
use mapchip::model::Button;
use mapchip::play::{Controls, Fit, Game};
use mapchip::render::cpu::{Surface, render_scaled};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::open("maps/village.map.ron")?;
    for _ in 0..60 {
        game.tick(Controls::holding([Button::Down]))?;
    }

    let window_size = size2(1280, 720);
    let mut pixels = vec![Premultiplied::CLEAR; 1280 * 720];
    let fit = Fit::new(game.world().project().resolution, window_size);
    let surface = Surface { pixels: &mut pixels, pitch: 1280, clip: PixelRect::from_size(window_size) };
    render_scaled(&game.frame(), surface, fit.area.min, fit.scale);

    let drawn_pixel_count = pixels.iter().filter(|pixel| pixel.alpha() > 0).count();
    println!(
        "{drawn_pixel_count} pixels at scale {}; the player is at {:?}",
        fit.scale,
        game.world().field().player().at
    );
    Ok(())
}
