//! Builds the UI when `make` has not, as under `cargo install`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, io};

use walkdir::WalkDir;

/// The folders that the UI is made from, under the repository's root.
const SOURCES: [&str; 2] = ["ui", "icons"];
const GENERATED: [&str; 2] = ["node_modules", "dist"];
const PAGE: &str = "ui/dist/index.html";
const NO_NODE: &str = "The window's UI is built with npm, which was not found. Install Node 22.12 or newer from \
                       https://nodejs.org and try again. The command line, `redress`, needs no Node.";

/// Ends the build if there is no UI and none can be made.
pub fn ensure() {
    if let Err(error) = find_or_build(Path::new("..")) {
        println!("cargo::error={error}");
        std::process::exit(1);
    }
}

fn find_or_build(root: &Path) -> io::Result<()> {
    let watch = |path: &Path| println!("cargo::rerun-if-changed={}", root.join(path).display());
    let built = modified(&root.join(PAGE));
    // Someone who edits the UI rebuilds it when they choose, but a release never holds an outdated one.
    if built.is_some() && env::var("PROFILE").is_ok_and(|profile| profile != "release") {
        watch(Path::new(PAGE));
        return Ok(());
    }
    let mut sources = Vec::new();
    for folder in SOURCES {
        let walk = WalkDir::new(root.join(folder)).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !GENERATED.iter().any(|name| entry.file_name() == *name)) {
            let entry = entry?;
            if entry.file_type().is_file() {
                sources.push(entry.path().strip_prefix(root).map_err(io::Error::other)?.to_owned());
            }
        }
    }
    sources.iter().for_each(|source| watch(source));
    if built.is_some() {
        watch(Path::new(PAGE));
    }
    if sources.iter().all(|source| modified(&root.join(source)) <= built) {
        return Ok(());
    }

    // A copy is built, so that Cargo's checkout stays as git left it.
    let copy =
        PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("Cargo set no OUT_DIR."))?)
            .join("page");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for source in &sources {
        fs::create_dir_all(copy.join(source.parent().unwrap_or(source)))?;
        fs::copy(root.join(source), copy.join(source))?;
    }
    let ui = copy.join("ui");
    npm(&ui, &["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
    npm(&ui, &["run", "build"])?;
    fs::remove_dir_all(ui.join("node_modules"))?;

    // Tauri would take `C:\…` for a URL, but not the canonical `\\?\C:\…`.
    let dist =
        ui.join("dist").canonicalize()?.display().to_string().replace('\\', r"\\").replace('"', "\\\"");
    println!(r#"cargo::rustc-env=TAURI_CONFIG={{"build":{{"frontendDist":"{dist}"}}}}"#);
    Ok(())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn npm(folder: &Path, args: &[&str]) -> io::Result<()> {
    // Cargo reads a build script's standard output as instructions.
    let run = |program| Command::new(program).args(args).current_dir(folder).stdout(io::stderr()).status();
    // The second name is npm's on Windows.
    match ["npm", "npm.cmd"].into_iter().find_map(|program| run(program).ok()) {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(io::Error::other(format!(
            "`npm {}` failed ({status}) while building the UI. It needs Node 22.12 or newer and the npm registry.",
            args.join(" ")
        ))),
        None => Err(io::Error::other(NO_NODE)),
    }
}
