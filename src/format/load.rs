//! Loads a file and its dependencies.

#[cfg(feature = "cli")]
use rustc_hash::FxHashSet;

use super::dependencies::{DependencyWalker, ErrorPolicy, WalkOptions};
use super::file_kind::FileKind;
use super::loaded::Loaded;
use super::native::read_project;
use super::read::read_documents;
use super::source::Source;
use super::validate::find_first_error;
use crate::error::Error;
use crate::model::{AssetPath, Document, Project};

/// Loads the map, tileset, character sheet or world at `path`, and its dependencies.
///
/// # Errors
///
/// Returns an error if `path` itself cannot be read or parsed. Dependency errors are collected in [`Loaded::errors`].
pub fn load(source: &dyn Source, path: &AssetPath) -> Result<Loaded, Error> {
    Ok(load_dependencies(source, read_root(source, path)?, &|_| true))
}

/// Loads `path` as [`load`] does, but skips the images of tilesets that no cell or object uses, which can dominate load
/// time.
///
/// # Errors
///
/// Returns an error if `path` itself cannot be read or parsed.
#[cfg(feature = "cli")]
pub(crate) fn load_for_rendering(source: &dyn Source, path: &AssetPath) -> Result<Loaded, Error> {
    let loaded = read_root(source, path)?;
    let maps = loaded.maps.iter().filter_map(|path| loaded.assets.map(path));
    let tile_refs = maps.flat_map(|map| map.tile_table.tile_refs().iter().chain(map.object_tile_refs()));
    let used_tilesets: FxHashSet<_> = tile_refs.map(|tile_ref| tile_ref.tileset.clone()).collect();
    Ok(load_dependencies(source, loaded, &|tileset| used_tilesets.contains(tileset)))
}

/// Loads all of `paths`, sharing their tilesets. A file that fails is recorded in [`Loaded::errors`], and the others
/// still load.
#[cfg(feature = "import")]
pub fn load_all(source: &dyn Source, paths: &[AssetPath]) -> Loaded {
    let mut loaded = Loaded::default();
    let results = read_documents(source, paths.iter().map(|path| (path, FileKind::from_path(path))), &mut loaded);
    loaded.errors.extend(results.into_iter().filter_map(Result::err));
    load_dependencies(source, loaded, &|_| true)
}

/// Loads the `project.ron` at `path`.
///
/// # Errors
///
/// Returns an error if the file cannot be read or parsed.
pub fn load_project(source: &dyn Source, path: &AssetPath) -> Result<Project, Error> {
    read_project(path, &source.text(path)?)
}

fn read_root(source: &dyn Source, path: &AssetPath) -> Result<Loaded, Error> {
    let mut loaded = Loaded::default();
    for result in read_documents(source, [(path, FileKind::from_path(path))], &mut loaded) {
        result?;
    }
    Ok(loaded)
}

/// Loads the dependencies of the maps in `loaded`, then validates every document. `needs_images` selects the tilesets
/// whose images are decoded.
fn load_dependencies(source: &dyn Source, loaded: Loaded, needs_images: &dyn Fn(&AssetPath) -> bool) -> Loaded {
    let maps = loaded.maps.clone();
    let options = WalkOptions { follow_doors: false, error_policy: ErrorPolicy::OncePerReferrer };
    let mut walker = DependencyWalker::new(source, loaded, options);
    walker.load_documents(maps);
    let image_owners: Vec<_> = (walker.loaded.assets.documents.iter())
        .filter(|(path, document)| !matches!(document, Document::Tileset(_)) || needs_images(path))
        .map(|(path, _)| path.clone())
        .collect();
    walker.load_images(image_owners);
    let dependency_errors = walker.take_errors();
    let Loaded { assets, errors, .. } = &mut walker.loaded;
    errors.extend(dependency_errors);
    errors.extend(assets.documents.iter().filter_map(|(path, document)| find_first_error(path, document, assets)));
    walker.loaded
}
