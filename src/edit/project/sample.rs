//! The sample project, embedded in the executable so that it is available in every installation.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::format::{Error, MemorySource, Transaction, load};
use crate::model::{AssetPath, Assets};

static EMBEDDED_DIRECTORIES: [(&str, Dir<'_>); 3] = [
    ("assets/art", include_dir!("$CARGO_MANIFEST_DIR/assets/art")),
    ("assets/sound", include_dir!("$CARGO_MANIFEST_DIR/assets/sound")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
];

/// Loads the sample's hero, the fallback for a project that has no character sheet.
pub fn load_sample_hero() -> (AssetPath, Assets) {
    let files = EMBEDDED_DIRECTORIES
        .iter()
        .flat_map(|(name, directory)| directory.files().map(move |file| (Path::new(name).join(file.path()), file)));
    let hero_files = files.map(|(path, file)| (AssetPath::new(path), file)).filter(|(path, _)| path.stem() == "hero");
    let (source, path) = (
        MemorySource(hero_files.map(|(path, file)| (path, file.contents().to_vec())).collect()),
        AssetPath::new("maps/hero.character.ron"),
    );
    let assets = load(&source, &path).map_or_default(|loaded| loaded.assets);
    (path, assets)
}

/// Copies the sample into `install_directory` without overwriting existing files, and returns the project directory.
pub fn install_sample(install_directory: &Path) -> Result<AssetPath, Error> {
    let mut transaction = Transaction::new();
    for (name, directory) in &EMBEDDED_DIRECTORIES {
        for file in directory.files() {
            let path = AssetPath::new(install_directory.join(name).join(file.path()));
            if !path.exists() {
                transaction.write(&path, file.contents())?;
            }
        }
    }
    transaction.commit().map(|()| AssetPath::new(install_directory.join("maps")))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::edit::Editor;
    use crate::edit::test_support::{WaitForEditor, create_test_settings};

    #[test]
    fn first_start_installs_and_opens_sample() {
        let directory = tempfile::tempdir().unwrap();
        let mut editor = Editor::new(create_test_settings(directory.path()), Arc::new(|| {}));
        editor.open_initial_paths(&[]);
        editor.wait_for_jobs();
        assert_eq!(editor.notifications.problems, []);
        assert!(editor.active_map().is_some());
        assert!(directory.path().join("maps/project.ron").is_file());
    }
}
