//! Checks that `assets/notices.ron` is up to date. Regenerate it with `UPDATE_NOTICES=1 cargo test --test integration notices`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

#[path = "../../../src/export/pack/notices_schema.rs"]
mod notices_schema;

use notices_schema::{LibraryNotice, Notices, is_build_satisfied};

const NOTICES_PATH: &str = "assets/notices.ron";
const STALE_MESSAGE: &str = "the notices are stale; run `UPDATE_NOTICES=1 cargo test --test integration notices`";
const TARGET_PLATFORMS: [(&str, &str); 3] =
    [("linux", "unknown-linux-gnu"), ("windows", "pc-windows-msvc"), ("macos", "apple-darwin")];
/// Ordered from smallest to largest, so that a library is listed only under the minimal feature sets that link it.
const FEATURE_SETS: [&str; 7] = ["cli", "gpu", "editor", "audio", "gamepad", "audio+gamepad", "editor+audio+gamepad"];

fn run_cargo(arguments: &str) -> String {
    let output = Command::new(env!("CARGO")).args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the name and version of each library linked into the executable with `features` enabled.
fn list_linked_libraries(features: &str, options: &str) -> BTreeSet<(String, String)> {
    let tree = run_cargo(&format!(
        "tree --locked --prefix none -e normal,no-proc-macro --no-default-features --features cli,{} {options}",
        features.replace('+', ",")
    ));
    let parse_library =
        |line: &str| line.split_once(" v").map(|(name, rest)| (name.into(), rest.split(' ').next().unwrap().into()));
    tree.lines().filter(|line| !line.starts_with("mapchip ")).filter_map(parse_library).collect()
}

#[test]
fn notices_cover_current_build_and_match_lockfile() {
    if std::env::var_os("UPDATE_NOTICES").is_some() {
        let pretty_config = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(2).indentor("");
        std::fs::write(NOTICES_PATH, ron::ser::to_string_pretty(&collect_notices(), pretty_config).unwrap() + "\n")
            .unwrap();
    }
    let notices: Notices = ron::from_str(&std::fs::read_to_string(NOTICES_PATH).unwrap()).unwrap();
    let enabled_flags =
        [cfg!(feature = "gpu"), cfg!(feature = "editor"), cfg!(feature = "audio"), cfg!(feature = "gamepad")];
    let features: Vec<_> = FEATURE_SETS
        .into_iter()
        .zip([true].into_iter().chain(enabled_flags))
        .filter_map(|(name, is_enabled)| is_enabled.then_some(name))
        .collect();
    let current_build = [&features[..], &[std::env::consts::OS]].concat();
    let listed = notices.libraries.iter().filter(|library| library.is_linked(&current_build));
    let listed: BTreeSet<_> = listed.map(|library| (library.name.clone(), library.version.clone())).collect();
    let missing: Vec<_> =
        list_linked_libraries(&features.join("+"), "--offline").difference(&listed).cloned().collect();
    assert!(missing.is_empty(), "{STALE_MESSAGE}: {missing:?}");
    let lock = std::fs::read_to_string("Cargo.lock").unwrap().replace('\r', "");
    for LibraryNotice { name, version, .. } in &notices.libraries {
        assert!(lock.contains(&format!("name = {name:?}\nversion = {version:?}")), "{STALE_MESSAGE}: {name} is gone");
    }
}

fn collect_notices() -> Notices {
    let mut builds = BTreeMap::<_, Vec<String>>::new();
    for (os_name, triple) in TARGET_PLATFORMS {
        for features in FEATURE_SETS {
            let build = format!("{os_name}+{features}");
            let implied_features = ["cli"].into_iter().chain(features.contains("editor").then_some("gpu"));
            let parts: Vec<_> = build.split('+').chain(implied_features).collect();
            for library in
                list_linked_libraries(features, &format!("--target x86_64-{triple} --target aarch64-{triple}"))
            {
                let library_builds = builds.entry(library).or_default();
                if !library_builds.iter().any(|existing| is_build_satisfied(existing, &parts)) {
                    library_builds.push(build.clone());
                }
            }
        }
    }
    let metadata: serde_json::Value =
        serde_json::from_str(&run_cargo("metadata --locked --all-features --format-version 1")).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let get_package_directory =
        |package: &serde_json::Value| Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("");
    let find_package_directory =
        |name: &str| get_package_directory(packages.iter().find(|package| package["name"] == name).unwrap());
    let mit = std::fs::read_to_string(find_package_directory("serde").join("LICENSE-MIT")).unwrap();
    let isc = std::fs::read_to_string(find_package_directory("libloading").join("LICENSE")).unwrap();
    let standard_license_texts = [("MIT", mit.as_str()), ("ISC", &isc[isc.find("Permission").unwrap()..])];
    let create_library = |((name, version), builds): ((String, String), Vec<String>)| {
        let package =
            packages.iter().find(|package| package["name"] == *name && package["version"] == *version).unwrap();
        // This package declares no license in its metadata and ships none for the fonts that mapchip embeds.
        if name == "u8g2-fonts" {
            let text = format!("Used under Apache-2.0.\n{}", include_str!("../../../assets/efont-notice.txt"));
            let license = "(MIT OR Apache-2.0) AND BSD-3-Clause".into();
            return LibraryNotice { name, version, license, builds: builds.join(" "), text };
        }
        let license = package["license"].as_str().unwrap_or_else(|| panic!("{name} states no licence")).to_owned();
        let is_apache = !license.contains(" AND ") && license.split(['/', ' ']).any(|part| part == "Apache-2.0");
        let mut text = read_license_texts(&get_package_directory(package), is_apache);
        if is_apache {
            text.insert_str(0, "Used under Apache-2.0.\n");
        } else if text.is_empty() {
            let terms: String =
                standard_license_texts.iter().filter(|(id, _)| license.contains(id)).map(|(_, terms)| *terms).collect();
            text = format!(
                "By the authors of {name}, {}. Its package holds no licence file.\n{terms}",
                package["repository"]
            );
        }
        LibraryNotice { name, version, license, builds: builds.join(" "), text }
    };
    let apache_text = std::fs::read_to_string(find_package_directory("serde").join("LICENSE-APACHE")).unwrap();
    Notices { apache: apache_text, libraries: builds.into_iter().map(create_library).collect() }
}

/// Returns the concatenated license files of the package in `directory` and of its fonts. If `only_notices` is set, the
/// package's own files are limited to the `NOTICE` files that Apache-2.0 requires.
fn read_license_texts(directory: &Path, only_notices: bool) -> String {
    let list_files = |directory: PathBuf| directory.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let should_include = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().to_uppercase();
        let is_license = ["LICEN", "COPYING", "COPYRIGHT"].iter().any(|prefix| name.starts_with(prefix));
        name.starts_with("NOTICE") || !only_notices && is_license && !name.contains("APACHE")
    };
    let font_licenses =
        list_files(directory.join("fonts")).filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    let license_paths: BTreeSet<_> = list_files(directory.into())
        .filter(should_include)
        .chain(font_licenses)
        .filter(|path| path.is_file())
        .collect();
    license_paths
        .iter()
        .map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).replace('\r', "") + "\n")
        .collect()
}
