//! Writes layer settings, and rebuilds the layer groups that the importer flattened.

use super::file::{TiledSyntax, format_color};
use super::properties::add_custom_properties;
use crate::bitmap::Color;
use crate::format::import::tiled::layers::settings::{LayerSettings, SETTING_ATTRIBUTES};
use crate::format::import::tiled::syntax::element::Element;
use crate::model::{Layer, Value};

/// A layer element whose settings are not yet written, because its groups' settings must be factored out first.
pub struct LayerElement {
    pub element: Element,
    pub settings: LayerSettings,
    /// Records of the enclosing groups, outermost first.
    pub groups: Vec<Value>,
}

pub fn get_layer_settings(layer: &Layer) -> LayerSettings {
    LayerSettings {
        opacity: round_to_six_decimals(f32::from(layer.opacity).into()),
        tint: layer.tint.unwrap_or(Color::WHITE),
        offset: layer.offset.to_f64(),
        parallax: layer.parallax.0.into(),
        hidden: layer.hidden,
        locked: layer.locked,
    }
}

/// Rounds `value` to remove the error introduced by `f32` conversion or division.
fn round_to_six_decimals(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Returns the layer settings that combine with `group_settings` to give `effective`, or `None` if there are none.
fn factor_out_group(effective: LayerSettings, group_settings: LayerSettings) -> Option<LayerSettings> {
    let divide = |effective: f64, group_settings: f64| {
        if group_settings == 0.0 {
            (effective == 0.0).then_some(1.0)
        } else {
            Some(round_to_six_decimals(effective / group_settings))
        }
    };
    let (channels, group_channels): ([u8; 4], [u8; 4]) =
        (bytemuck::cast(effective.tint), bytemuck::cast(group_settings.tint));
    let divide_channel = |index: usize| {
        (255.0 * divide(channels[index].into(), group_channels[index].into()).unwrap_or(0.0)).round() as u8
    };
    let layer_settings = LayerSettings {
        opacity: divide(effective.opacity, group_settings.opacity).filter(|&opacity| opacity <= 1.0)?,
        tint: bytemuck::cast([0, 1, 2, 3].map(divide_channel)),
        offset: (effective.offset - group_settings.offset).map(round_to_six_decimals),
        parallax: [
            divide(effective.parallax[0], group_settings.parallax[0])?,
            divide(effective.parallax[1], group_settings.parallax[1])?,
        ],
        hidden: effective.hidden && !group_settings.hidden,
        locked: effective.locked && !group_settings.locked,
    };
    let recombined = layer_settings.inherit_from(group_settings);
    ((recombined.tint, recombined.hidden, recombined.locked) == (effective.tint, effective.hidden, effective.locked))
        .then_some(layer_settings)
}

fn apply_settings(mut element: Element, settings: LayerSettings) -> Element {
    let LayerSettings { opacity, tint, offset, parallax, hidden, locked } = settings;
    let attributes = [
        ("visible", hidden, "0".to_owned()),
        ("locked", locked, "1".to_owned()),
        ("opacity", opacity != 1.0, opacity.to_string()),
        ("tintcolor", tint != Color::WHITE, format_color(tint)),
        ("offsetx", offset.x != 0.0, offset.x.to_string()),
        ("offsety", offset.y != 0.0, offset.y.to_string()),
        ("parallaxx", parallax[0] != 1.0, parallax[0].to_string()),
        ("parallaxy", parallax[1] != 1.0, parallax[1].to_string()),
    ];
    for (name, _, value) in attributes.into_iter().filter(|(_, is_non_default, _)| *is_non_default) {
        element.set_attribute(name, value);
    }
    element
}

/// Returns the elements of `layers`, with consecutive layers of the same group nested in a `<group>`. Group ids are
/// allocated from `next_id`.
pub fn nest_in_groups(
    layers: Vec<LayerElement>,
    is_parent_hidden: bool,
    next_id: &mut usize,
    syntax: TiledSyntax,
) -> Vec<Element> {
    let (mut layers, mut elements) = (layers.into_iter().peekable(), Vec::new());
    while let Some(mut first) = layers.next() {
        let Some(record) = first.groups.first().cloned() else {
            // A preserved `visible` attribute applies only while an enclosing group is hidden.
            first.element.attributes.retain(|(name, _)| name != "visible" || is_parent_hidden);
            elements.push(apply_settings(first.element, first.settings));
            continue;
        };
        let mut children = vec![first];
        children.extend(std::iter::from_fn(|| layers.next_if(|next| next.groups.first() == Some(&record))));
        for layer in children.iter_mut() {
            drop(layer.groups.remove(0));
        }
        let mut group = Element::new("group").with_attribute("id", *next_id);
        *next_id += 1;
        if let Value::Record { fields, .. } = &record {
            add_custom_properties(&mut group, fields, syntax);
        }
        let group_settings = LayerSettings::from_element(&group).unwrap_or_default();
        let child_settings: Option<Vec<_>> =
            children.iter().map(|layer| factor_out_group(layer.settings, group_settings)).collect();
        let is_hidden = is_parent_hidden || child_settings.is_some() && group_settings.hidden;
        match child_settings {
            Some(child_settings) => {
                for (layer, layer_settings) in children.iter_mut().zip(child_settings) {
                    layer.settings = layer_settings;
                }
            }
            None => group.attributes.retain(|(name, _)| !SETTING_ATTRIBUTES.contains(&&**name)),
        }
        elements.push(group.with_children(nest_in_groups(children, is_hidden, next_id, syntax)));
    }
    elements
}
