//! Collects the documents and files that a packed game depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::error::Context;
use crate::export::ExportWarning;
use crate::format::{
    DependencyWalker, Disk, Error, ErrorKind, ErrorPolicy, Loaded, Location, Source, WalkOptions, find_first_error,
    load_image,
};
use crate::model::{AssetPath, Document, Effect, HasPaths, Project};
use crate::play::{Game, Setup, create_missing_object_error};

/// Bounds the decoded images that are retained for later maps, at 512 MiB.
const MAX_CACHED_PIXELS: usize = 1 << 27;

pub struct PackContents {
    pub project: Project,
    /// Documents that are serialized again with remapped paths.
    pub documents: BTreeMap<AssetPath, Document>,
    /// Files that are copied unchanged.
    pub files: BTreeSet<AssetPath>,
    pub warnings: Vec<ExportWarning>,
}

impl PackContents {
    /// Collects every `.map.ron` under the project directory, every door destination, and all their dependencies.
    pub fn collect_dependencies(source: &dyn Source, project_file: &AssetPath) -> Result<Self, Error> {
        let game = Game::new(Setup::of_project(Disk, project_file.clone())?)?;
        let mut project = game.world().project().clone();
        let project_referrer =
            |field: &str| (project_file.clone(), Location::from_context(Context::Field { path: field.into() }));
        let mut roots = find_map_files(&AssetPath::new(project_file.directory()), project.export_on_save.as_ref())?;
        roots.extend(project.start.iter().chain(&project.party).cloned());
        (project.export_on_save, project.new_map) = Default::default();
        let mut contents = Self { project, documents: BTreeMap::new(), files: BTreeSet::new(), warnings: Vec::new() };
        let mut loaded = Loaded::default();
        loaded.assets.images = game.world().assets().images.clone();
        let options = WalkOptions { follow_doors: true, error_policy: ErrorPolicy::Stop };
        let mut walker = DependencyWalker::new(source, loaded, options);
        walker.load_documents(roots);
        contents.add_documents(walker)?;
        let project = contents.project.clone();
        for image_path in project.screens().into_iter().filter_map(|screen| screen.picture.as_ref()) {
            load_image(source, image_path).map_err(|error| attach_referrer(error, project_referrer("picture")))?;
        }
        for sound in project.audio_paths() {
            contents.add_file(sound, project_referrer("sound"))?;
        }
        contents.validate_doors()?;
        contents.add_referenced_files();
        Ok(contents)
    }

    /// Adds the documents of `walker`, with their images and music. Decodes the images of one document at a time, to
    /// validate it without holding those of the whole game in memory.
    fn add_documents(&mut self, mut walker: DependencyWalker<'_>) -> Result<(), Error> {
        if let Some(error) = mem::take(&mut walker.loaded.errors).into_iter().chain(walker.take_errors()).next() {
            return Err(error);
        }
        self.documents = walker.loaded.assets.documents.clone();
        for (path, document) in self.documents.clone() {
            let image_owners = [document.dependencies(), vec![path.clone()]].concat();
            walker.load_images(image_owners.iter().cloned());
            let first_error = walker.take_errors().into_iter().next();
            let assets = &mut walker.loaded.assets;
            if let Some(error) = first_error.or_else(|| find_first_error(&path, &document, assets)) {
                return Err(error);
            }
            let owners = image_owners.iter().filter_map(|owner| self.documents.get(owner));
            let used_images: BTreeSet<_> = owners.flat_map(Document::image_paths).cloned().collect();
            trim_image_cache(&mut assets.images, &used_images);
            self.files.extend(used_images);
            if let Document::Map(map) = &document
                && let Some(music) = &map.music
            {
                self.add_file(music, (path, Location::from_context(Context::from_field("music"))))?;
            }
        }

        self.warnings.extend(walker.loaded.warnings.into_iter().map(|warning| ExportWarning::NotImported { warning }));
        Ok(())
    }

    fn add_file(&mut self, path: &AssetPath, referrer: (AssetPath, Location)) -> Result<(), Error> {
        path.metadata()
            .map_err(|error| attach_referrer(Error::new(path, ErrorKind::Read { source: error }), referrer))?;
        self.files.insert(path.clone());
        Ok(())
    }

    fn validate_doors(&self) -> Result<(), Error> {
        let find_map = |path| if let Some(Document::Map(map)) = self.documents.get(path) { Some(map) } else { None };
        for (source_path, source_map) in self.documents.keys().filter_map(|path| Some((path, find_map(path)?))) {
            for (owner, action) in source_map.actions() {
                let Effect::Go { map: target_path, object, .. } = &action.effect else { continue };
                let target_path = target_path.as_ref().unwrap_or(source_path);
                find_map(target_path)
                    .and_then(|target_map| target_map.find_object(object))
                    .ok_or_else(|| create_missing_object_error(source_path, &owner, target_path, object))?;
            }
        }
        Ok(())
    }

    /// Adds the font, the screen images, and the files that custom properties refer to.
    fn add_referenced_files(&mut self) {
        let mut referenced_paths = BTreeSet::new();
        let mut record_path = |path: &mut AssetPath| _ = referenced_paths.insert(path.clone());
        self.project.visit_paths_mut(&mut record_path);
        for document in self.documents.values_mut() {
            document.visit_paths_mut(&mut record_path);
        }
        for path in referenced_paths.into_iter().filter(|path| !self.documents.contains_key(path)) {
            if path.is_file() {
                self.files.insert(path);
            } else if !self.files.contains(&path) {
                self.warnings.push(ExportWarning::PropertyFileMissing { path });
            }
        }
    }
}

/// Reduces `images` to `used_images` if it exceeds [`MAX_CACHED_PIXELS`].
fn trim_image_cache(images: &mut BTreeMap<AssetPath, Arc<Bitmap>>, used_images: &BTreeSet<AssetPath>) {
    if images.values().map(|image| image.pixels().len()).sum::<usize>() > MAX_CACHED_PIXELS {
        images.retain(|path, _| used_images.contains(path));
    }
}

fn attach_referrer(error: Error, (file, location): (AssetPath, Location)) -> Error {
    error.with_referrer(&file, location)
}

/// Lists the `.map.ron` files under `root`. Skips hidden and symlinked directories, Cargo's `target` and
/// `export_directory`.
fn find_map_files(root: &AssetPath, export_directory: Option<&AssetPath>) -> Result<BTreeSet<AssetPath>, Error> {
    let (mut maps, mut directories) = (BTreeSet::new(), vec![root.clone()]);
    while let Some(directory) = directories.pop() {
        let to_read_error = |error| Error::new(&directory, ErrorKind::Read { source: error });
        for entry in directory.read_dir().map_err(to_read_error)? {
            let entry = entry.map_err(to_read_error)?;
            let path = AssetPath::new(entry.path());
            match entry.file_type().map_err(to_read_error)?.is_dir() {
                _ if path.name().starts_with('.') || Some(&path) == export_directory => {}
                true if Disk::should_search(&path) => directories.push(path),
                false if path.has_extension("map.ron") => _ = maps.insert(path),
                _ => {}
            }
        }
    }
    Ok(maps)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// A `Disk` source that counts the reads of `field.png`.
    struct CountingDisk(AtomicUsize);

    impl Source for CountingDisk {
        fn read(&self, path: &AssetPath) -> std::io::Result<Vec<u8>> {
            self.0.fetch_add(usize::from(path.name() == "field.png"), Ordering::Relaxed);
            Disk.read(path)
        }
    }

    #[test]
    fn shared_sheet_is_read_once() {
        let directory = tempfile::tempdir().unwrap();
        let project = Disk::locate(directory.path().join("project.ron"));
        for name in ["field.png", "field.tileset.ron", "small.png", "small.character.ron"] {
            fs::copy(format!("tests/fixtures/depth-scenes/{name}"), project.resolve(name)).unwrap();
        }
        let write_map = |name: &str, extra_fields: &str| {
            let text = format!("Map(version: 1, size: (2, 2), tile: (16, 16), layers: [], {extra_fields})");
            fs::write(project.resolve(format!("{name}.map.ron")), text).unwrap();
        };
        fs::write(&project, r#"Project(version: 1, start: Some("start.map.ron"))"#).unwrap();
        write_map(
            "start",
            r#"characters: [(name: "hero", sheet: "small.character.ron", at: (0, 0), behavior: Player)]"#,
        );
        for name in ["a", "b", "z"] {
            write_map(name, r#"tilesets: {"a": "field.tileset.ron"}"#);
        }
        let source = CountingDisk(AtomicUsize::new(0));
        assert!(
            PackContents::collect_dependencies(&source, &project)
                .unwrap()
                .files
                .contains(&project.resolve("field.png"))
        );
        assert_eq!(source.0.into_inner(), 1);
    }
}
