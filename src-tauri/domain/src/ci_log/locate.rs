//! Finds the repository's file that a path in a log stands for.

use super::place::{in_workspace, is_library};

/// The one of `paths` that `logged` names, or none if no path fits or several fit equally well.
///
/// `logged` may be absolute, from Windows or a container, relative to a sub-project, a bare name, or a JVM class's
/// package and file.
pub fn locate<'a>(logged: &str, paths: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let forward = logged.trim_start_matches("file://").replace('\\', "/");
    let relative = in_workspace(&forward);
    let is_absolute = relative.starts_with('/') || relative.contains(":/");
    let parts = parts(relative);
    let has_extension = |list: &[&str]| list.iter().any(|extension| relative.ends_with(extension));
    // Go's tests and the JVM print bare names, so with them a file at the root is no likelier than another.
    let is_bare = forward == *parts.last()? && has_extension(&[".go", ".java", ".kt", ".scala"]);
    let is_library = is_library(&forward);

    let fit = |path: &str| {
        let shared =
            path.rsplit('/').zip(parts.iter().rev()).take_while(|(ours, theirs)| ours == *theirs).count();
        let (is_all_logged, is_all_ours) = (shared == parts.len(), shared == path.split('/').count());
        let is_exact = is_all_logged && is_all_ours && !is_bare;
        let fits = match is_library {
            true => is_exact,
            // Kotlin's and Scala's folders need not follow their packages.
            false if has_extension(&[".kt", ".scala"]) => shared >= 1,
            false => {
                is_all_logged || is_all_ours && (is_absolute || shared >= 2) || is_absolute && shared >= 2
            }
        };
        fits.then_some((shared, is_exact || is_all_ours && is_absolute))
    };
    let fitting: Vec<_> = paths.into_iter().filter_map(|path| Some((fit(path)?, path))).collect();
    let best = fitting.iter().map(|(fit, _)| *fit).max()?;
    let mut winners = fitting.into_iter().filter(|(fit, _)| *fit == best).map(|(_, path)| path);
    winners.next().filter(|first| winners.all(|other| other == *first))
}

fn parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().saturating_sub(1)),
            _ => parts.push(part),
        }
    }
    parts
}
