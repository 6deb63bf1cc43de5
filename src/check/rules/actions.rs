//! Checks for shadowed actions and for actions that open an unknown scene.

use rustc_hash::FxHashMap;

use super::switches::SwitchUsage;
use crate::check::diagnostic::Diagnostic;
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, list_entities};
use crate::check::name_index::NameIndex;
use crate::model::{Action, Effect, Trigger};
use crate::play::list_builtin_scenes;

pub fn check_actions<'a>(context: &'a MapContext, usage: &SwitchUsage<'a>) -> Vec<Diagnostic> {
    let scenes = list_builtin_scenes();
    let mut diagnostics = Vec::new();
    for entity in list_entities(&context.map) {
        let create_diagnostic =
            |kind| Diagnostic::new(kind, &context.path).with_location(entity.target, entity.position.cell);
        for index in find_shadowed_actions(entity.actions, usage) {
            diagnostics.push(create_diagnostic(DiagnosticKind::ShadowedAction {
                name: entity.name.into(),
                number: index + 1,
            }));
        }
        for action in entity.actions {
            if let Effect::Scene(name) = &action.effect
                && !scenes.contains(name)
            {
                let suggestion = NameIndex::new(&scenes).find_near_match(name);
                let kind = DiagnosticKind::UnknownScene { name: entity.name.into(), scene: name.into() };
                diagnostics.push(Diagnostic { suggestion, ..create_diagnostic(kind) });
            }
        }
    }
    diagnostics
}

/// Returns the indices of the actions whose `needs` imply those of an earlier competing action.
fn find_shadowed_actions<'a>(actions: &'a [Action], usage: &SwitchUsage<'a>) -> Vec<usize> {
    // Each earlier action is indexed under one of its `needs`, or `None`, so that few pairs are compared.
    let (mut earlier_actions, mut shadowed) = (FxHashMap::<_, Vec<&Action>>::default(), Vec::new());
    for (index, action) in actions.iter().enumerate().filter(|_| actions.len() > 1) {
        // `Stairs` actions compete with each other whatever their triggers, and with no other action.
        let group = match action.effect {
            Effect::Stairs(_) => None,
            _ => Trigger::ALL.iter().position(|&trigger| trigger == action.when),
        };
        let active_switches = usage.expand_needs(&action.needs);
        let keys = active_switches.iter().copied().map(Some).chain([None]);
        let mut competitors = keys.filter_map(|name| earlier_actions.get(&(group, name))).flatten();
        if competitors.any(|competitor| competitor.needs.iter().all(|name| active_switches.contains(name.as_str()))) {
            shadowed.push(index);
        } else {
            let names = action.needs.iter().map(String::as_str);
            let rarest_switch = names.min_by_key(|&name| earlier_actions.get(&(group, Some(name))).map_or(0, Vec::len));
            earlier_actions.entry((group, rarest_switch)).or_default().push(action);
        }
    }
    shadowed
}
