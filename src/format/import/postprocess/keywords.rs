//! Keyword matching in layer and object names.

/// Returns `true` if `name` contains one of `keywords` as a whole word, singular or plural. `CaveOver2` matches `over`,
/// and `cover` does not.
pub fn contains_keyword(name: &str, keywords: &[&str]) -> bool {
    let (mut normalized, mut previous) = (String::new(), ' ');
    for ch in name.chars() {
        if ch.is_uppercase() && previous.is_lowercase() {
            normalized.push(' ');
        }
        normalized.extend(if ch.is_alphabetic() { ch } else { ' ' }.to_lowercase());
        previous = ch;
    }
    // Japanese has no spaces between words.
    let matches_keyword = |word: &str, keyword: &str| {
        word == keyword || word.strip_suffix('s') == Some(keyword) || !keyword.is_ascii() && word.contains(keyword)
    };
    normalized.split(' ').any(|word| keywords.iter().any(|keyword| matches_keyword(word, keyword)))
}
