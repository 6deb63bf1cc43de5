//! Infers layer roles from layer names.

use super::keywords::contains_keyword;
use crate::model::{LayerData, Map, Role};

/// The first match takes precedence, so `above ground` is foreground.
const ROLE_KEYWORDS: [(Role, &[&str]); 4] = [
    (
        Role::Foreground,
        &[
            "over",
            "above",
            "overhead",
            "foreground",
            "fore",
            "fg",
            "front",
            "top",
            "roof",
            "canopy",
            "ceiling",
            "前景",
            "屋根",
        ],
    ),
    (Role::Upright, &["fringe", "upright", "ysort", "ysorted", "sorted", "立体"]),
    (Role::Background, &["below", "behind", "detail", "decor", "decoration", "prop", "wall", "装飾", "壁"]),
    (Role::Ground, &["ground", "floor", "base", "terrain", "grass", "water", "background", "bg", "地面", "床", "背景"]),
];

/// Returns a role for each layer of `map`, in order. Roles never decrease, which preserves the draw order of flat
/// tiles.
pub fn infer_roles(map: &Map) -> Vec<Role> {
    let match_role = |name: &str| {
        ROLE_KEYWORDS.into_iter().find(|(_, keywords)| contains_keyword(name, keywords)).map(|(role, _)| role)
    };
    let matched_roles: Vec<_> = map.layers.iter().map(|layer| match_role(&layer.name)).collect();
    let (mut roles, mut min_role) = (Vec::new(), Role::Ground);
    for (index, layer) in map.layers.iter().enumerate() {
        // A `top` layer below a `fringe` or `floor` layer is not drawn in front of characters.
        let later_layers = (index + 1..matched_roles.len())
            .filter(|&later_index| map.layers[later_index].cells().is_some() && !map.layers[later_index].hidden);
        let max_role = later_layers
            .filter_map(|later_index| matched_roles[later_index])
            .filter(|&role| role != Role::Background)
            .min();
        let default_role = if index == 0 { layer.role } else { layer.role.max(Role::Background) };
        let preferred_role = matched_roles[index].unwrap_or(default_role);
        let role =
            if max_role.is_some_and(|max_role| preferred_role > max_role) { Role::Ground } else { preferred_role }
                .max(min_role);
        let role = if layer.supports_role(role) { role } else { Role::Foreground };
        if !layer.hidden && !matches!(layer.data, LayerData::Data(..)) {
            min_role = role;
        }
        roles.push(role);
    }
    roles
}

/// Assigns each layer the role at its index in `roles`, if its data supports that role.
pub fn apply_roles(map: &mut Map, roles: &[Role]) {
    let compatible_layers = map.layers.iter_mut().zip(roles).filter(|(layer, role)| layer.supports_role(**role));
    for (layer, &role) in compatible_layers {
        layer.role = role;
    }
}
