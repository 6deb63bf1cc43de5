//! Writes fitted weights into the library's source.

use crate::error::Error;
use crate::training::Weights;

const WEIGHTS_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/inspect/grid/weights.rs");

pub fn write_weights(weights: &Weights) -> Result<(), Error> {
    let create_error = |source| Error::Io { path: WEIGHTS_PATH.into(), source };
    let source = std::fs::read_to_string(WEIGHTS_PATH).map_err(create_error)?;
    std::fs::write(WEIGHTS_PATH, replace_weights(&source, weights)?).map_err(create_error)?;
    println!("Wrote {WEIGHTS_PATH}");
    Ok(())
}

/// Returns `source`, the text of `weights.rs`, with its values replaced by `weights`.
fn replace_weights(source: &str, weights: &[f32]) -> Result<String, Error> {
    let (mut text, mut weight_count) = (String::new(), 0);
    for line in source.lines() {
        match line.split_once(" = ").filter(|(name, _)| name.trim().chars().all(char::is_alphabetic)) {
            Some((name, _)) => {
                text.extend(weights.get(weight_count).map(|weight| format!("{name} = {weight:.1},")));
                weight_count += 1;
            }
            None => text.push_str(line),
        }
        text.push('\n');
    }
    if weight_count != weights.len() {
        return Err(Error::WeightCountMismatch { expected: weights.len(), actual: weight_count });
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use mapchip::internal::training::{PairSignal, Signal};

    use super::*;

    #[test]
    fn current_weights_reproduce_the_source_file() {
        let source = std::fs::read_to_string(WEIGHTS_PATH).unwrap().replace("\r\n", "\n");
        let weights = [Signal::WEIGHTS, PairSignal::WEIGHTS].concat();
        let zeroed = replace_weights(&source, &vec![0.0; weights.len()]).unwrap();
        assert_ne!(zeroed, source);
        assert_eq!(replace_weights(&zeroed, &weights).unwrap(), source);
        assert!(matches!(replace_weights(&source, &weights[1..]), Err(Error::WeightCountMismatch { .. })));
    }
}
