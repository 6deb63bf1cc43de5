//! Checks for dangling references in doors, link properties, routes and auto-layer rule sources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use crate::check::diagnostic::{Diagnostic, DiagnosticTarget};
use crate::check::kind::DiagnosticKind;
use crate::check::loader::LoadedProject;
use crate::check::map_context::{MapContext, list_entities};
use crate::check::object_index::ObjectIndex;
use crate::format::{Source, load};
use crate::model::{AssetPath, Behavior, Effect, Fields, Value};

/// Formats a link as `path#object`, with the path of `map` relative to `referrer`.
pub fn format_object_link(referrer: &AssetPath, map: &AssetPath, object: &str) -> String {
    format!("{}#{object}", referrer.make_relative(map))
}

fn collect_links(fields: &Fields) -> Vec<(Option<AssetPath>, String)> {
    let mut links = Vec::new();
    for mut value in fields.0.values().cloned() {
        value.visit_leaves_mut(&mut |value| match value {
            // A link with an empty `object` is unset.
            Value::Link { map, object } if !object.is_empty() => links.push((map.clone(), object.clone())),
            _ => {}
        });
    }
    links
}

/// The object indexes of every map that a door or a link property references.
pub struct LinkTargets<'a> {
    source: &'a dyn Source,
    contexts: BTreeMap<&'a AssetPath, &'a MapContext>,
    /// The maps that only link properties reference. Each is loaded on first use.
    unloaded: BTreeMap<AssetPath, OnceLock<Option<ObjectIndex>>>,
}

impl<'a> LinkTargets<'a> {
    pub fn new(project: &LoadedProject, source: &'a dyn Source, contexts: &'a [MapContext]) -> Self {
        let links = contexts
            .iter()
            .flat_map(|context| list_entities(&context.map))
            .flat_map(|entity| collect_links(entity.fields));
        let paths = links.filter_map(|(path, _)| path).filter(|path| !project.errors.contains_key(path));
        let unloaded = paths.map(|path| (path, OnceLock::new())).collect();
        Self { source, contexts: contexts.iter().map(|context| (&context.path, context)).collect(), unloaded }
    }

    fn get_objects(&self, path: &AssetPath) -> Option<&ObjectIndex> {
        if let Some(context) = self.contexts.get(path) {
            return Some(&context.objects);
        }
        let cached = self.unloaded.get(path)?;
        // `load` uses the thread pool, so it could deadlock inside `get_or_init`.
        if cached.get().is_none() {
            _ = cached
                .set(load(self.source, path).ok().and_then(|loaded| loaded.assets.map(path).map(ObjectIndex::new)));
        }
        cached.get()?.as_ref()
    }
}

pub fn check_links(targets: &LinkTargets<'_>, MapContext { path, map, .. }: &MapContext) -> Vec<Diagnostic> {
    let find_dangling = |target_path: Option<&AssetPath>, id: &str| {
        let target_path = target_path.unwrap_or(path);
        match targets.get_objects(target_path) {
            Some(objects) => objects
                .get(id)
                .is_none()
                .then(|| (format_object_link(path, target_path, id), objects.find_near_match(id))),
            None => Some((path.make_relative(target_path).to_string(), None)),
        }
    };
    let (mut diagnostics, mut seen_ids) = (Vec::new(), BTreeSet::new());
    for entity in list_entities(map) {
        let mut report = |kind, suggestion| {
            let diagnostic = Diagnostic::new(kind, path).with_location(entity.target, entity.position.cell);
            diagnostics.push(Diagnostic { suggestion, ..diagnostic });
        };
        for action in entity.actions {
            if let Effect::Go { map, object, .. } = &action.effect
                && let Some((target, suggestion)) = find_dangling(map.as_ref(), object)
            {
                report(DiagnosticKind::DanglingDoor { name: entity.name.into(), target }, suggestion);
            }
        }
        let mut links = collect_links(entity.fields);
        if let DiagnosticTarget::Character(index) = entity.target
            && let Behavior::Route(id) = &map.characters[index].behavior
        {
            links.push((None, id.clone()));
        }
        for (target, suggestion) in links.iter().filter_map(|(map, id)| find_dangling(map.as_ref(), id)) {
            report(DiagnosticKind::DanglingLink { name: entity.name.into(), target }, suggestion);
        }
        if entity.object.is_some_and(|object| !object.id.is_empty() && !seen_ids.insert(&object.id)) {
            report(DiagnosticKind::DuplicateId { id: entity.name.into() }, None);
        }
    }
    for (index, layer) in map.layers.iter().enumerate() {
        if let Some(rules) = &layer.rules
            && map.find_rule_source(index).is_none()
        {
            let kind =
                DiagnosticKind::MissingRuleSource { layer: (&layer.name).into(), source_id: (&rules.source).into() };
            diagnostics.push(Diagnostic::new(kind, path).with_location(DiagnosticTarget::Layer(index), None));
        }
    }
    diagnostics
}
