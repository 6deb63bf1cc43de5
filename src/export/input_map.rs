//! Lookup of the map that an export reads.

use std::sync::Arc;

use crate::error::ExportError;
use crate::format::Error;
use crate::model::{AssetPath, Assets, Map};

/// Returns the map at `path`, or an error if `assets` has no map there.
pub fn get_input_map<'a>(assets: &'a Assets, path: &AssetPath) -> Result<&'a Arc<Map>, Error> {
    assets.map(path).ok_or_else(|| Error::new(path, ExportError::NotAMap))
}
