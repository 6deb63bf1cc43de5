//! The dark and light themes, fonts and shared colors.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::style::ScrollStyle;
use eframe::egui::{
    Color32, Context, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, Style, TextStyle, Theme, vec2,
};

use crate::bitmap::Color;
use crate::edit::{Settings, ThemePreference};

pub const ACCENT_COLOR: Color32 = Color32::from_rgb(0x3d, 0x8b, 0xf2);
/// The color of overlay markers. They are drawn over a dark outline, so they are visible on any image.
pub const HIGHLIGHT_COLOR: Color32 = Color32::from_rgb(0xff, 0xd5, 0x4a);
pub const BLOCKED_COLOR: Color32 = Color32::from_rgb(0xff, 0x5a, 0x52);

pub fn to_color32(color: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(color.r, color.g, color.b, color.a)
}

/// Returns a panel frame with no fill: the window is cleared to the panel color, and large rectangles are slow with
/// software rendering.
pub fn create_panel_frame(margin_x: i8, margin_y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(margin_x, margin_y))
}

pub fn install_theme(ctx: &Context) {
    let families = vec![InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest }];
    let mut icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES);
    icons.tweak.y_offset_factor = 0.1;
    ctx.add_font(FontInsert::new("icons", icons, families));
    ctx.style_mut_of(Theme::Dark, |style| {
        configure_style(style, [0x15171c, 0x1f2229, 0x2b2f38, 0x383d49, 0xd5d9e2, 0x8d94a3, 0x27466f])
    });
    ctx.style_mut_of(Theme::Light, |style| {
        configure_style(style, [0xffffff, 0xf3f4f7, 0xe3e6ec, 0xd2d7e0, 0x1d212a, 0x5f6778, 0xc4dbfb])
    });
    // Ctrl with plus and minus zooms the map, not the panels.
    ctx.options_mut(|options| (options.zoom_with_keyboard, options.quit_shortcuts) = (false, Vec::new()));
}

/// Applies the theme and language of `settings`.
pub fn apply_settings(ctx: &Context, settings: &Settings) {
    ctx.set_theme(match settings.theme {
        ThemePreference::System => eframe::egui::ThemePreference::System,
        ThemePreference::Dark => eframe::egui::ThemePreference::Dark,
        ThemePreference::Light => eframe::egui::ThemePreference::Light,
    });
    let language = settings.language.clone().or_else(sys_locale::get_locale).unwrap_or_default();
    rust_i18n::set_locale(if language.starts_with("ja") { "ja" } else { "en" });
}

fn configure_style(style: &mut Style, colors: [u32; 7]) {
    let [field, panel, control, hovered, text, weak, selected] =
        colors.map(|rgb| Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8));
    for (text_style, size) in
        [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 18.0)]
    {
        style.text_styles.insert(text_style, FontId::proportional(size));
    }
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 5.0), vec2(7.0, 3.0), vec2(24.0, 22.0));
    (spacing.window_margin, spacing.menu_margin, spacing.indent) = (Margin::same(18), Margin::same(6), 14.0);
    // Solid scroll bars stay visible, which shows that a list overflows its panel.
    spacing.scroll = ScrollStyle { bar_width: 4.0, foreground_color: false, ..ScrollStyle::solid() };
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
        (panel, panel, field, control);
    (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, hovered), Some(weak));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(8), CornerRadius::same(6));
    (visuals.selection.bg_fill, visuals.selection.stroke, visuals.hyperlink_color) =
        (selected, Stroke::new(1.0, text), ACCENT_COLOR);
    (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
    visuals.error_fg_color =
        if visuals.dark_mode { Color32::from_rgb(0xff, 0x86, 0x7c) } else { Color32::from_rgb(0xc0, 0x2b, 0x22) };
    visuals.warn_fg_color = if visuals.dark_mode { HIGHLIGHT_COLOR } else { Color32::from_rgb(0x94, 0x5e, 0x00) };
    let widgets = &mut visuals.widgets;
    for (state, fill, border_color) in [
        (&mut widgets.noninteractive, panel, hovered),
        (&mut widgets.inactive, control, control),
        (&mut widgets.hovered, hovered, hovered),
        (&mut widgets.active, hovered, ACCENT_COLOR),
        (&mut widgets.open, hovered, hovered),
    ] {
        (state.weak_bg_fill, state.bg_stroke) = (fill, Stroke::new(1.0, border_color));
        (state.fg_stroke.color, state.corner_radius, state.expansion) = (text, CornerRadius::same(4), 0.0);
        // Scroll bars, sliders and checkboxes are small, and need more contrast than a button.
        state.bg_fill = fill.lerp_to_gamma(weak, 0.3);
    }
    widgets.noninteractive.bg_fill = panel;
}
