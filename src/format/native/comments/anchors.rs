//! Attaches each comment of the old text to a token, and maps that token to a gap of the new text.
//!
//! Gap `n` is the whitespace before token `n`. The last gap is the end of the file.

use super::matching::ItemMatcher;
use super::output::{BlankLines, CommentStyle, LineIndex, PositionedComment};
use crate::format::native::syntax::lexer::{Comment, TokenKind};
use crate::format::native::syntax::tree::{Item, Node, SyntaxTree};

/// For each gap of the old text, the corresponding gaps of the new text. `None` where the token was deleted.
struct GapMap {
    /// For a comment that is attached to the token after the gap.
    leading: Vec<Option<usize>>,
    /// For a comment that is attached to the token before the gap.
    trailing: Vec<Option<usize>>,
}

impl GapMap {
    fn new(old: &SyntaxTree<'_>, new: &SyntaxTree<'_>) -> Self {
        let gaps = vec![None; old.tokens.len() + 1];
        let mut map = Self { leading: gaps.clone(), trailing: gaps };
        let (matcher, mut pending) = ItemMatcher::new(old, new);
        map.add_nodes(&old.root, &new.root);
        pending.extend(matcher.match_items(&old.root, &new.root));
        while let Some((old_item, new_item)) = pending.pop() {
            map.add_items(old_item, new_item);
            let keys = old_item.key.as_ref().zip(new_item.key.as_ref());
            for (old_node, new_node) in keys.into_iter().chain([(&old_item.value, &new_item.value)]) {
                map.add_nodes(old_node, new_node);
                pending.extend(matcher.match_items(old_node, new_node));
            }
        }
        map.leading[old.tokens.len()] = Some(new.tokens.len());
        map
    }

    fn add_items(&mut self, old: &Item, new: &Item) {
        if let Some((old_key, new_key)) = old.key.as_ref().zip(new.key.as_ref()) {
            self.leading[old_key.tokens.end] = Some(new_key.tokens.end);
            self.trailing[old_key.tokens.end + 1] = Some(new_key.tokens.end + 1);
        }
        if old.has_comma {
            self.leading[old.value.tokens.end] = Some(new.value.tokens.end);
            self.trailing[old.value.tokens.end + 1] = Some(new.value.tokens.end + usize::from(new.has_comma));
        }
    }

    fn add_nodes(&mut self, old: &Node, new: &Node) {
        self.leading[old.tokens.start] = Some(new.tokens.start);
        self.trailing[old.tokens.end] = Some(new.tokens.end);
        if let Some((old_open, new_open)) = old.open.zip(new.open) {
            if old_open > old.tokens.start {
                (self.leading[old_open], self.trailing[old_open]) = (Some(new_open), Some(new_open));
            }
            self.trailing[old_open + 1] = Some(new_open + 1);
        }
        if let Some(old_close) = old.close {
            self.leading[old_close] = new.close;
        }
    }
}

/// Returns the comments of `old` in order, each with its position in `new`.
pub fn position_comments(old: &SyntaxTree<'_>, new: &SyntaxTree<'_>, lines: &LineIndex) -> Vec<PositionedComment> {
    let map = GapMap::new(old, new);
    // For each old gap, the new gap before the next token that was not deleted.
    let mut fallbacks = vec![new.tokens.len(); map.leading.len() + 1];
    for (gap, target) in map.leading.iter().enumerate().rev() {
        fallbacks[gap] = target.unwrap_or(fallbacks[gap + 1]);
    }
    let mut positioned = Vec::with_capacity(old.comments.len());
    for comments in old.comments.chunk_by(|first, second| first.next_token == second.next_token) {
        for (comment, style) in comments.iter().zip(classify_comments(old, comments)) {
            let is_trailing = matches!(style, CommentStyle::AfterToken | CommentStyle::EndOfLine);
            let target = if is_trailing { map.trailing[comment.next_token] } else { map.leading[comment.next_token] };
            let (gap, style) = match (target, style) {
                // A line break before a comma would leave the comma on a line of its own.
                (Some(gap), CommentStyle::EndOfLine | CommentStyle::OwnLine(_))
                    if new.token_kind(gap) == Some(TokenKind::Comma) =>
                {
                    (gap + 1, CommentStyle::EndOfLine)
                }
                (Some(gap), _) => (gap, style),
                (None, CommentStyle::OwnLine(_)) => (lines.find_item_start(fallbacks[comment.next_token]), style),
                (None, _) => {
                    (lines.find_item_start(fallbacks[comment.next_token]), CommentStyle::OwnLine(BlankLines::default()))
                }
            };
            let text_lines: Vec<_> = old.text[comment.span.clone()].lines().map(str::trim_end).collect();
            positioned.push(PositionedComment { gap, style, text: text_lines.join("\n") });
        }
    }
    positioned
}

/// Returns the style of each of `comments`, which are all the comments of one gap.
fn classify_comments(tree: &SyntaxTree<'_>, comments: &[Comment]) -> Vec<CommentStyle> {
    let Some(gap) = comments.first().map(|comment| comment.next_token) else { return Vec::new() };
    let previous_end = gap.checked_sub(1).map_or(0, |index| tree.tokens[index].span.end);
    let ends = [previous_end].into_iter().chain(comments.iter().map(|comment| comment.span.end));
    let starts = comments.iter().map(|comment| comment.span.start).chain([tree.byte_range(&(gap..gap)).start]);
    // Element `n` counts the newlines before comment `n`, and the last one those before the next token.
    let mut newlines: Vec<_> =
        ends.zip(starts).map(|(end, start)| tree.text[end..start].matches('\n').count()).collect();
    if gap == 0 {
        newlines[0] = 1;
    }
    if gap == tree.tokens.len() {
        newlines[comments.len()] = 1;
    }
    let breaks = newlines.iter().position(|&count| count > 0).zip(newlines.iter().rposition(|&count| count > 0));
    let classify_comment = |index: usize| match breaks {
        None if matches!(tree.token_kind(gap), Some(TokenKind::Atom | TokenKind::Open)) => CommentStyle::BeforeToken,
        None => CommentStyle::AfterToken,
        Some((first, _)) if index < first => CommentStyle::EndOfLine,
        Some((_, last)) if index >= last => CommentStyle::BeforeToken,
        Some(_) => CommentStyle::OwnLine(BlankLines { before: newlines[index] > 1, after: newlines[index + 1] > 1 }),
    };
    (0..comments.len()).map(classify_comment).collect()
}
