//! Decides which item of the new text corresponds to each item of the old text, in linear time.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::native::syntax::tree::{Item, Node, SyntaxTree};

/// An item of the old text and its counterpart in the new text.
pub type ItemPair<'a> = (&'a Item, &'a Item);

pub struct ItemMatcher<'a> {
    old: &'a SyntaxTree<'a>,
    new: &'a SyntaxTree<'a>,
    /// From the first token of an object to that of its counterpart: old to new, and new to old.
    object_partners: [FxHashMap<usize, usize>; 2],
}

impl<'a> ItemMatcher<'a> {
    /// Also returns the objects that match anywhere in the map, since an object can move to another layer.
    pub fn new(old: &'a SyntaxTree<'a>, new: &'a SyntaxTree<'a>) -> (Self, Vec<ItemPair<'a>>) {
        let list_objects = |tree: &'a SyntaxTree<'a>| {
            let layers = tree.find_field(&tree.root, "layers").into_iter().flat_map(|layers| &layers.items);
            layers.filter_map(|layer| tree.find_field(&layer.value, "objects")).flat_map(|list| &list.items).collect()
        };
        let mut pairing = Pairing::new([old, new], [list_objects(old), list_objects(new)]);
        pairing.match_unique(|tree, item| Some(tree.find_field(&item.value, "id").unwrap_or(&item.value).hash));
        let pairs = pairing.into_pairs();
        let starts = pairs.iter().map(|(old, new)| (old.tokens().start, new.tokens().start));
        let object_partners = [starts.clone().collect(), starts.map(|(old, new)| (new, old)).collect()];
        (Self { old, new, object_partners }, pairs)
    }

    /// Matches the direct children of two corresponding nodes.
    pub fn match_items(&self, old: &'a Node, new: &'a Node) -> Vec<ItemPair<'a>> {
        let (Some(first), false) = (new.items.first(), old.items.is_empty()) else { return Vec::new() };
        let bracket = self.new.opening_bracket(new);
        if bracket == "(" && first.key.is_none() {
            return old.items.iter().zip(&new.items).collect();
        }
        // Excludes the objects that moved to or from another layer.
        let list_items = |side: usize, node: &'a Node, other: &Node| {
            let get_partner = |item: &Item| self.object_partners[side].get(&item.tokens().start);
            node.items
                .iter()
                .filter(|item| get_partner(item).is_none_or(|start| other.tokens.contains(start)))
                .collect()
        };
        let mut pairing = Pairing::new([self.old, self.new], [list_items(0, old, new), list_items(1, new, old)]);
        if bracket == "[" {
            pairing.match_list();
        } else if parse_row_number(self.new, first).is_some() {
            pairing.match_rows();
        } else {
            pairing.match_in_order(|_, item| Some(item.key.as_ref()?.hash));
            // An entry whose string key was renamed has the same value.
            pairing.match_unique(|tree, item| tree.key_text(item).starts_with('"').then_some(item.value.hash));
        }
        pairing.into_pairs()
    }
}

fn parse_row_number(tree: &SyntaxTree<'_>, item: &Item) -> Option<i64> {
    tree.key_text(item).parse::<u32>().ok().map(i64::from)
}

/// A partial one-to-one matching. In each array, index 0 is the old text and index 1 the new text.
struct Pairing<'a> {
    trees: [&'a SyntaxTree<'a>; 2],
    items: [Vec<&'a Item>; 2],
    /// For each item, the index of its counterpart on the other side.
    partners: [Vec<Option<usize>>; 2],
}

impl<'a> Pairing<'a> {
    fn new(trees: [&'a SyntaxTree<'a>; 2], items: [Vec<&'a Item>; 2]) -> Self {
        let partners = items.each_ref().map(|items| vec![None; items.len()]);
        Self { trees, items, partners }
    }

    fn into_pairs(self) -> Vec<ItemPair<'a>> {
        self.iter_pairs().collect()
    }

    fn iter_pairs(&self) -> impl Iterator<Item = ItemPair<'a>> {
        self.items[0].iter().zip(&self.partners[0]).filter_map(|(&old, &index)| Some((old, self.items[1][index?])))
    }

    fn iter_unmatched(&self, side: usize) -> impl Iterator<Item = (usize, &'a Item)> {
        self.items[side].iter().copied().enumerate().filter(move |&(index, _)| self.partners[side][index].is_none())
    }

    /// Pairs two items, unless either has a counterpart already.
    fn link_items(&mut self, old_index: usize, new_index: usize) {
        if self.partners[0][old_index].is_none() && self.partners[1].get(new_index) == Some(&None) {
            (self.partners[0][old_index], self.partners[1][new_index]) = (Some(new_index), Some(old_index));
        }
    }

    /// Groups the indices of the unmatched items of both sides by `get_key(side, item)`.
    fn group_unmatched<K: Hash + Eq>(&self, get_key: impl Fn(usize, &'a Item) -> Option<K>) -> Vec<[Vec<usize>; 2]> {
        let mut groups = FxHashMap::<K, [Vec<usize>; 2]>::default();
        for side in 0..2 {
            for (index, key) in
                self.iter_unmatched(side).filter_map(|(index, item)| Some((index, get_key(side, item)?)))
            {
                groups.entry(key).or_default()[side].push(index);
            }
        }
        groups.into_values().collect()
    }

    /// Pairs the items whose key occurs exactly once on each side.
    fn match_unique<K: Hash + Eq>(&mut self, get_key: impl Fn(&'a SyntaxTree<'a>, &'a Item) -> Option<K>) {
        for [old, new] in self.group_unmatched(|side, item| get_key(self.trees[side], item)) {
            if old.len() == 1 && new.len() == 1 {
                self.link_items(old[0], new[0]);
            }
        }
    }

    /// Pairs the items that have equal keys, in order of occurrence.
    fn match_in_order<K: Hash + Eq>(&mut self, get_key: impl Fn(usize, &'a Item) -> Option<K>) {
        for [old, new] in self.group_unmatched(get_key) {
            for (old_index, new_index) in old.into_iter().zip(new) {
                self.link_items(old_index, new_index);
            }
        }
    }

    /// Matches rows by content first, since resizing a map or moving a selection renumbers them.
    fn match_rows(&mut self) {
        self.match_unique(|tree, item| {
            let mut cells = tree.source_text(&item.value.tokens).strip_prefix('"')?;
            while let Some(rest) = cells.strip_prefix('.') {
                cells = rest.trim_start_matches(|ch: char| ch.is_ascii_digit() || ch == '*').trim_start();
            }
            (cells != "\"").then_some(cells)
        });
        let trees = self.trees;
        let get_shift =
            |(old, new): ItemPair<'_>| Some(parse_row_number(trees[1], new)? - parse_row_number(trees[0], old)?);
        let shifts: FxHashSet<_> = self.iter_pairs().filter_map(get_shift).collect();
        // A resize shifts every row by the same amount, including the rows whose content is not unique.
        let is_resized = shifts.len() == 1 && self.items[0].len() != self.items[1].len();
        let shift = shifts.into_iter().next().filter(|_| is_resized).unwrap_or(0);
        self.match_in_order(|side, item| {
            Some(parse_row_number(trees[side], item)? + if side == 0 { shift } else { 0 })
        });
    }

    /// Matches list elements by decreasing strength of evidence.
    fn match_list(&mut self) {
        self.match_unique(|tree, item| Some(tree.find_field(&item.value, "id")?.hash));
        self.match_unique(|_, item| Some(item.value.hash));
        self.match_unique(|tree, item| Some(tree.find_field(&item.value, "name")?.hash));
        // In a list of the same length, one of several equal elements may have been edited in place.
        if self.items[0].len() == self.items[1].len() {
            for index in 0..self.items[0].len() {
                if self.items[0][index].value.hash == self.items[1][index].value.hash {
                    self.link_items(index, index);
                }
            }
        }
        self.match_in_order(|_, item| Some(item.value.hash));
        self.match_similar();
        self.match_by_predecessor();
    }

    /// Pairs each item with the one that shares most of its distinctive fields and rows, if over half of all are equal.
    fn match_similar(&mut self) {
        let [old_features, new_features] = [0, 1].map(|side| {
            let features =
                self.iter_unmatched(side).map(|(index, item)| (index, list_features(self.trees[side], item)));
            features.collect::<Vec<_>>()
        });
        // For each feature, the position in `new_features` of the only item that has it.
        let mut owners = FxHashMap::default();
        for (position, (_, features)) in new_features.iter().enumerate() {
            for &feature in features {
                owners.entry(feature).and_modify(|owner| *owner = None).or_insert(Some(position));
            }
        }
        let mut candidates = Vec::new();
        for (old_index, features) in &old_features {
            let mut votes = FxHashMap::<usize, usize>::default();
            for position in features.iter().filter_map(|feature| *owners.get(feature)?) {
                *votes.entry(position).or_default() += 1;
            }
            let Some((position, _)) = votes.into_iter().max_by_key(|&(position, count)| (count, position)) else {
                continue;
            };
            let (new_index, other_features) = &new_features[position];
            let shared_count = features.intersection(other_features).count();
            if 2 * shared_count > features.len().min(other_features.len()) {
                candidates.push((std::cmp::Reverse(shared_count), *old_index, *new_index));
            }
        }
        candidates.sort_unstable();
        for (_, old_index, new_index) in candidates {
            self.link_items(old_index, new_index);
        }
    }

    /// Pairs the remaining items that follow corresponding items: they were edited in place.
    fn match_by_predecessor(&mut self) {
        let mut new_index = 0;
        for old_index in 0..self.items[0].len() {
            self.link_items(old_index, new_index);
            new_index = self.partners[0][old_index].map_or(new_index, |partner| partner + 1);
        }
    }
}

/// Returns the hashes of the fields of `item` and of the elements of its lists and maps.
fn list_features(tree: &SyntaxTree<'_>, item: &Item) -> FxHashSet<u64> {
    let fields = &item.value.items;
    let elements =
        fields.iter().filter(|field| tree.opening_bracket(&field.value) != "(").flat_map(|field| &field.value.items);
    // Empty rows do not distinguish one layer from another.
    let elements = elements.filter(|element| tree.source_text(&element.value.tokens) != "\"\"");
    fields.iter().chain(elements).map(Item::hash).collect()
}
