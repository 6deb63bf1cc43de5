//! Generation of unique names by numeric suffix.

/// Returns an infinite iterator of `name`, then `name` followed by `separator` and 2, 3 and so on.
pub fn generate_name_candidates(name: impl Into<String>, separator: char) -> impl Iterator<Item = String> {
    let name = name.into();
    std::iter::once(name.clone()).chain((2..).map(move |number| format!("{name}{separator}{number}")))
}
