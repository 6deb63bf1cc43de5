//! The entry points of comment preservation.

use rustc_hash::FxHashMap;

use super::anchors::position_comments;
use super::output::{LineIndex, PositionedComment, insert_comments};
use crate::format::native::syntax::tree::SyntaxTree;
use crate::format::source::{Disk, Source};
use crate::model::AssetPath;

/// Returns `text` with the comments of the RON file at `path`, if there is one.
pub fn restore_comments(path: &AssetPath, text: String) -> String {
    transfer_comments(&[&read_ron_text(path)], text)
}

/// Returns `text` with the comments of the RON file at `source` and those of the file at `destination`, which it replaces.
#[cfg(feature = "import")]
pub fn merge_comments(source: &AssetPath, destination: &AssetPath, text: String) -> String {
    transfer_comments(&[&read_ron_text(source), &read_ron_text(destination)], text)
}

fn read_ron_text(path: &AssetPath) -> String {
    if path.has_extension("ron") { Disk.text(path).unwrap_or_default() } else { String::new() }
}

/// Returns `text`, a RON document without comments, with the comments of each of `old_texts` beside the same items.
///
/// A comment that several of `old_texts` share is inserted once. The comment of a deleted item moves above the next
/// remaining item, or to its parent. The cost is linear in the length of the texts.
pub fn transfer_comments(old_texts: &[&str], text: String) -> String {
    let may_have_comments =
        |old: &&&str| old.match_indices('/').any(|(index, _)| old[index + 1..].starts_with(['/', '*']));
    let old_trees = old_texts.iter().filter(may_have_comments).map(|old| SyntaxTree::parse(old));
    let old_trees: Vec<_> = old_trees.filter(|tree| !tree.comments.is_empty()).collect();
    if old_trees.is_empty() {
        return text;
    }
    let new_tree = SyntaxTree::parse(&text);
    let lines = LineIndex::new(&new_tree);
    let mut comments = Vec::new();
    for old_tree in &old_trees {
        let mut additions = position_comments(old_tree, &new_tree, &lines);
        let mut counts = FxHashMap::<&str, usize>::default();
        for PositionedComment { text, .. } in &comments {
            *counts.entry(text).or_default() += 1;
        }
        additions.retain(|comment| {
            counts.get_mut(&*comment.text).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        });
        comments.extend(additions);
    }
    insert_comments(&new_tree, &lines, comments)
}
