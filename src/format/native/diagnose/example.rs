//! Builds a valid example by repairing the user's own value, and verifies it by deserializing it in its context.

use std::ops::Range;

use super::mismatch::Mismatch;
use crate::error::Expected;
use crate::format::native::syntax::tree::SyntaxTree;

/// A token that is invalid for every type, so the next repair replaces it with a sample of the expected type.
pub const PLACEHOLDER: &str = "_";
/// Limits on the search for one example.
const MAX_ATTEMPTS: usize = 500;
const MAX_REPAIRS: usize = 12;
/// A longer value is not reused in an example.
pub const MAX_REUSED_BYTES: usize = 120;
/// The minimum normalized edit similarity at which a name is treated as a misspelling.
const MIN_SIMILARITY: f64 = 0.5;

pub struct ExampleSearch {
    /// Deserializes a file of the type in question.
    check: fn(&SyntaxTree<'_>) -> Option<Mismatch>,
    /// The text around a candidate, reduced to the path from the root.
    prefix: String,
    suffix: &'static str,
    attempt_count: usize,
}

impl ExampleSearch {
    pub fn new(check: fn(&SyntaxTree<'_>) -> Option<Mismatch>, prefix: String, suffix: &'static str) -> Self {
        Self { check, prefix, suffix, attempt_count: 0 }
    }

    /// Returns the first valid one of `candidates`, or else the first that can be repaired.
    pub fn find_valid_example(&mut self, candidates: Vec<String>) -> Option<String> {
        self.search_candidates(candidates, MAX_REPAIRS)
    }

    fn search_candidates(&mut self, candidates: Vec<String>, repairs_left: usize) -> Option<String> {
        let mut failures = Vec::new();
        for candidate in candidates {
            self.attempt_count += 1;
            (self.attempt_count <= MAX_ATTEMPTS).then_some(())?;
            match self.find_error(&candidate) {
                Some(error) => failures.push((candidate, error)),
                None => return Some(candidate),
            }
        }
        let repairs_left = repairs_left.checked_sub(1)?;
        failures.into_iter().find_map(|(candidate, (span, expected))| {
            let (before, after) = (&candidate[..span.start], &candidate[span.end..]);
            let replacements = list_replacements(&expected?, &candidate[span]).into_iter();
            let repaired = replacements.map(|replacement| format!("{before}{replacement}{after}"));
            self.search_candidates(repaired.filter(|repaired| *repaired != candidate).collect(), repairs_left)
        })
    }

    /// Returns the first error within `candidate`, with its byte range in `candidate`.
    fn find_error(&self, candidate: &str) -> Option<(Range<usize>, Option<Expected>)> {
        // The comma ends the candidate, so that errors about what follows it are outside it.
        let text = format!("{}{candidate}{},", self.prefix, self.suffix);
        let tree = SyntaxTree::parse(&text);
        let Mismatch { tokens, expected } = (self.check)(&tree)?;
        let span = tree.byte_range(&tokens?);
        let start = span.start.checked_sub(self.prefix.len()).filter(|&start| start < candidate.len())?;
        Some((start..(span.end - self.prefix.len()).min(candidate.len()), expected))
    }
}

/// Returns the one of `names` that is most similar to `found`, ignoring case, and their similarity from 0 to 1.
pub fn find_nearest_name(names: &[&'static str], found: &str) -> Option<(&'static str, f64)> {
    let found = found.trim_matches(['"', '\'']).to_lowercase();
    let compute_similarity =
        |&name: &&'static str| (name, strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &found));
    names.iter().rev().map(compute_similarity).max_by(|first, second| first.1.total_cmp(&second.1))
}

/// Returns texts to try in place of `found`, the most similar first. They may need further repairs.
pub fn list_replacements(expected: &Expected, found: &str) -> Vec<String> {
    let found = if found.trim().is_empty() || found.len() > MAX_REUSED_BYTES { PLACEHOLDER } else { found };
    let (name, group) =
        found.split_at(found.find(['(', '[', '{']).filter(|_| !found.starts_with('"')).unwrap_or(found.len()));
    let inner =
        group.strip_prefix(['(', '[', '{']).and_then(|rest| rest.strip_suffix([')', ']', '}'])).unwrap_or(found);
    let unquoted = inner.trim_matches(['"', '\'', '“', '”']);
    let number = unquoted.parse::<f64>().ok().filter(|number| number.is_finite());
    match *expected {
        Expected::Boolean => vec![(!["false", "0", "no", "off"].contains(&&*unquoted.to_lowercase())).to_string()],
        Expected::Integer => vec![(number.unwrap_or(1.0).round() as i64).to_string(), "1".into()],
        Expected::IntegerInRange { min, max } => {
            vec![(number.unwrap_or(1.0) as i128).clamp(min, max).to_string(), "1".into()]
        }
        Expected::Number => vec![format!("{:?}", number.unwrap_or(1.0)), "1.0".into()],
        Expected::String => {
            let text = if found == PLACEHOLDER { "text" } else { unquoted };
            vec![format!("{text:?}"), "\"#203040\"".into(), "\"\"".into()]
        }
        Expected::Option if ["none", "null", "nil"].contains(&&*unquoted.to_lowercase()) => vec!["None".into()],
        Expected::Option if name.eq_ignore_ascii_case("some") => {
            vec![format!("Some({inner})"), format!("Some(({inner}))"), format!("Some({PLACEHOLDER})")]
        }
        Expected::Option => vec![format!("Some({found})"), format!("Some({PLACEHOLDER})")],
        Expected::Tuple { length } => {
            let values: Vec<_> = inner.split(',').map(str::trim).cycle().take(length).collect();
            let name = if group.is_empty() { "" } else { name };
            let placeholders = vec![PLACEHOLDER; length].join(", ");
            [values.join(", "), placeholders]
                .iter()
                .flat_map(|elements| [format!("({elements})"), format!("{name}({elements})")])
                .collect()
        }
        Expected::List => vec![format!("[{inner}]"), format!("[{found}]")],
        Expected::Map if inner.contains(':') => vec![format!("{{{inner}}}")],
        Expected::Map => vec![format!("{{{PLACEHOLDER}: {PLACEHOLDER}}}")],
        Expected::Struct { fields } => {
            let first = fields.first().unwrap_or(&PLACEHOLDER);
            let name = if group.is_empty() { "" } else { name };
            let body = if inner.contains(':') { inner.to_owned() } else { format!("{first}: {inner}") };
            let repairs = [format!("{name}({body})"), format!("({body})"), format!("{name}({first}: {PLACEHOLDER})")];
            repairs.into()
        }
        Expected::Variant { names } => {
            let wrapped = names.iter().filter(|_| found != PLACEHOLDER).map(|variant| format!("{variant}({found})"));
            match find_nearest_name(names, name).filter(|&(_, similarity)| similarity >= MIN_SIMILARITY) {
                Some((nearest, _)) => {
                    [format!("{nearest}{group}"), nearest.into()].into_iter().chain(wrapped).collect()
                }
                None => wrapped.chain(names.iter().map(|&variant| variant.into())).collect(),
            }
        }
        Expected::VariantValues if group.is_empty() => vec![format!("{name}()"), format!("{name}({PLACEHOLDER})")],
        Expected::VariantValues => {
            vec![format!("{name}({group})"), format!("{name}([{inner}])"), format!("{name}({PLACEHOLDER})")]
        }
        Expected::FieldName { names } => {
            find_nearest_name(names, found).map(|(name, _)| name.into()).into_iter().collect()
        }
        Expected::RequiredField { name: field } => {
            let fields = inner.trim_end().trim_end_matches(',');
            vec![format!("{name}({fields}{}{field}: {PLACEHOLDER})", if fields.is_empty() { "" } else { ", " })]
        }
        Expected::Comma => vec![format!("{found},")],
        Expected::Colon | Expected::Closing { .. } => Vec::new(),
    }
}
