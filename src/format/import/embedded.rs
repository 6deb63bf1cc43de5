//! Imports one document that is embedded in a file, such as a level of an LDtk project.

use super::context::ImportContext;
use crate::error::{Error, ImportError};
use crate::format::loaded::Loaded;
use crate::model::AssetPath;

/// Imports the map or tileset `document_path`, with the tilesets that it depends on. `import_container` imports all of
/// `container`.
pub fn import_embedded_document(
    context: &mut ImportContext<'_>,
    container: &AssetPath,
    document_path: &AssetPath,
    import_container: fn(&mut ImportContext<'_>, &AssetPath) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut contents = Loaded::default();
    import_container(&mut ImportContext::new(context.source, &mut contents), container)?;
    let Loaded { mut assets, maps, errors, mut warnings, .. } = contents;
    let other_levels: Vec<_> = maps.iter().filter(|&map| map != container && map != document_path).collect();
    let Some(document) = assets.documents.get(document_path) else {
        let (name, levels) = (document_path.name(), other_levels.iter().map(|level| level.name()).collect::<Vec<_>>());
        let not_found_error = if levels.is_empty() {
            ImportError::DocumentNotFound { name }
        } else {
            ImportError::LevelNotFound { name, levels }
        };
        return Err(errors.into_iter().next().unwrap_or_else(|| Error::new(container, not_found_error)));
    };
    let dependencies = document.dependencies();
    assets.documents.retain(|path, _| path == document_path || dependencies.contains(path));
    context.loaded.assets.documents.extend(assets.documents);
    if maps.contains(document_path) {
        warnings.retain(|warning| !other_levels.contains(&&warning.file));
        context.loaded.warnings.extend(warnings);
        context.loaded.maps.push(document_path.clone());
    }
    Ok(())
}
