//! The ways in which a patch file can be meant, since saving and mailing change its line endings and prefixes.

use regex::regex;

use crate::model::{Problem, Result, is_safe_path, without_bom};

const NO_FILE: &str = "/dev/null";

/// One way to give the patch to `git apply`.
#[derive(Debug, PartialEq)]
pub struct PatchReading {
    pub text: String,
    /// How many folders to take off the front of each path.
    pub strip: u8,
    /// Git places a hunk that has no lines around it only when it is told to.
    pub has_context: bool,
}

/// The likeliest reading comes first.
pub fn patch_readings(text: &str) -> Result<Vec<PatchReading>> {
    let text = unfenced(without_bom(text));
    let lines: Vec<&str> = text.lines().collect();
    let starts_file = |at: usize| {
        lines[at].starts_with("--- ") && lines.get(at + 1).is_some_and(|next| next.starts_with("+++ "))
    };
    let names: Vec<(&str, &str)> = (0..lines.len())
        .filter(|&at| starts_file(at))
        .map(|at| (name(lines[at]), name(lines[at + 1])))
        .collect();
    let git_header = lines.iter().find_map(|line| line.strip_prefix("diff --git "));
    if names.is_empty() && git_header.is_none() {
        let cause = "The patch names no file, so it is not a unified diff.";
        return Err(Problem::usage(
            cause,
            "In a terminal, make it with `git diff --no-color`, `git format-patch` or `diff -u`.",
        ));
    }
    let mut targets = names.iter().map(|&(old, new)| if new == NO_FILE { old } else { new });
    if let Some(path) = targets.find(|path| !is_safe_path(path.trim_start_matches("./"))) {
        let path = path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path);
        if path.split('/').any(|name| name.eq_ignore_ascii_case(".git")) {
            let cause = format!("The patch changes {path:?}, which is in git's own folder.");
            return Err(Problem::usage(cause, "No commit can hold such a file, so leave it out."));
        }
        let cause = format!("The patch changes {path:?}, which is not a path inside the repository.");
        return Err(Problem::usage(cause, "Make it again with paths from the repository's root."));
    }

    if let Some(at) = (0..lines.len()).find(|&at| overruns(&lines[at..])) {
        let cause = format!("The hunk at line {} of the patch has more lines than its header says.", at + 1);
        return Err(Problem::usage(
            cause,
            "Correct the counts. In a terminal, make the patch with `git diff`.",
        ));
    }

    let has_prefix = match names.iter().find(|(old, new)| ![*old, *new].contains(&NO_FILE)) {
        Some((old, new)) => {
            let folders = old.split_once('/').zip(new.split_once('/'));
            folders.is_some_and(|((old, _), (new, _))| old != new || old == ".")
        }
        None => {
            let plain = names.first().map(|(old, new)| old.starts_with("a/") || new.starts_with("b/"));
            let differs = |(old, new): (&str, &str)| old.split('/').next() != new.split('/').next();
            git_header.and_then(|names| names.split_once(' ')).map(differs).or(plain).unwrap_or(true)
        }
    };
    // A new file would fit under either reading, so only the likelier is tried for it.
    let adds_file = names.iter().any(|(old, _)| *old == NO_FILE);
    let strips = [has_prefix].into_iter().chain((!adds_file).then_some(!has_prefix)).map(u8::from);

    let first_hunk = lines.iter().position(|line| line.starts_with("@@ ")).unwrap_or(lines.len());
    let has_context = lines[first_hunk..].iter().any(|line| line.starts_with(' '));
    let is_content = |at: usize| {
        at > first_hunk && lines[at].starts_with([' ', '+', '-']) && !starts_file(at) && !starts_file(at - 1)
    };
    let ended = |ending: &str| -> String {
        let line = |(at, line)| format!("{line}{}", if is_content(at) { ending } else { "\n" });
        lines.iter().enumerate().map(line).collect()
    };
    // Git keeps a file's own endings in a patch, and ends its headers with LF.
    let is_converted =
        text.split_inclusive('\n').any(|line| line.starts_with("+++ ") && line.ends_with("\r\n"));
    let as_it_is = (!is_converted && text.ends_with('\n')).then(|| text.to_owned());
    let mut texts: Vec<String> = as_it_is.into_iter().chain([ended("\n"), ended("\r\n")]).collect();
    texts.dedup();
    let readings =
        |strip| texts.iter().map(move |text| PatchReading { text: text.clone(), strip, has_context });
    Ok(strips.flat_map(readings).collect())
}

/// The inside of a Markdown code block, or else all of the text.
fn unfenced(text: &str) -> &str {
    let inside = || {
        let (opening, rest) = text.trim_start().split_once('\n')?;
        let sign =
            opening.chars().next().filter(|_| opening.starts_with("```") || opening.starts_with("~~~"))?;
        Some(rest.trim_end().trim_end_matches(sign)).filter(|inside| inside.ends_with('\n'))
    };
    inside().unwrap_or(text)
}

/// Whether a hunk begins here whose changes go on past its counts. Git would drop those without a word.
fn overruns(lines: &[&str]) -> bool {
    let Some(header) = regex!(r"^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@").captures(lines[0]) else {
        return false;
    };
    let count = |side| header.get(side).map_or(Ok(1), |it| it.as_str().parse::<i64>()).unwrap_or(i64::MAX);
    let (mut old, mut new) = (count(1), count(2));
    for (at, line) in lines.iter().enumerate().skip(1) {
        let is_over = old <= 0 && new <= 0;
        let starts_file =
            line.starts_with("--- ") && lines.get(at + 1).is_some_and(|it| it.starts_with("+++ "));
        match line.chars().next() {
            // A mail's signature begins with two dashes.
            _ if is_over && (line.is_empty() || starts_file || line.trim_end() == "--") => return false,
            Some('+' | '-') if is_over => return true,
            Some('+') => new -= 1,
            Some('-') => old -= 1,
            Some(' ') | None => (old, new) = (old - 1, new - 1),
            Some('\\') => {}
            Some(_) => return false,
        }
    }
    false
}

/// The path in a `---` or `+++` line, without the time that `diff` puts after it.
fn name(line: &str) -> &str {
    line[4..].split('\t').next().unwrap_or_default().trim().trim_matches('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUNK: &str = "@@ -1 +1 @@\n-a\n+b\n";

    #[test]
    fn a_prefix_is_told_from_a_folder() {
        for (old, new, strips) in [
            ("a/src/x", "b/src/x", &[1, 0][..]),
            ("src/x.orig\t2030-01-01", "src/x\t2030-01-02", &[0, 1]),
            ("./x.orig", "./x", &[1, 0]),
            ("/dev/null", "src/x", &[0]),
            ("/dev/null", "b/src/x", &[1]),
        ] {
            let readings = patch_readings(&format!("--- {old}\n+++ {new}\n{HUNK}")).unwrap();
            let mut found: Vec<u8> = readings.iter().map(|reading| reading.strip).collect();
            found.dedup();
            assert_eq!(found, strips, "{new}");
        }
    }

    #[test]
    fn a_patch_saved_with_crlf_is_tried_with_either_ending() {
        let clean = format!("--- a/x\n+++ b/x\n{HUNK}");
        let readings = patch_readings(clean.replace('\n', "\r\n").trim_end()).unwrap();
        assert_eq!(
            [&readings[0].text, &readings[1].text],
            [&clean, &clean.replace("-a\n+b\n", "-a\r\n+b\r\n")]
        );
    }

    #[test]
    fn a_byte_order_mark_and_a_fence_are_no_part_of_a_patch() {
        let clean = format!("--- a/x\n+++ b/x\n{HUNK}");
        for text in
            [format!("\u{feff}{clean}"), format!("```diff\n{clean}```"), format!("\n~~~\n{clean}~~~\n")]
        {
            assert_eq!(patch_readings(&text), patch_readings(&clean), "{text}");
        }
    }

    #[test]
    fn changes_past_a_hunks_counts_are_refused() {
        for (rest, is_refused) in [
            ("+c\n", true),
            (" c\n-d\n", true),
            ("@@ -5 +5 @@\n-c\n+d\n", false),
            ("--- a/y\n+++ b/y\n@@ -1 +1 @@\n-c\n+d\n", false),
            ("\\ No newline at end of file\n-- \n2.50.0\n", false),
        ] {
            assert_eq!(
                patch_readings(&format!("--- a/x\n+++ b/x\n{HUNK}{rest}")).is_err(),
                is_refused,
                "{rest}"
            );
        }
    }

    #[test]
    fn what_is_no_patch_or_leaves_the_repository_is_refused() {
        assert!(patch_readings("1c1\n< a\n---\n> b\n").unwrap_err().cause.contains("not a unified diff"));
        for path in ["b/../x", "/etc/x"] {
            let problem = patch_readings(&format!("--- /dev/null\n+++ {path}\n{HUNK}")).unwrap_err();
            assert!(problem.cause.contains("not a path inside"), "{path}");
        }
        let problem = patch_readings(&format!("--- /dev/null\n+++ b/.git/config\n{HUNK}")).unwrap_err();
        assert!(problem.cause.contains("\".git/config\", which is in git's own folder"));
    }
}
