//! Thumbnails of tiles, characters and maps, cached as textures until their source assets change.

use std::sync::Arc;

use eframe::egui::{Button, ColorImage, Context, Id, Image, Response, TextureHandle, TextureOptions, Ui, Vec2};

use crate::bitmap::{Bitmap, Premultiplied};
use crate::compose::{Millis, TileSprite, slice_character_frame};
use crate::edit::MapSummary;
use crate::geometry::PixelSize;
use crate::model::{AssetPath, Assets, Document, Facing, TileId, TileRef};

/// Larger images are cropped to this size, because a button shows no more and texture size is limited.
const MAX_THUMBNAIL_SIZE: PixelSize = PixelSize::new(256, 256);

/// The path of a character sheet (for its idle frame), or the path of a tileset with a tile or terrain id.
pub type ThumbnailSource<'a> = (&'a AssetPath, Option<TileId>);

fn upload_texture(ui: &Ui, bitmap: &Bitmap<Premultiplied>, options: TextureOptions) -> TextureHandle {
    let cropped =
        Bitmap::from_fn(bitmap.size().min(MAX_THUMBNAIL_SIZE), |position| bitmap.get(position).unwrap_or_default());
    let image = ColorImage::from_rgba_premultiplied(
        cropped.size().to_usize().to_array(),
        bytemuck::cast_slice(cropped.pixels()),
    );
    ui.ctx().load_texture("thumbnail", image, options)
}

/// Returns the value cached under `id` if `is_current` accepts its source; otherwise caches the result of
/// `create_entry`.
fn get_or_insert_cached<Source, T>(
    ui: &Ui,
    id: Id,
    is_current: impl Fn(&Source) -> bool,
    create_entry: impl FnOnce() -> (Source, T),
) -> T
where
    Source: Send + Sync + 'static,
    T: Clone + Send + Sync + 'static,
{
    let cached = ui.data(|data| data.get_temp::<Arc<(Source, T)>>(id)).filter(|cached| is_current(&cached.0));
    let entry = cached.unwrap_or_else(|| Arc::new(create_entry()));
    ui.data_mut(|data| data.insert_temp(id, entry.clone()));
    entry.1.clone()
}

/// Drops every cached texture, with the images and summaries that it was made from.
pub fn clear_cache(ctx: &Context) {
    ctx.data_mut(|data| {
        data.remove_by_type::<Arc<(Arc<MapSummary>, TextureHandle)>>();
        data.remove_by_type::<Arc<(Assets, Option<TextureHandle>)>>();
    });
}

pub fn get_map_texture(ui: &Ui, path: &AssetPath, summary: &Arc<MapSummary>) -> TextureHandle {
    let create_entry = || (summary.clone(), upload_texture(ui, &summary.thumbnail, TextureOptions::LINEAR));
    get_or_insert_cached(ui, Id::unique(("map picture", path)), |cached| Arc::ptr_eq(cached, summary), create_entry)
}

/// Shows a square button of `side_length` points with a thumbnail, at an integer scale if it fits.
pub fn show_button(
    ui: &mut Ui,
    assets: &Assets,
    thumbnail_source: ThumbnailSource<'_>,
    name: &str,
    side_length: f32,
    is_selected: bool,
) -> Response {
    let create_entry = || {
        (
            assets.subset_for(thumbnail_source.0),
            render_thumbnail(assets, thumbnail_source)
                .map(|bitmap| upload_texture(ui, &bitmap, TextureOptions::NEAREST)),
        )
    };
    let is_current = |source: &Assets| source.is_current_subset_of(assets, thumbnail_source.0);
    let button = match get_or_insert_cached(ui, Id::unique(("thumbnail", thumbnail_source)), is_current, create_entry) {
        Some(texture) => {
            let scale = (side_length - 4.0) * ui.pixels_per_point() / texture.resolution_vec2().max_elem();
            let size =
                texture.resolution_vec2() * if scale >= 1.0 { scale.floor() } else { scale } / ui.pixels_per_point();
            Button::new(Image::new((texture.id(), size)))
        }
        None => Button::new("?"),
    };
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, Vec2::splat(1.0));
    let response =
        ui.add_sized(Vec2::splat(side_length), button.selected(is_selected)).accessible_name(name).on_hover_text(name);
    ui.spacing_mut().button_padding = padding;
    response
}

fn render_thumbnail(assets: &Assets, (path, tile): ThumbnailSource<'_>) -> Option<Bitmap<Premultiplied>> {
    match assets.documents.get(path)? {
        Document::Character(character) => {
            slice_character_frame(assets, character, *character.frames(Facing::Down).first()?)
        }
        _ => Some(
            TileSprite::from_sample(assets, &TileRef::new_terrain(path.clone(), tile?))?
                .frame_at(Millis(0))
                .0
                .bitmap()
                .clone(),
        ),
    }
}
