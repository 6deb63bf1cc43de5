//! The references from a document to other files.

use std::collections::BTreeSet;

use crate::error::{Context, Error, Location};
use crate::format::file_kind::FileKind;
use crate::model::{AssetPath, Document, Effect, Map};

/// A file to load, and the part of a document that refers to it.
#[derive(Clone, Debug)]
pub struct Reference {
    pub path: AssetPath,
    /// The type to read the file as. A tileset reference expects a tileset, whatever the file name is.
    pub kind: Option<FileKind>,
    /// `None` for a root of the walk.
    pub referrer: Option<(AssetPath, Context)>,
}

impl Reference {
    /// Creates a reference with no referrer, whose type follows from the name of `path`.
    pub fn from_root(path: AssetPath) -> Self {
        Self { kind: FileKind::from_path(&path), path, referrer: None }
    }

    fn new(path: &AssetPath, kind: Option<FileKind>, referrer: &AssetPath, context: Context) -> Self {
        Self { path: path.clone(), kind, referrer: Some((referrer.clone(), context)) }
    }

    /// Returns `error`, from loading this reference, as an error in the referrer. See [`Error::with_referrer`].
    pub fn attach_referrer(self, error: Error) -> Error {
        match self.referrer {
            Some((referrer, context)) => error.with_referrer(&referrer, Location::from_context(context)),
            None => error,
        }
    }
}

/// Returns the references from `document`, at `path`, to tilesets and character sheets. A path may repeat.
pub fn list_sheet_references(path: &AssetPath, document: &Document) -> Vec<Reference> {
    let refer_to_tileset = |tileset, context| Reference::new(tileset, Some(FileKind::Tileset), path, context);
    let mut references = Vec::new();
    let unnamed_field = match document {
        Document::Map(map) => {
            for (name, tileset) in &map.tilesets {
                references.push(refer_to_tileset(tileset, Context::Tileset { name: name.into() }));
            }
            for character in map.characters.iter() {
                let context = Context::Character { name: (&character.name).into() };
                references.push(Reference::new(&character.sheet, Some(FileKind::Character), path, context));
            }
            "objects"
        }
        _ => "stamps",
    };
    // The other dependencies are the tilesets of tile objects and stamps.
    let named_paths: BTreeSet<_> = references.iter().map(|reference| reference.path.clone()).collect();
    let dependencies = document.dependencies();
    for tileset in dependencies.iter().filter(|dependency| !named_paths.contains(*dependency)) {
        references.push(refer_to_tileset(tileset, Context::from_field(unnamed_field)));
    }
    references
}

/// Returns the references from the doors of `map`, at `path`, to other maps.
pub fn list_door_references(path: &AssetPath, map: &Map) -> Vec<Reference> {
    let mut references = Vec::new();
    for (owner, action) in map.actions() {
        if let Effect::Go { map: Some(destination), .. } = &action.effect {
            references.push(Reference::new(destination, FileKind::from_path(destination), path, owner.into()));
        }
    }
    references
}

/// Returns the references from `document`, at `path`, to images.
pub fn list_image_references(path: &AssetPath, document: &Document) -> Vec<Reference> {
    let refer_to_image = |image, context| Reference::new(image, Some(FileKind::Image), path, context);
    match document {
        Document::Map(map) => map
            .layer_images()
            .map(|(layer, image)| refer_to_image(image, Context::Layer { name: (&layer.name).into() }))
            .collect(),
        _ => document
            .image_paths()
            .into_iter()
            .map(|image| refer_to_image(image, Context::from_field("image")))
            .collect(),
    }
}
