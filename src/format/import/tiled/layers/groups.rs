//! Flattens layer groups. Each layer stores records of its ancestor groups.

use std::rc::Rc;

use super::settings::LayerSettings;
use crate::format::import::tiled::properties::read_fields;
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::warning::ImportWarningKind;
use crate::model::{Fields, Value};

/// The custom property that lists the groups of a layer, outermost first.
pub const GROUPS_PROPERTY: &str = "tiled:groups";
const NAME_PROPERTY: &str = "tiled:name";
/// Deeper path components remain part of the name of the innermost group.
const MAX_GROUP_DEPTH: usize = 16;
const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];

/// A layer that is not a group.
pub struct LeafLayer<'a> {
    pub element: &'a Element,
    /// The combined settings of the ancestor groups.
    pub inherited_settings: LayerSettings,
    pub groups: Vec<Rc<Value>>,
}

/// Appends the layers under `parent` to `leaves`, bottom to top. Empty groups are reported in `warnings`.
pub fn collect_leaf_layers<'a>(
    parent: &LeafLayer<'a>,
    leaves: &mut Vec<LeafLayer<'a>>,
    warnings: &mut Vec<ImportWarningKind>,
) -> Result<(), ElementError> {
    for element in parent.element.children.iter().filter(|child| LAYER_TAGS.contains(&&*child.tag)) {
        let mut leaf =
            LeafLayer { element, inherited_settings: parent.inherited_settings, groups: parent.groups.clone() };
        if element.tag != "group" {
            leaves.push(leaf);
            continue;
        }
        let add_context = |error: ElementError| error.with_parent(element);
        leaf.inherited_settings =
            LayerSettings::from_element(element).map_err(add_context)?.inherit_from(parent.inherited_settings);
        let fields = read_fields(element, &LAYER_TAGS).map_err(add_context)?;
        leaf.groups.push(Rc::new(Value::Record { kind: "group".into(), fields }));
        let previous_count = leaves.len();
        collect_leaf_layers(&leaf, leaves, warnings)?;
        if leaves.len() == previous_count {
            warnings.push(ImportWarningKind::EmptyGroup { group: element.location() });
        }
        if !["", "normal"].contains(&element.attribute_or_empty("mode")) {
            warnings.push(ImportWarningKind::BlendMode { layer: element.location() });
        }
    }
    Ok(())
}

/// Returns the `group` path of a layer, joined from the names in `records`.
pub fn format_group_path<'a>(records: impl IntoIterator<Item = &'a Value>) -> String {
    let get_name = |record: &Value| match record {
        Value::Record { fields, .. } if let Some(Value::Text(name)) = fields.0.get(NAME_PROPERTY) => name.clone(),
        _ => String::new(),
    };
    records.into_iter().map(get_name).collect::<Vec<_>>().join("/")
}

/// Returns the records for the path `group`: the imported ones in `fields`, unless the layer has moved to another
/// group.
pub fn build_group_records(group: &str, fields: &Fields) -> Vec<Value> {
    let create_record = |name: &str| Value::Record {
        kind: "group".into(),
        fields: Fields([(NAME_PROPERTY.into(), Value::Text(name.into()))].into()),
    };
    match fields.0.get(GROUPS_PROPERTY) {
        Some(Value::List(records)) if format_group_path(records) == group => records.clone(),
        _ if group.is_empty() => Vec::new(),
        _ => group.splitn(MAX_GROUP_DEPTH, '/').map(create_record).collect(),
    }
}
