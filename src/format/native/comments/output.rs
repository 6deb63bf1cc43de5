//! Inserts comments into the gaps between tokens. The layout is idempotent: parsing and inserting again changes nothing.

use crate::format::native::syntax::lexer::TokenKind;
use crate::format::native::syntax::tree::SyntaxTree;

const INDENT: &str = "    ";

/// Whether a blank line separates a comment from its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlankLines {
    pub before: bool,
    pub after: bool,
}

/// The position of a comment relative to the tokens around it.
#[derive(Clone, Copy, Debug)]
pub enum CommentStyle {
    /// A block comment between a value and the punctuation after it.
    AfterToken,
    /// After the last token of a line.
    EndOfLine,
    OwnLine(BlankLines),
    /// A block comment on the line of the next token.
    BeforeToken,
}

impl CommentStyle {
    fn sort_key(self) -> u8 {
        match self {
            Self::AfterToken => 0,
            Self::EndOfLine => 1,
            Self::OwnLine(_) => 2,
            Self::BeforeToken => 3,
        }
    }
}

#[derive(Debug)]
pub struct PositionedComment {
    /// The index of the next token in the new text.
    pub gap: usize,
    pub style: CommentStyle,
    pub text: String,
}

/// The line structure of the new text, by token index.
pub struct LineIndex {
    /// The first token of each token's line.
    line_starts: Vec<usize>,
    /// Like `line_starts`, but for a line that starts with a closing bracket, the item start of the opening bracket.
    item_starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(tree: &SyntaxTree<'_>) -> Self {
        let (mut line_starts, mut item_starts, mut open_brackets) = (Vec::new(), Vec::new(), Vec::new());
        let (mut line_start, mut item_start) = (0, 0);
        for (index, token) in tree.tokens.iter().enumerate() {
            let opened_in = if token.kind == TokenKind::Close { open_brackets.pop() } else { None };
            if get_gap_text(tree, index).contains('\n') {
                (line_start, item_start) = (index, opened_in.unwrap_or(index));
            }
            if token.kind == TokenKind::Open {
                open_brackets.push(item_start);
            }
            line_starts.push(line_start);
            item_starts.push(item_start);
        }
        Self { line_starts, item_starts }
    }

    /// Returns `gap` if it starts a line, or else the gap before the line on which the enclosing item starts.
    pub fn find_item_start(&self, gap: usize) -> usize {
        if self.line_starts.get(gap).is_some_and(|&start| start != gap) { self.item_starts[gap] } else { gap }
    }
}

fn get_gap_text<'a>(tree: &SyntaxTree<'a>, gap: usize) -> &'a str {
    let start = gap.checked_sub(1).map_or(0, |index| tree.tokens[index].span.end);
    &tree.text[start..tree.byte_range(&(gap..gap)).start]
}

/// Returns the text of `tree` with `comments` inserted.
pub fn insert_comments(tree: &SyntaxTree<'_>, lines: &LineIndex, mut comments: Vec<PositionedComment>) -> String {
    comments.sort_by_key(|comment| (comment.gap, comment.style.sort_key()));
    let comment_length: usize = comments.iter().map(|comment| comment.text.len() + 4 * INDENT.len()).sum();
    let (mut output, mut copied) = (String::with_capacity(tree.text.len() + comment_length), 0);
    for comments in comments.chunk_by(|first, second| first.gap == second.gap) {
        let gap = comments[0].gap;
        let (whitespace, gap_end) = (get_gap_text(tree, gap), tree.byte_range(&(gap..gap)).start);
        output += &tree.text[copied..gap_end - whitespace.len()];
        copied = gap_end;
        let needs_break =
            comments.iter().any(|comment| matches!(comment.style, CommentStyle::EndOfLine | CommentStyle::OwnLine(_)));
        if needs_break || gap == 0 || whitespace.contains('\n') {
            write_multiline_gap(&mut output, tree, lines, comments);
        } else if matches!(tree.token_kind(gap), Some(TokenKind::Atom | TokenKind::Open)) {
            output += whitespace;
            output.extend(comments.iter().flat_map(|comment| [&*comment.text, " "]));
        } else {
            output.extend(comments.iter().flat_map(|comment| [" ", &*comment.text]));
            output += whitespace;
        }
    }
    output + &tree.text[copied..]
}

fn write_multiline_gap(output: &mut String, tree: &SyntaxTree<'_>, lines: &LineIndex, comments: &[PositionedComment]) {
    let gap = comments[0].gap;
    let line_start = lines.line_starts.get(gap).copied().unwrap_or(gap);
    let line_indent = get_gap_text(tree, line_start).rsplit('\n').next().unwrap_or_default();
    let is_close = tree.token_kind(gap) == Some(TokenKind::Close);
    let comment_indent = format!("{line_indent}{}", if is_close || line_start != gap { INDENT } else { "" });
    let (is_start, is_end) = (gap == 0, gap == tree.tokens.len());

    let (own_lines, before_token) = comments
        .split_at(comments.partition_point(|comment| is_end || !matches!(comment.style, CommentStyle::BeforeToken)));
    let (mut is_line_open, mut needs_blank_line) = (!is_start, false);
    for PositionedComment { style, text, .. } in own_lines {
        if is_line_open && matches!(style, CommentStyle::AfterToken | CommentStyle::EndOfLine) {
            output.extend([" ", text.as_str()]);
            is_line_open = !text.starts_with("//");
            continue;
        }
        let blank_lines =
            if let CommentStyle::OwnLine(blank_lines) = *style { blank_lines } else { BlankLines::default() };
        if !output.is_empty() {
            *output += if needs_blank_line || blank_lines.before { "\n\n" } else { "\n" };
        }
        output.extend([comment_indent.as_str(), text.as_str()]);
        (is_line_open, needs_blank_line) = (false, blank_lines.after);
    }
    if !output.is_empty() {
        *output += if needs_blank_line && !is_end { "\n\n" } else { "\n" };
    }
    *output += if is_close { line_indent } else { &comment_indent };
    output.extend(before_token.iter().flat_map(|comment| [&*comment.text, " "]));
}
