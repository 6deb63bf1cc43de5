//! Writes a flat map as RON or JSON, with its atlas pages.

use super::builder::build_flat_map;
use crate::compose::Scene;
use crate::error::ExportError;
use crate::export::input_map::get_input_map;
use crate::export::output::{ExportReport, OutputBatch, OutputKind, OverwriteGuard, OverwritePolicy};
use crate::format::{Error, find_first_error};
use crate::model::{AssetPath, Assets, Document};

/// Exports the map at `source_path` as flat RON or JSON, selected by the extension of `output_path`, and writes
/// `NAME.atlas.png` in the same directory.
///
/// # Errors
///
/// Returns an error if the extension is unsupported, the map is invalid, a dependency is missing, `overwrite_policy`
/// rejects an existing file, or writing fails.
pub fn export_flat(
    assets: &Assets,
    source_path: &AssetPath,
    output_path: &AssetPath,
    overwrite_policy: OverwritePolicy,
) -> Result<ExportReport, Error> {
    let map = get_input_map(assets, source_path)?;
    if !output_path.has_extension("ron") && !output_path.has_extension("json") {
        return Err(Error::new(output_path, ExportError::UnsupportedExtension { extensions: vec![".ron", ".json"] }));
    }
    let dependencies = Document::Map(map.clone()).dependencies();
    let images = dependencies.iter().filter_map(|path| assets.tileset(path)).flat_map(|tileset| tileset.image_paths());
    let mut missing_documents = dependencies.iter().filter(|path| !assets.documents.contains_key(path));
    if let Some(path) =
        missing_documents.next().or_else(|| images.into_iter().find(|path| !assets.images.contains_key(path)))
    {
        return Err(Error::new(source_path, ExportError::MissingDependency { path: path.clone() }));
    }
    find_first_error(source_path, &Document::Map(map.clone()), assets).map_or(Ok(()), Err)?;

    let scene = Scene::new(map.clone(), assets);
    let ((mut flat_map, grids, pages), mut output) =
        (build_flat_map(&scene, assets, source_path, output_path), OutputBatch::default());
    let stem = output_path.file_stem().unwrap_or_default().to_string_lossy();
    for (page_number, page) in (1..).zip(&pages) {
        let name =
            if page_number == 1 { format!("{stem}.atlas.png") } else { format!("{stem}.atlas{page_number}.png") };
        output.add_png(&output_path.resolve(&name), page)?;
        flat_map.images.push(name);
    }
    let text = if output_path.has_extension("json") {
        serde_json::to_string(&flat_map).map_err(|error| error.to_string())
    } else {
        let pretty_config = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(2);
        ron::Options::default()
            .without_recursion_limit()
            .to_string_pretty(&flat_map, pretty_config)
            .map_err(|error| error.to_string())
    };
    let text = text.map_err(|cause| Error::new(output_path, ExportError::Serialization { cause }))? + "\n";
    let get_kind = |path: &AssetPath| match path == output_path {
        true => OutputKind::FlatMap { source: source_path.clone(), size: map.size },
        false => OutputKind::Image,
    };
    let guard = OverwriteGuard::new(source_path, overwrite_policy).with_assets(assets);
    output.write_with_stream(&guard, get_kind, output_path, |file| grids.write_expanded(&text, file))
}
