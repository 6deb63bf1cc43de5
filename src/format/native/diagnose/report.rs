//! Converts a mismatch to a location and an error kind.

use std::fmt::Write;
use std::ops::Range;

use serde::Deserialize;

use super::deserializer::find_mismatch;
use super::example::{ExampleSearch, MAX_REUSED_BYTES, PLACEHOLDER, find_nearest_name, list_replacements};
use super::mismatch::Mismatch;
use crate::error::{Context, ErrorKind, Expected, Location};
use crate::format::native::syntax::lexer::TokenKind;
use crate::format::native::syntax::tree::{Item, Node, SyntaxTree};

/// Quoted source text is truncated to this length.
const MAX_EXCERPT_CHARS: usize = 48;

/// Returns the location of the first error in `text`, which failed to deserialize as a `T`, and its kind if it is a
/// syntax or type error. Returns `None` for errors outside the root value, and for files that enable RON extensions.
pub fn diagnose_error<'de, T: Deserialize<'de>>(text: &str) -> Option<(Location, Option<ErrorKind>)> {
    let tree = SyntaxTree::parse(text);
    (tree.root.open.is_some() && tree.root.tokens.start == 0).then_some(())?;
    let Mismatch { tokens, expected } = find_mismatch::<T>(&tree)?;
    let tokens = tokens?;
    let context = ErrorContext::new(&tree, &tokens);
    let field = (!context.path.is_empty()).then(|| Context::from_field(&context.path));
    let location = Location { position: None, context: field }.with_span(text, tree.source_text(&tokens));
    let kind = expected.map(|expected| {
        let example = build_example(&tree, &tokens, &expected, &context, |tree| find_mismatch::<T>(tree));
        let found = if tokens.is_empty() {
            tree.source_text(&(tokens.start..tokens.start + 1))
        } else {
            tree.source_text(&tokens)
        };
        let found = if found.is_empty() { "<EOF>".into() } else { escape_invisible(&truncate_source(found)) };
        ErrorKind::Mismatch { expected, found, example }
    });
    Some((location, kind))
}

/// The ancestors of the offending tokens.
struct ErrorContext<'a> {
    /// The field path, such as `layers["grass"].rows[3]`.
    path: String,
    /// The text that opens each ancestor, up to the start of `item`.
    prefix: String,
    /// The innermost item that contains the tokens. `None` for the root.
    item: Option<&'a Item>,
    /// The value of `item`, or the group whose closing bracket is missing.
    node: &'a Node,
    /// The innermost item that has a key, with the text up to its start.
    field: Option<(&'a Item, String)>,
}

impl<'a> ErrorContext<'a> {
    fn new(tree: &'a SyntaxTree<'a>, tokens: &Range<usize>) -> Self {
        let mut context =
            Self { path: String::new(), prefix: String::new(), item: None, node: &tree.root, field: None };
        let contains = |item: &Item| {
            let range = item.tokens();
            if tokens.is_empty() {
                let is_unclosed = item.value.open.is_some() && item.value.close.is_none();
                item.value.tokens == *tokens || range.start < tokens.start && (tokens.start < range.end || is_unclosed)
            } else {
                range.start <= tokens.start && tokens.end <= range.end
            }
        };
        while let Some(index) = context.node.items.iter().position(contains) {
            let (parent, item) = (context.node, &context.node.items[index]);
            let (name, bracket, key) = (tree.node_name(parent), tree.opening_bracket(parent), tree.key_text(item));
            context.prefix += &context.format_key(tree);
            context.prefix.extend([name, bracket]);
            // A tuple's elements are identified by position, so the earlier ones must stay.
            if bracket == "(" && parent.items[..=index].iter().all(|item| item.key.is_none()) {
                context
                    .prefix
                    .extend(parent.items[..index].iter().flat_map(|item| [tree.source_text(&item.tokens()), ", "]));
            }
            let label = ["id", "name"].into_iter().find_map(|field| tree.find_field(&item.value, field));
            let label = label.map(|label| tree.source_text(&label.tokens)).filter(|label| label.starts_with('"'));
            let _ = match (bracket, label) {
                ("[", Some(label)) => write!(context.path, "[{}]", truncate_source(label)),
                ("(", _) if !key.is_empty() => write!(context.path, ".{}", truncate_source(key)),
                ("(", _) if !name.is_empty() => Ok(()),
                _ if !key.is_empty() => write!(context.path, "[{}]", truncate_source(key)),
                _ => write!(context.path, "[{index}]"),
            };
            if item.key.is_some() {
                context.field = Some((item, context.prefix.clone()));
            }
            (context.item, context.node) = (Some(item), &item.value);
        }
        context.path = context.path.trim_start_matches('.').to_owned();
        context
    }

    /// Returns `key: `, or `""` if the item has no key.
    fn format_key(&self, tree: &SyntaxTree<'_>) -> String {
        self.item.filter(|item| item.key.is_some()).map_or_default(|item| format!("{}: ", tree.key_text(item)))
    }
}

/// Returns valid text for the offending item.
fn build_example(
    tree: &SyntaxTree<'_>,
    tokens: &Range<usize>,
    expected: &Expected,
    context: &ErrorContext<'_>,
    check: fn(&SyntaxTree<'_>) -> Option<Mismatch>,
) -> String {
    let (key, prefix, node) = (context.format_key(tree), &context.prefix, context.node);
    let (found, value) = (&*format_on_one_line(tree, tokens), format_on_one_line(tree, &node.tokens));
    let value = if (1..=MAX_REUSED_BYTES).contains(&value.len()) { &value } else { PLACEHOLDER };
    let complete_field = |prefix: String, name: &str, value: &str| {
        let candidates = vec![format!("{name}: {value}"), format!("{name}: {PLACEHOLDER}")];
        ExampleSearch::new(check, prefix, "").find_valid_example(candidates).unwrap_or_else(|| format!("{name}: .."))
    };
    let opening = format!("{}{}", tree.node_name(node), tree.opening_bracket(node));
    let example = match *expected {
        Expected::Comma => format!("{},", truncate_source(found)),
        Expected::Closing { delimiter: '"' } => format!("{key}\"..\""),
        Expected::Closing { delimiter } => format!("{key}{opening}..{delimiter}"),
        Expected::Colon => complete_field(prefix.clone(), found.split('=').next().unwrap_or(found), PLACEHOLDER),
        Expected::RequiredField { name } => complete_field(format!("{prefix}{key}{opening}"), name, PLACEHOLDER),
        Expected::FieldName { names } => {
            let nearest = find_nearest_name(names, &truncate_source(found)).map_or(found, |(name, _)| name);
            complete_field(prefix.clone(), nearest, value)
        }
        _ if let Some(example) = repair_enclosing_field(tree, context, check) => example,
        _ => {
            let candidates = list_replacements(expected, found);
            match context.item.and_then(|item| item.key.as_ref()).filter(|key| tokens.start < key.tokens.end) {
                Some(key_node) => {
                    let before = &tree.text[tree.byte_range(&key_node.tokens).start..tree.byte_range(tokens).start];
                    let after = &tree.text[tree.byte_range(tokens).end..tree.byte_range(&key_node.tokens).end];
                    let candidates = candidates.iter().map(|candidate| format!("{before}{candidate}{after}")).collect();
                    let key = ExampleSearch::new(check, prefix.clone(), ": _").find_valid_example(candidates);
                    format!("{}: {}", key.as_deref().unwrap_or(".."), truncate_source(tree.source_text(&node.tokens)))
                }
                None => {
                    let value = ExampleSearch::new(check, format!("{prefix}{key}"), "").find_valid_example(candidates);
                    format!("{key}{}", value.as_deref().unwrap_or(".."))
                }
            }
        }
    };
    example.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// For an error in an element of a short tuple or list, returns the whole field with every element repaired.
fn repair_enclosing_field(
    tree: &SyntaxTree<'_>,
    context: &ErrorContext<'_>,
    check: fn(&SyntaxTree<'_>) -> Option<Mismatch>,
) -> Option<String> {
    let (field, prefix) = context.field.as_ref().filter(|_| context.item.is_some_and(|item| item.key.is_none()))?;
    let (key, value) = (tree.key_text(field), format_on_one_line(tree, &field.value.tokens));
    (value.len() <= MAX_REUSED_BYTES).then_some(())?;
    let value = ExampleSearch::new(check, format!("{prefix}{key}: "), "").find_valid_example(vec![value])?;
    Some(format!("{key}: {value}"))
}

/// Returns the text of `tokens` without comments, line breaks or trailing commas.
fn format_on_one_line(tree: &SyntaxTree<'_>, tokens: &Range<usize>) -> String {
    let format_token = |index: usize| match (tree.token_kind(index), tree.token_kind(index + 1)) {
        (Some(TokenKind::Comma), Some(TokenKind::Close)) => "",
        (Some(TokenKind::Comma), _) => ", ",
        (Some(TokenKind::Colon), _) => ": ",
        _ => tree.source_text(&(index..index + 1)),
    };
    tokens.clone().map(format_token).collect()
}

/// Returns the first line of `source`, limited to [`MAX_EXCERPT_CHARS`].
fn truncate_source(source: &str) -> String {
    let excerpt: String = source.chars().take(MAX_EXCERPT_CHARS).take_while(|ch| !"\r\n".contains(*ch)).collect();
    if excerpt.len() < source.len() { excerpt + "…" } else { excerpt }
}

/// Escapes the control characters and the spaces other than U+0020 in `text`.
fn escape_invisible(text: &str) -> String {
    let escape = |ch: char| match ch {
        ' ' => " ".to_owned(),
        _ if ch.is_whitespace() || ch.is_control() => ch.escape_default().to_string(),
        _ => ch.to_string(),
    };
    text.chars().map(escape).collect()
}
