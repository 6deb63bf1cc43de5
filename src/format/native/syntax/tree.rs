//! An error-tolerant syntax tree of RON text, for the positions and comments that serde discards.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::lexer::{Comment, Token, TokenKind, tokenize};
use crate::model::limits::MAX_NESTING;

/// Bounds the recursion: deeper brackets are parsed as atoms. A level of a nested field uses two brackets.
const MAX_DEPTH: usize = 3 * MAX_NESTING;

/// An atom, or a bracketed group with an optional name, as in `Upright(foot: 0)`.
#[derive(Debug, Default)]
pub struct Node {
    /// Token indices. Empty where a value is missing.
    pub tokens: Range<usize>,
    /// The token index of the opening bracket.
    pub open: Option<usize>,
    /// The token index of the closing bracket, which may be of the wrong kind.
    pub close: Option<usize>,
    pub items: Vec<Item>,
    /// A hash of the content that ignores layout, comments and number formatting.
    pub hash: u64,
}

/// A struct field, a map entry, or an element of a list or tuple.
#[derive(Debug)]
pub struct Item {
    /// The colon is the token that follows it.
    pub key: Option<Node>,
    pub value: Node,
    /// The comma is the token that follows `value`.
    pub has_comma: bool,
}

impl Item {
    /// Returns the token indices of the key and the value, without the comma.
    pub fn tokens(&self) -> Range<usize> {
        self.key.as_ref().unwrap_or(&self.value).tokens.start..self.value.tokens.end
    }

    /// Returns a hash of the key and the value.
    pub fn hash(&self) -> u64 {
        FxBuildHasher.hash_one((self.key.as_ref().map(|key| key.hash), self.value.hash))
    }
}

#[derive(Debug)]
pub struct SyntaxTree<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub comments: Vec<Comment>,
    /// The first value in parentheses. Attributes before it are skipped.
    pub root: Node,
}

impl<'a> SyntaxTree<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (tokens, comments) = tokenize(text);
        let mut tree = Self { text, tokens, comments, root: Node::default() };
        let mut index = 0;
        while index < tree.tokens.len() {
            let node = tree.parse_node(index, 0);
            index = node.tokens.end.max(index + 1);
            if tree.opening_bracket(&node) == "(" {
                tree.root = node;
                break;
            }
        }
        tree
    }

    pub fn token_kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// Converts token indices to byte offsets. An empty range maps to the start of its token.
    pub fn byte_range(&self, tokens: &Range<usize>) -> Range<usize> {
        let start = self.tokens.get(tokens.start).map_or(self.text.len(), |token| token.span.start);
        let last = tokens.clone().next_back().and_then(|index| self.tokens.get(index));
        start..last.map_or(start, |token| token.span.end)
    }

    /// Returns the source text of `tokens`.
    pub fn source_text(&self, tokens: &Range<usize>) -> &'a str {
        &self.text[self.byte_range(tokens)]
    }

    /// Returns the opening bracket of `node`, or `""` for an atom.
    pub fn opening_bracket(&self, node: &Node) -> &'a str {
        node.open.map_or("", |open| self.source_text(&(open..open + 1)))
    }

    /// Returns the text of an atom, or the name before the bracket of a group.
    pub fn node_name(&self, node: &Node) -> &'a str {
        self.source_text(&(node.tokens.start..node.open.unwrap_or(node.tokens.end)))
    }

    /// Returns the source text of the key of `item`, or `""` if it has none.
    pub fn key_text(&self, item: &Item) -> &'a str {
        item.key.as_ref().map_or("", |key| self.source_text(&key.tokens))
    }

    /// Returns the value of the field `name` of the struct `node`.
    pub fn find_field<'n>(&self, node: &'n Node, name: &str) -> Option<&'n Node> {
        node.items.iter().find(|item| self.key_text(item) == name).map(|item| &item.value)
    }

    fn parse_node(&self, start: usize, depth: usize) -> Node {
        let first = self.source_text(&(start..start + 1));
        let is_name = first.starts_with(char::is_alphabetic) && self.source_text(&(start + 1..start + 2)) == "(";
        let open = match self.token_kind(start) {
            Some(TokenKind::Open) if depth < MAX_DEPTH => start,
            Some(TokenKind::Atom) if is_name && depth < MAX_DEPTH => start + 1,
            Some(TokenKind::Atom | TokenKind::Open) => {
                let hash = first.parse::<f64>().map_or_else(|_| FxBuildHasher.hash_one(first), f64::to_bits);
                // Mixes the high bits of a float into the low bits, which FxHash does not do.
                let hash = FxBuildHasher.hash_one((hash, hash >> 32));
                return Node { tokens: start..start + 1, hash, ..Node::default() };
            }
            _ => return Node { tokens: start..start, ..Node::default() },
        };
        let (mut items, mut index, mut hash) = (Vec::new(), open + 1, FxBuildHasher.hash_one(first));
        while self.token_kind(index).is_some_and(|kind| kind != TokenKind::Close) {
            let (mut key, mut value) = (None, self.parse_node(index, depth + 1));
            if self.token_kind(value.tokens.end) == Some(TokenKind::Colon) {
                let after_colon = self.parse_node(value.tokens.end + 1, depth + 1);
                key = Some(std::mem::replace(&mut value, after_colon));
            }
            let has_comma = self.token_kind(value.tokens.end) == Some(TokenKind::Comma);
            index = value.tokens.end + usize::from(has_comma);
            let item = Item { key, value, has_comma };
            hash = FxBuildHasher.hash_one((hash, item.hash()));
            items.push(item);
        }
        items.shrink_to_fit();
        let close = self.token_kind(index).map(|_| index);
        Node { tokens: start..index + usize::from(close.is_some()), open: Some(open), close, items, hash }
    }
}
