//! Splits RON text into tokens and comments. Accepts any input, since it also runs on files with errors.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier, number or string, or any other run of characters.
    Atom,
    Open,
    Close,
    Comma,
    Colon,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Comment {
    /// The index of the token that follows it, or the token count at the end of the file.
    pub next_token: usize,
    /// Excludes the newline that ends a line comment.
    pub span: Range<usize>,
}

/// Returns the tokens and the comments of `text`. An unterminated block comment is one [`TokenKind::Atom`].
pub fn tokenize(text: &str) -> (Vec<Token>, Vec<Comment>) {
    let (mut tokens, mut comments, mut rest) = (Vec::new(), Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(is_whitespace);
        let (kind, length) = match rest.as_bytes() {
            [] => return (tokens, comments),
            [b'/', b'/', ..] => (None, rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => {
                measure_block_comment(rest).map_or((Some(TokenKind::Atom), rest.len()), |length| (None, length))
            }
            [b'(' | b'[' | b'{', ..] => (Some(TokenKind::Open), 1),
            [b')' | b']' | b'}', ..] => (Some(TokenKind::Close), 1),
            [b',', ..] => (Some(TokenKind::Comma), 1),
            [b':', ..] => (Some(TokenKind::Colon), 1),
            _ => (Some(TokenKind::Atom), measure_atom(rest)),
        };
        let start = text.len() - rest.len();
        let span = start..start + length;
        match kind {
            Some(kind) => tokens.push(Token { kind, span }),
            None => comments.push(Comment { next_token: tokens.len(), span }),
        }
        rest = &rest[length..];
    }
}

/// Returns `true` for RON whitespace, which excludes the no-break space and the ideographic space.
fn is_whitespace(ch: char) -> bool {
    matches!(ch, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Returns the length in bytes of the block comment that starts `text`. Block comments nest in RON.
fn measure_block_comment(text: &str) -> Option<usize> {
    let (mut rest, mut depth) = (&text[2..], 1_usize);
    while depth > 0 {
        rest = &rest[rest.find(['/', '*'])?..];
        (rest, depth) = match rest.as_bytes() {
            [b'/', b'*', ..] => (&rest[2..], depth + 1),
            [b'*', b'/', ..] => (&rest[2..], depth - 1),
            _ => (&rest[1..], depth),
        };
    }
    Some(text.len() - rest.len())
}

/// Returns the length in bytes of the atom that starts `text`, which is at least one character.
fn measure_atom(text: &str) -> usize {
    if text.starts_with('"') {
        return measure_string(text);
    }
    if let Some(after_prefix) = text.strip_prefix('r')
        && let Some(body) = after_prefix.trim_start_matches('#').strip_prefix('"')
    {
        let terminator = format!("\"{}", &after_prefix[..after_prefix.len() - body.len() - 1]);
        return text.len() - body.split_once(&terminator).map_or(0, |(_, rest)| rest.len());
    }
    let is_delimiter = |ch| is_whitespace(ch) || "()[]{},:;\"/".contains(ch);
    text.char_indices().skip(1).find(|&(_, ch)| is_delimiter(ch)).map_or(text.len(), |(index, _)| index)
}

fn measure_string(text: &str) -> usize {
    let is_terminator =
        |&index: &usize| text[..index].bytes().rev().take_while(|&byte| byte == b'\\').count().is_multiple_of(2);
    text.match_indices('"').skip(1).map(|(index, _)| index).find(is_terminator).map_or(text.len(), |index| index + 1)
}
