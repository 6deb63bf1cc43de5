//! Arguments, map loading and warning output shared by the subcommands.

use std::path::PathBuf;

use super::error::CommandError;
use crate::error::ExportError;
use crate::export::{ExportWarning, OverwritePolicy};
use crate::format::{Disk, Error, Loaded, Source};
use crate::model::{AssetPath, Assets};

/// The result of a subcommand. An error is printed, and the exit status is 1.
pub type CommandResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The overwrite flag of every subcommand that writes files.
#[derive(clap::Args)]
pub struct OverwriteArgs {
    /// Overwrite an existing file that this command did not create; project files are never overwritten
    #[arg(long)]
    force: bool,
}

impl OverwriteArgs {
    pub fn to_overwrite_policy(&self) -> OverwritePolicy {
        if self.force { OverwritePolicy::Replace } else { OverwritePolicy::Refuse }
    }
}

/// The arguments that select one map.
#[derive(clap::Args)]
pub struct MapArgs {
    /// A map in any supported format
    map: PathBuf,
    /// The map to load from an LDtk project or a Tiled world [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

impl MapArgs {
    /// Loads the selected map and its dependencies with `loader`. Any load error is fatal.
    pub fn load_map(
        &self,
        loader: fn(&dyn Source, &AssetPath) -> Result<Loaded, Error>,
    ) -> CommandResult<(AssetPath, Assets)> {
        let path = Disk::locate(&self.map);
        let loaded = report_import_warnings(loader(&Disk, &path)?);
        let maps = loaded.maps.clone();
        let assets = loaded.whole()?;
        let map = select_map(&path, &maps, self.level.as_deref())?;
        if self.level.is_none() && maps.len() > 1 {
            eprintln!(
                "{} contains {} maps; using {}; select another with --level",
                path.name(),
                maps.len(),
                map.stem()
            );
        }
        Ok((map, assets))
    }
}

/// Returns the map named `name` among the `maps` of the file at `path`, or the first map if `name` is `None`.
pub fn select_map(path: &AssetPath, maps: &[AssetPath], name: Option<&str>) -> CommandResult<AssetPath> {
    let found = maps.iter().find(|map| name.is_none_or(|name| map.stem() == name || map.name() == name));
    found.cloned().ok_or_else(|| match name.filter(|_| !maps.is_empty()) {
        Some(name) => {
            let available = maps.iter().map(AssetPath::stem).collect();
            CommandError::UnknownMap { path: path.clone(), name: name.to_owned(), available }.into()
        }
        None => Error::new(path, ExportError::NotAMap).into(),
    })
}

/// Prints the import warnings of `loaded` to standard error and returns it.
pub fn report_import_warnings(loaded: Loaded) -> Loaded {
    for warning in &loaded.warnings {
        eprintln!("not carried over: {warning}");
    }
    loaded
}

/// Prints `warnings` to standard error.
pub fn report_export_warnings(warnings: &[ExportWarning]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
}
