//! A minimal reference renderer for flat maps. It draws the full map with the camera at (0, 0), like `mapchip render`.

use image::{Rgba, RgbaImage};

use super::flat_map::{Character, Content, FlatMap, Frame, Layer, Order, Role, Wrap};

/// Level, depth band, foot line and is-character flag. The sort is stable, so ties keep insertion order.
type Depth = (u16, u8, i32, bool);

enum DrawItem<'a> {
    Sprite { frame: &'a Frame, at: (i32, i32), color: [u8; 4], who: Option<&'a Character> },
    Picture { frame: &'a Frame, at: (i32, i32), color: [u8; 4], wrap: &'a (Wrap, Wrap) },
}

/// Renders `map` at `time_ms`. `images` are the decoded files of `map.images`.
pub fn draw(map: &FlatMap, images: &[RgbaImage], time_ms: u64) -> RgbaImage {
    let mut items = Vec::new();
    for layer in map.layers.iter().filter(|layer| !layer.hidden) {
        collect_layer_items(map, layer, time_ms, &mut items);
    }
    for character in &map.characters {
        let (frame, color) = (frame(map, character.sprite, time_ms), [255, 255, 255, character.alpha]);
        items.push((
            (character.level.into(), 2, character.foot, true),
            DrawItem::Sprite { frame, at: character.drawn_at, color, who: Some(character) },
        ));
    }
    items.sort_by_key(|(sort_key, _)| *sort_key);

    let (width, height) = (map.size.0 * map.tile.0, map.size.1 * map.tile.1);
    let mut canvas = RgbaImage::from_pixel(width as u32, height as u32, Rgba(map.fill));
    let get_source_pixel = |frame: &Frame, x: i32, y: i32| {
        images[frame.image].get_pixel((frame.rect[0] + x) as u32, (frame.rect[1] + y) as u32).0
    };
    for (_, item) in items {
        match item {
            DrawItem::Sprite { frame, at: position, color, who: character } => {
                for (x, y) in points(frame.rect[2], frame.rect[3]) {
                    let target = (position.0 + x, position.1 + y);
                    let opacity = character.map_or(1.0, |character| get_bush_opacity(map, character, target));
                    blend(&mut canvas, target, get_source_pixel(frame, x, y), color, opacity);
                }
            }
            DrawItem::Picture { frame, at: position, color, wrap } => {
                for (x, y) in points(width, height) {
                    let source = match (
                        wrap_coordinate(&wrap.0, x - position.0, frame.rect[2]),
                        wrap_coordinate(&wrap.1, y - position.1, frame.rect[3]),
                    ) {
                        (Ok(x), Ok(y)) => get_source_pixel(frame, x, y),
                        (Err(border_color), _) | (_, Err(border_color)) => border_color,
                    };
                    blend(&mut canvas, (x, y), source, color, 1.0);
                }
            }
        }
    }
    canvas
}

fn collect_layer_items<'a>(map: &'a FlatMap, layer: &'a Layer, time_ms: u64, items: &mut Vec<(Depth, DrawItem<'a>)>) {
    let (color, (left, top)) = (layer.color, layer.offset);
    let get_foot_offset =
        |sprite: u32| map.sprites[sprite as usize - 1].foot.or((layer.role == Role::Upright).then_some(0));
    let get_sort_key = |foot: Option<i32>| match (foot, layer.role) {
        (Some(foot), _) => (layer.level.into(), 2, foot, false),
        (None, Role::Foreground) => (u16::MAX, 3, 0, false),
        (None, role) => (layer.level.into(), role as u8, 0, false),
    };
    match &layer.content {
        Content::Tiles(cells) => {
            for (column, row) in points(map.size.0, map.size.1) {
                let x =
                    if matches!(map.order, Order::LeftDown | Order::LeftUp) { map.size.0 - 1 - column } else { column };
                let y = if matches!(map.order, Order::RightUp | Order::LeftUp) { map.size.1 - 1 - row } else { row };
                // Flat tiles are drawn in `map.order`; upright tiles are always drawn in row-major order.
                for (x, y, is_upright) in [(x, y, false), (column, row, true)] {
                    let sprite = cells[(y * map.size.0 + x) as usize];
                    if sprite != 0 && get_foot_offset(sprite).is_some() == is_upright {
                        let (frame, offset) = (frame(map, sprite, time_ms), map.sprites[sprite as usize - 1].offset);
                        let bottom = top + (y + 1) * map.tile.1;
                        let position = (left + x * map.tile.0 + offset.0, bottom + offset.1 - frame.rect[3]);
                        items.push((
                            get_sort_key(get_foot_offset(sprite).map(|foot| bottom + foot)),
                            DrawItem::Sprite { frame, at: position, color, who: None },
                        ));
                    }
                }
            }
        }
        Content::Objects(objects) => {
            for object in objects.iter().filter(|object| object.sprite != 0) {
                let (frame, position) =
                    (frame(map, object.sprite, time_ms), (left + object.drawn_at.0, top + object.drawn_at.1));
                let foot = get_foot_offset(object.sprite).map(|foot| position.1 + frame.rect[3] + foot);
                items.push((get_sort_key(foot), DrawItem::Sprite { frame, at: position, color, who: None }));
            }
        }
        Content::Picture { sprite, wrap, scroll } => {
            let get_scroll_offset =
                |speed: f64| ((speed * 1000.0).round() as i64 * time_ms as i64).div_euclid(1_000_000) as i32;
            let position = (left + get_scroll_offset(scroll.0), top + get_scroll_offset(scroll.1));
            items.push((
                get_sort_key(None),
                DrawItem::Picture { frame: frame(map, *sprite, time_ms), at: position, color, wrap },
            ));
        }
        Content::Data(..) => {}
    }
}

fn points(width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn frame(map: &FlatMap, sprite: u32, time_ms: u64) -> &Frame {
    let frames = &map.sprites[sprite as usize - 1].frames;
    let (mut remaining_ms, mut index) = (time_ms % frames.iter().map(|frame| frame.ms).sum::<u64>(), 0);
    while remaining_ms >= frames[index].ms {
        (remaining_ms, index) = (remaining_ms - frames[index].ms, index + 1);
    }
    &frames[index]
}

fn get_bush_opacity(map: &FlatMap, character: &Character, (x, y): (i32, i32)) -> f32 {
    let cell = (x.div_euclid(map.tile.0), y.div_euclid(map.tile.1));
    let mut bushes = map.levels.iter().filter(|level| level.level == character.level).flat_map(|level| &level.bushes);
    bushes
        .find(|bush| bush.at == cell && y >= character.frame_bottom - bush.rows)
        .map_or(1.0, |bush| f32::from(bush.alpha) / 255.0)
}

/// Maps `offset` into `0..length` according to `wrap`, or returns the color to use outside the image as `Err`.
fn wrap_coordinate(wrap: &Wrap, offset: i32, length: i32) -> Result<i32, [u8; 4]> {
    match wrap {
        _ if (0..length).contains(&offset) => Ok(offset),
        Wrap::Once => Err([0; 4]),
        Wrap::Repeat => Ok(offset.rem_euclid(length)),
        Wrap::Mirror => Ok(offset.rem_euclid(2 * length).min((-1 - offset).rem_euclid(2 * length))),
        Wrap::Clamp => Ok(offset.clamp(0, length - 1)),
        Wrap::Border(color) => Err(u32::from_str_radix(&format!("{color}ff")[1..9], 16).unwrap_or(0).to_be_bytes()),
    }
}

fn blend(canvas: &mut RgbaImage, (x, y): (i32, i32), source: [u8; 4], color: [u8; 4], opacity: f32) {
    let Some(Rgba(destination)) = canvas.get_pixel_mut_checked(x as u32, y as u32) else { return };
    let tint_channel = |channel: usize| f32::from(source[channel]) * f32::from(color[channel]) / 255.0;
    let alpha = tint_channel(3) / 255.0 * opacity;
    let destination_alpha = f32::from(destination[3]) / 255.0 * (1.0 - alpha);
    if alpha > 0.0 {
        let mix_channel = |channel: usize| {
            (tint_channel(channel) * alpha + f32::from(destination[channel]) * destination_alpha)
                / (alpha + destination_alpha)
        };
        *destination = [mix_channel(0), mix_channel(1), mix_channel(2), (alpha + destination_alpha) * 255.0]
            .map(|value| value.round() as u8);
    }
}
