//! Fuzzy name lookup for "did you mean" suggestions.

use rustc_hash::FxHashMap;

/// Names outside this range of lengths match only up to letter case and separators.
const FUZZY_LENGTHS: std::ops::RangeInclusive<usize> = 3..=48;

/// A symmetric-deletion index, so the cost of a lookup does not depend on the number of names.
#[derive(Default)]
pub struct NameIndex {
    names: Vec<String>,
    /// The index of the first name with each folded form.
    by_folded: FxHashMap<String, usize>,
    /// The index of the first name for each folded form with one character deleted.
    by_deletion: FxHashMap<String, usize>,
}

impl NameIndex {
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut index = Self { names: names.into_iter().map(Into::into).collect(), ..Self::default() };
        for (position, name) in index.names.iter().enumerate() {
            let folded = fold_name(name);
            for key in list_deletions(&folded) {
                _ = index.by_deletion.entry(key).or_insert(position);
            }
            index.by_folded.entry(folded).or_insert(position);
        }
        index
    }

    /// Returns an indexed name that differs from `name` only in letter case and separators.
    pub fn find_equivalent(&self, name: &str) -> Option<String> {
        self.by_folded.get(&fold_name(name)).map(|&position| self.names[position].clone())
    }

    /// Returns an indexed name that is equivalent to `name`, or else differs by one inserted, deleted, replaced or
    /// moved character.
    pub fn find_near_match(&self, name: &str) -> Option<String> {
        let folded = fold_name(name);
        let find_by_deletion =
            |keys: &FxHashMap<String, usize>| list_deletions(&folded).find_map(|key| keys.get(&key).copied());
        let position = self.by_folded.get(&folded).or_else(|| self.by_deletion.get(&folded)).copied();
        let position =
            position.or_else(|| find_by_deletion(&self.by_folded)).or_else(|| find_by_deletion(&self.by_deletion));
        position.map(|position| self.names[position].clone())
    }
}

fn fold_name(name: &str) -> String {
    name.chars().filter(|&ch| !ch.is_whitespace() && !"_-".contains(ch)).flat_map(char::to_lowercase).collect()
}

fn list_deletions(name: &str) -> impl Iterator<Item = String> {
    let is_fuzzy = FUZZY_LENGTHS.contains(&name.chars().count());
    let characters = name.char_indices().filter(move |_| is_fuzzy);
    characters.map(|(start, ch)| [&name[..start], &name[start + ch.len_utf8()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn find_near_match_accepts_single_edit_and_rejects_unrelated_name() {
        let index = NameIndex::new(["game_over", "ending", "塔の鍵"]);
        for name in ["Game Over", "gameovr", "game_overs", "gane_over", "gmae_over"] {
            assert_eq!(index.find_near_match(name).as_deref(), Some("game_over"), "{name}");
        }
        assert_eq!(index.find_near_match("塔の錠").as_deref(), Some("塔の鍵"));
        assert_eq!([index.find_near_match("battle"), index.find_near_match("")], [None, None]);
    }
}
