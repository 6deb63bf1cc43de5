//! Checks for switches that are never set, deadlocked or misspelled.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::diagnostic::Diagnostic;
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, list_entities};
use crate::check::name_index::NameIndex;
use crate::model::Action;

/// Bounds on the implications that are tracked, which keep the analysis linear. Omitting one only omits a warning.
const MAX_DIRECT_IMPLICATIONS: usize = 16;
const MAX_TRANSITIVE_IMPLICATIONS: usize = 64;

/// The switch reads and writes of all actions and objects in the project.
pub struct SwitchUsage<'a> {
    /// The switches that some action sets, each with switches that are on whenever it is on.
    set: BTreeMap<&'a str, Vec<&'a str>>,
    /// The switches in `needs` or `toggled_by`.
    read: BTreeSet<&'a str>,
    /// The switches whose setters all depend on the switch itself, directly or through other switches.
    deadlocked: FxHashSet<&'a str>,
    set_index: OnceLock<NameIndex>,
    read_index: OnceLock<NameIndex>,
}

impl<'a> SwitchUsage<'a> {
    pub fn new(contexts: &'a [MapContext]) -> Self {
        let actions: Vec<_> =
            contexts.iter().flat_map(|context| list_entities(&context.map)).flat_map(|entity| entity.actions).collect();
        let toggles = contexts.iter().flat_map(|context| context.map.objects()).map(|(_, object)| &object.toggled_by);
        let read = actions.iter().flat_map(|action| &action.needs).chain(toggles.filter(|name| !name.is_empty()));
        let cleared: FxHashSet<_> = actions.iter().flat_map(|action| &action.clears).map(String::as_str).collect();
        let mut set = BTreeMap::<_, Vec<_>>::new();
        for action in &actions {
            let list_active_after = || action.needs.iter().chain(&action.sets).map(String::as_str);
            let permanent = list_active_after().filter(|name| !cleared.contains(name));
            let implied: Vec<_> = permanent.take(MAX_DIRECT_IMPLICATIONS).collect();
            for name in &action.sets {
                set.entry(name.as_str())
                    .and_modify(|common| common.retain(|candidate| implied.contains(candidate)))
                    .or_insert_with(|| implied.clone());
            }
        }
        let deadlocked = find_deadlocked_switches(&actions, &set);
        let read = read.map(String::as_str).collect();
        Self { set, read, deadlocked, set_index: OnceLock::new(), read_index: OnceLock::new() }
    }

    /// Returns `needs` together with the switches that they transitively imply.
    pub fn expand_needs(&self, needs: &'a [String]) -> FxHashSet<&'a str> {
        let mut queue: Vec<_> = needs.iter().map(String::as_str).collect();
        let mut active: FxHashSet<_> = queue.iter().copied().collect();
        while let Some(name) = queue.pop().filter(|_| active.len() < needs.len() + MAX_TRANSITIVE_IMPLICATIONS) {
            queue.extend(self.set.get(name).into_iter().flatten().filter(|&&implied| active.insert(implied)));
        }
        active
    }

    pub fn check_map(&self, context: &MapContext) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for entity in list_entities(&context.map) {
            let mut report = |kind, suggestion| {
                let diagnostic =
                    Diagnostic::new(kind, &context.path).with_location(entity.target, entity.position.cell);
                diagnostics.push(Diagnostic { suggestion, ..diagnostic });
            };
            let toggle = entity.object.map(|object| &object.toggled_by).filter(|name| !name.is_empty());
            for name in entity.actions.iter().flat_map(|action| action.needs.iter().chain(&action.clears)).chain(toggle)
            {
                if !self.set.contains_key(name.as_str()) {
                    let index = self.set_index.get_or_init(|| NameIndex::new(self.set.keys().copied()));
                    report(
                        DiagnosticKind::SwitchNeverSet { name: entity.name.into(), switch: name.into() },
                        index.find_near_match(name),
                    );
                } else if self.deadlocked.contains(name.as_str()) {
                    report(DiagnosticKind::SwitchDeadlock { name: entity.name.into(), switch: name.into() }, None);
                }
            }
            // Custom game code may read any switch, so only an alternative spelling of a valid switch is reported.
            for name in
                entity.actions.iter().flat_map(|action| &action.sets).filter(|name| !self.read.contains(name.as_str()))
            {
                let list_valid_switches = || self.read.iter().copied().filter(|name| self.set.contains_key(name));
                if let Some(equivalent) =
                    self.read_index.get_or_init(|| NameIndex::new(list_valid_switches())).find_equivalent(name)
                {
                    report(
                        DiagnosticKind::SwitchNeverRead { name: entity.name.into(), switch: name.into() },
                        Some(equivalent),
                    );
                }
            }
        }
        diagnostics
    }
}

/// Propagates switches through `actions` and returns those of `set` that stay off. Switches that no action sets count
/// as on, since they are reported separately.
fn find_deadlocked_switches<'a>(actions: &[&'a Action], set: &BTreeMap<&'a str, Vec<&'a str>>) -> FxHashSet<&'a str> {
    let mut inactive: FxHashSet<_> = set.keys().copied().collect();
    let (mut waiting, mut unmet_counts) = (FxHashMap::<_, Vec<_>>::default(), vec![0_usize; actions.len()]);
    for (index, action) in actions.iter().enumerate() {
        for name in action.needs.iter().map(String::as_str).filter(|name| inactive.contains(name)) {
            waiting.entry(name).or_default().push(index);
            unmet_counts[index] += 1;
        }
    }
    let mut ready: Vec<_> = (0..actions.len()).filter(|&index| unmet_counts[index] == 0).collect();
    while let Some(index) = ready.pop() {
        for name in actions[index].sets.iter().map(String::as_str).filter(|name| inactive.remove(name)) {
            for waiter in waiting.remove(name).unwrap_or_default() {
                unmet_counts[waiter] -= 1;
                ready.extend((unmet_counts[waiter] == 0).then_some(waiter));
            }
        }
    }
    inactive
}
