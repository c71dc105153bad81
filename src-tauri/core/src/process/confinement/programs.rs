//! What has to be visible for a program to run: its package, its interpreter, and whatever installed those.

use std::env::split_paths;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::platform::{self, sandbox::HOMEBREW};
use crate::process::Environment;

const CERTIFICATES: [&str; 5] =
    ["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"];
/// Nearly every agent starts these, often from a script that names them nowhere that Redress reads.
const USUAL_PROGRAMS: [&str; 3] = ["node", "git", "rg"];
const MANIFESTS: [&str; 2] = ["package.json", "pyproject.toml"];
const SCRIPT_KINDS: [&str; 6] = ["js", "mjs", "cjs", "ts", "py", "rb"];

/// The paths that `programs` need in order to run with `args`, beside the folders on `PATH` and the certificates.
pub fn program_paths(environment: &Environment, programs: &[PathBuf], args: &[String]) -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = split_paths(environment.get("PATH").unwrap_or_default()).collect();
    let mut paths = managers(environment, &folders);
    paths.extend(folders);
    paths.extend(CERTIFICATES.iter().filter_map(|name| environment.get(name)).flat_map(split_paths));

    let values =
        args.iter().map(|arg| arg.split_once('=').filter(|_| arg.starts_with('-')).map_or(&**arg, |it| it.1));
    let named = values.map(PathBuf::from).filter(|path| path.is_absolute());
    let (files, others): (Vec<_>, Vec<_>) = named.partition(|path| path.is_file());
    paths.extend(others);
    let usual = USUAL_PROGRAMS.iter().filter_map(|name| environment.which(name));
    let home = environment.home().and_then(|home| platform::real_path(home).ok()).unwrap_or_default();
    for program in programs.iter().cloned().chain(files).chain(usual) {
        for file in interpreter(environment, &program).into_iter().chain([program]) {
            paths.extend(installed_with(&file, &home));
            paths.push(file);
        }
    }
    paths.retain(|path| path.is_absolute());
    paths
}

/// The entries of a folder whose names end in one of these ways.
pub fn entries(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| endings.iter().any(|ending| name(path).ends_with(ending));
    disk::entries(folder).filter(is_wanted).collect()
}

/// What a version or package manager has on `PATH` only starts programs that it keeps elsewhere.
fn managers(environment: &Environment, on_path: &[PathBuf]) -> Vec<PathBuf> {
    let home = environment.home().map(Path::to_owned).unwrap_or_default();
    let (data, mise) = (environment.data_folder(), environment.config_folder().join("mise"));
    let mut paths = Vec::new();
    let mut add =
        |variable: &str, usual: PathBuf, parts: &[&str], program: Option<&str>, settings: &[PathBuf]| {
            let root = environment.folder(variable, usual);
            if on_path.iter().any(|folder| folder.starts_with(&root)) {
                paths.extend(parts.iter().map(|part| root.join(part)));
                paths.extend(program.and_then(|name| environment.which(name)));
                paths.extend_from_slice(settings);
            }
        };
    let versions = home.join(".tool-versions");
    add("VOLTA_HOME", home.join(".volta"), &[""], None, &[]);
    add("PNPM_HOME", data.join("pnpm"), &[""], None, &[]);
    add("PYENV_ROOT", home.join(".pyenv"), &[""], None, &[]);
    add("ASDF_DATA_DIR", home.join(".asdf"), &[""], Some("asdf"), &[versions.clone(), home.join(".asdfrc")]);
    add(
        "MISE_DATA_DIR",
        data.join("mise"),
        &[""],
        Some("mise"),
        &[versions, mise.join("config.toml"), mise.join("conf.d")],
    );
    // Its `var` holds the databases of the services that it runs.
    let brewed = ["bin", "Caskroom", "Cellar", "etc", "lib", "opt", "share"];
    add("HOMEBREW_PREFIX", HOMEBREW.into(), &brewed, None, &[]);
    paths
}

/// The program that a script's first line names.
fn interpreter(environment: &Environment, script: &Path) -> Option<PathBuf> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(256)).read_line(&mut line).ok()?;
    let is_program =
        |word: &&str| name(Path::new(word)) != "env" && !word.starts_with('-') && !word.contains('=');
    environment.which(line.strip_prefix("#!")?.split_whitespace().find(is_program)?)
}

/// The rest of the package that a file belongs to. The home folder is never taken for one.
fn installed_with(file: &Path, home: &Path) -> Vec<PathBuf> {
    let Ok(real) = platform::real_path(file) else { return Vec::new() };
    let is_package = |folder: &&Path| !home.starts_with(folder);
    // A package's dependencies lie beside it, and for pnpm further up.
    if let Some(modules) = real.ancestors().filter(|it| ["node_modules", ".pnpm"].contains(&name(it))).last()
    {
        return vec![modules.to_owned()];
    }
    // A Python environment's interpreter is a link out of it, so its prefix is looked for on both sides.
    let bins = [file, &real].into_iter().filter_map(Path::parent).filter(|folder| name(folder) == "bin");
    let is_project = |folder: &Path| MANIFESTS.iter().any(|it| folder.join(it).is_file());
    let prefixes = bins.filter_map(Path::parent).filter(is_package).filter(|folder| !is_project(folder));
    let mut paths: Vec<PathBuf> = prefixes
        .flat_map(|prefix| ["lib", "lib64", "libexec", "pyvenv.cfg"].map(|it| prefix.join(it)))
        .collect();
    if is_script(&real) {
        let folders = || real.ancestors().skip(1).filter(is_package);
        // The rest of a project may hold secrets, at any depth and under any name.
        if let Some(project) = folders().take(3).find(|folder| is_project(folder)) {
            paths.extend(MANIFESTS.iter().chain(&["node_modules"]).map(|it| project.join(it)));
        }
        let beside = folders().take(1).flat_map(disk::entries);
        paths.extend(beside.filter(|it| is_script(it) && it.is_file() && !name(it).starts_with('.')));
    }
    paths
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|kind| SCRIPT_KINDS.iter().any(|it| kind == *it))
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}
