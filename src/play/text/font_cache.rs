//! The glyph cache, text measurement and line wrapping.

use std::sync::OnceLock;

use unicode_linebreak::linebreaks;

use super::bitmap_font;
use super::font_face::{FontFace, Glyph};
use crate::bitmap::{Bitmap, Premultiplied, Sprite};
use crate::format::{Error, Source};
use crate::geometry::PixelSize;
use crate::model::Font;

const GLYPHS_PER_PAGE: usize = 256;
type GlyphPage = Box<[OnceLock<Option<Glyph>>]>;

/// A glyph cache for the project's font, with the built-in fonts as fallbacks.
pub struct FontCache {
    faces: Vec<FontFace>,
    size: i32,
    /// Glyphs indexed by code point. Append-only, so draws can borrow glyphs while others are rasterized.
    pages: Box<[OnceLock<GlyphPage>]>,
    /// A solid white sprite that is tinted and tiled to fill rectangles.
    pub(super) white_sprite: Sprite,
}

impl FontCache {
    /// Creates a cache for `font`, loading its file from `source` if it has one.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read or is not a valid outline font.
    pub fn new(source: &dyn Source, font: &Font) -> Result<Self, Error> {
        let load_face =
            |path| FontFace::new(source.bytes(path)?.into(), font.size).map_err(|reason| Error::new(path, reason));
        let project_face = font.file.as_ref().map(load_face).transpose()?;
        let fallback_face = FontFace::new(epaint_default_fonts::HACK_REGULAR.into(), font.size).ok();
        Ok(Self {
            faces: project_face.into_iter().chain(fallback_face).collect(),
            size: font.size,
            pages: (0..=char::MAX as usize / GLYPHS_PER_PAGE).map(|_| OnceLock::new()).collect(),
            white_sprite: Sprite::new(Bitmap::from_pixel(PixelSize::splat(128), Premultiplied::WHITE)),
        })
    }

    /// Returns the distance between baselines, in pixels.
    pub fn line_height(&self) -> i32 {
        self.size + self.size / 3
    }

    /// Returns the distance from the top of a line to its baseline, in pixels.
    pub(super) fn baseline(&self) -> i32 {
        self.size
    }

    /// Returns the width of `line` in pixels.
    pub fn measure_width(&self, line: &str) -> i32 {
        self.list_glyphs(line).fold(0, |width, glyph| width.saturating_add(glyph.advance))
    }

    /// Wraps `text` to `max_width` pixels using the Unicode line breaking algorithm, which also handles Japanese.
    pub fn wrap_text(&self, text: &str, max_width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut start) = (String::new(), 0);
            let exceeds_width = |line: &str, suffix: &str| {
                self.measure_width(line).saturating_add(self.measure_width(suffix.trim_end())) > max_width
            };
            let mut append = |segment: &str| {
                if !line.is_empty() && exceeds_width(&line, segment) {
                    lines.push(std::mem::take(&mut line).trim_end().to_owned());
                }
                line.push_str(segment);
            };
            for (end, _) in linebreaks(paragraph) {
                let word = &paragraph[std::mem::replace(&mut start, end)..end];
                if exceeds_width("", word) {
                    word.split_inclusive(|_| true).for_each(&mut append)
                } else {
                    append(word)
                }
            }
            lines.push(line.trim_end().to_owned());
        }
        lines
    }

    /// Returns the glyphs of `line`. A character missing from every font is replaced by a box glyph.
    pub(super) fn list_glyphs(&self, line: &str) -> impl Iterator<Item = &Glyph> {
        let printable = line.chars().map(|ch| if ch.is_control() { ' ' } else { ch });
        printable.filter_map(|ch| self.get_glyph(ch).or_else(|| self.get_glyph('□')))
    }

    fn get_glyph(&self, ch: char) -> Option<&Glyph> {
        let page = self.pages[ch as usize / GLYPHS_PER_PAGE]
            .get_or_init(|| (0..GLYPHS_PER_PAGE).map(|_| OnceLock::new()).collect());
        let rasterize = || {
            self.faces
                .iter()
                .find_map(|face| face.rasterize_glyph(ch))
                .or_else(|| bitmap_font::rasterize_glyph(ch, self.size))
        };
        page[ch as usize % GLYPHS_PER_PAGE].get_or_init(rasterize).as_ref()
    }
}
