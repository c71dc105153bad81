//! Finds the file and line that a line of a log names.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::ascii_pattern;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: String,
    pub line: Option<u32>,
    /// Whether the file is a dependency's, the language's or the system's.
    pub is_library: bool,
}

/// The first place in the text that has a line number, the project's own before a library's.
pub fn with_line(text: &str) -> Option<Place> {
    if let Some(place) = jvm_frame(text) {
        return Some(place);
    }
    let places = paths(text).filter_map(|(path, rest)| Some(place(path, Some(line_number(rest)?))));
    places.take(4).min_by_key(|place| place.is_library)
}

/// The first of the project's source files that the text names.
pub fn file(text: &str) -> Option<Place> {
    const SOURCES: &str = "rs py pyi js jsx mjs cjs ts tsx mts vue svelte go java kt kts scala groovy gradle c h cc \
        cpp hpp cs fs rb php ex exs swift hs pl pm t dart tf sh css scss html md rst json yml yaml toml xml lua R";
    let is_source = |path: &str| SOURCES.split(' ').any(|known| Some(known) == path.rsplit('.').next());
    let places = paths(text).filter(|(path, _)| is_source(path)).map(|(path, _)| place(path, None));
    places.take(4).find(|place| !place.is_library && place.path != "Node.js")
}

fn place(path: &str, line: Option<u32>) -> Place {
    let path = path.replace('\\', "/");
    Place { is_library: is_library(&path), path: in_workspace(&path).to_owned(), line }
}

/// Each word that could be a file's path, with the text after it.
fn paths(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_edge = |letter: char| !(letter.is_alphanumeric() || "/\\._-+@~$".contains(letter));
    let mut end = 0;
    text.split_inclusive(is_edge).filter_map(move |piece| {
        let (start, word) = (end, piece.trim_end_matches(is_edge).trim_end_matches('.'));
        end += piece.len();
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        // What follows a scheme is an address, unless the scheme is `file`.
        let word = match word.strip_prefix("//") {
            Some(path) => before.ends_with("file:").then_some(path)?,
            None => word,
        };
        let name = word.rsplit(['/', '\\']).next()?;
        let is_file = match name.rsplit_once('.') {
            Some((_, extension)) => {
                extension.starts_with(|letter: char| letter.is_ascii_alphabetic())
                    && extension.len() <= 10
                    && !["com", "org", "net", "io", "dev", "local", "internal", "o", "so"]
                        .contains(&extension)
            }
            None => ["Dockerfile", "Makefile", "Gemfile", "Rakefile", "BUILD"].contains(&name),
        };
        is_file.then_some((word, after))
    })
}

/// The number that follows a path, in any of the ways that tools write it.
fn line_number(after_path: &str) -> Option<u32> {
    const JOINTS: [&str; 12] = [
        ":",
        "(",
        ":[",
        "[",
        ":(",
        ": (",
        "\", line ",
        ":line ",
        ": line ",
        " line ",
        " on line ",
        " at line ",
    ];
    let number = |rest: &str| rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    // Dart has only a space before the line and the column.
    let spaced =
        after_path.strip_prefix(' ').filter(|it| it.trim_start_matches(char::is_numeric).starts_with(':'));
    JOINTS.iter().filter_map(|joint| after_path.strip_prefix(joint)).chain(spaced).find_map(number)
}

/// The JVM names a class and a file without its folder, which the class's package gives.
fn jvm_frame(text: &str) -> Option<Place> {
    const LIBRARIES: &str = "java. javax. jdk. sun. com.sun. junit. org.junit. org.testng. org.opentest4j. \
        org.hamcrest. org.assertj. org.mockito. org.gradle. worker.org. org.apache.maven. org.codehaus. \
        org.springframework. org.hibernate. org.eclipse.aether. com.google.common. com.fasterxml. kotlin. kotlinx. \
        scala. sbt. org.scalatest. groovy. org.spockframework. clojure. android. androidx. io.netty. reactor.";
    let (method, source) = text.strip_prefix("at ")?.split_once('(')?;
    let method = method.trim_end().rsplit('/').next().filter(|it| it.contains('.') && !it.contains(' '))?;
    let source = source.split(')').next()?;
    let (name, line) = source.split_once(':').unwrap_or((source, ""));
    let is_jvm = [".java", ".kt", ".scala", ".groovy", ".clj", "Native Method", "Unknown Source"];
    is_jvm.iter().any(|end| name.ends_with(end)).then(|| {
        let package = method.rsplitn(3, '.').nth(2).map(|it| it.replace('.', "/") + "/").unwrap_or_default();
        let is_library = line.is_empty() || LIBRARIES.split(' ').any(|start| method.starts_with(start));
        Place { path: package + name, line: line.parse().ok(), is_library }
    })
}

/// `path` has forward slashes.
pub fn is_library(path: &str) -> bool {
    const FOLDERS: &str = "node_modules/ site-packages/ dist-packages/ /.cargo/ /.rustup/ /rustc/ /pkg/mod/ /gems/ \
        /vendor/ /hostedtoolcache/ /lib/python /lib/ruby/ /.rvm/ /.rbenv/ /.nvm/ /.gimme/ /.pyenv/ /.m2/ /.gradle/ \
        /.nuget/ /.pub-cache/ /usr/lib /usr/include/ /usr/local/ /usr/share/ /usr/bin/ /Xcode /_temp/ /_actions/ \
        /.venv/ /virtualenv/ /src/runtime/panic.go /src/testing/testing.go /library/std/ /library/core/ /sysdeps/ \
        /libsanitizer/ /csu/";
    let rooted = format!("/{path}");
    FOLDERS.split(' ').any(|folder| rooted.contains(folder))
        || path.starts_with("internal/") && path.ends_with(".js")
}

/// The path from the checkout's root, where its start is one that a CI system uses.
pub fn in_workspace(path: &str) -> &str {
    static WORKSPACE: LazyLock<Regex> = LazyLock::new(|| {
        let folders = [
            r"(?:home|Users)/runner/work|(?:[^/]+/)*_work|__w|a|(?:home|Users)/travis/build|builds",
            r"(?:home|Users)/travis/gopath/src/[^/]+",
        ];
        let roots = "github/workspace|home/circleci/[^/]+|home/vsts/work/[^/]+/s";
        ascii_pattern(&format!(r"^(?:/?[A-Za-z]:)?/(?:(?:{})/[^/]+/[^/]+|{roots})/", folders.join("|")))
    });
    let mut path = if path.starts_with('/') || path.contains(':') {
        &path[WORKSPACE.find(path.as_bytes()).map_or(0, |found| found.end())..]
    } else {
        path
    };
    while let Some(rest) = path.strip_prefix("./").or_else(|| path.strip_prefix("../")) {
        path = rest;
    }
    path
}
