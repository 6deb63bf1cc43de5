//! Breadth-first traversal of a graph whose edges are known only after a file is read.

use std::collections::BTreeSet;

/// Calls `expand_level` with `roots`, then with each list that it returns, until one is empty. An item is dropped if an
/// earlier one had the same `get_key` result. A whole level is passed at once, so that it can be read in parallel.
pub fn walk_breadth_first<T, K: Ord>(
    roots: impl IntoIterator<Item = T>,
    get_key: impl Fn(&T) -> K,
    mut expand_level: impl FnMut(Vec<T>) -> Vec<T>,
) {
    let mut visited_keys = BTreeSet::new();
    let mut level: Vec<_> = roots.into_iter().collect();
    loop {
        level.retain(|item| visited_keys.insert(get_key(item)));
        if level.is_empty() {
            return;
        }
        level = expand_level(level);
    }
}
