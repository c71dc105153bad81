//! Gathers the lines of one failure, in the order of how much they tell.

use std::ops::Range;

use super::forms::Kind;
use super::place::{self, Place};
use super::routine::complaint;
use super::signs::Output;
use crate::model::one_line;

/// More of the project's own frames than this add little.
const FRAMES: usize = 4;
/// How far before its verdict a test may have started.
const LOOK_BACK: usize = 2000;

pub struct Block {
    pub kind: Kind,
    pub head: usize,
    /// The rows that belong to it, and so start no other failure.
    pub span: Range<usize>,
    /// The rows worth showing, the most telling first.
    pub rows: Vec<usize>,
    /// How many of `rows` make the shortest account of it.
    pub gist: usize,
    pub place: Option<Place>,
    /// Not masked.
    pub title: String,
}

pub fn gather(output: &Output, head: usize) -> Block {
    let kind = output.kind(head);
    let is_test = matches!(kind, Kind::Test | Kind::Named);
    // A test's heading may be followed by those of its cases, which share the report.
    let more_heads = (head + 1..).take(3).take_while(|&row| kind == Kind::Test && output.kind(row) == kind);
    let last_head = more_heads.last().unwrap_or(head);
    let mut span = head..end(output, kind, last_head);
    let mut content = shown(output, last_head + 1..span.end);
    if let Some(earlier) = is_test.then(|| earlier_output(output, head, last_head)).flatten() {
        span.start = earlier.start;
        content.splice(0..0, shown(output, earlier));
    }

    let heading = heading(output, head);
    let message = message(output, head, &content);
    let (place_row, place) = own_place(output, head, heading, message, &content).unzip();
    let mut rows: Vec<usize> = (head..=last_head).chain(message).chain(heading).collect();
    let at = content.iter().position(|&row| Some(row) == message).unwrap_or(0);
    let (before, after) = content.split_at(at);
    let after: Vec<usize> = after.iter().copied().filter(|&row| Some(row) != message).collect();
    let is_text = |row: &&usize| output.kind(**row) != Kind::Frame;
    // A short way from the heading to the message is the rest of the test's name, or the statement that failed.
    rows.extend(before.iter().filter(|_| is_test && before.len() <= 4).filter(is_text));
    let is_unfinished = output.body(message.unwrap_or(head)).ends_with(':');
    rows.extend(after.iter().take(usize::from(is_unfinished)));
    rows.extend(place_row);
    rows.extend(before.iter().rev().take(if kind == Kind::Traceback { 2 } else { 0 }));
    let gist = distinct(&rows).len();

    rows.extend(after.iter().take(3).filter(is_text));
    // The last of a chain of exceptions is the one that ended it, or its root.
    let is_raised = |row: &&usize| match output.kind(**row) {
        Kind::Assertion => output.kind(**row - 1) != Kind::Assertion,
        kind => kind == Kind::Exception,
    };
    rows.extend(after.iter().rfind(is_raised));
    let is_detail = |row: &&usize| matches!(output.kind(**row), Kind::Detail | Kind::Assertion);
    rows.extend(content.iter().filter(is_detail).take(8));
    let lead = match kind {
        Kind::Error | Kind::Hint | Kind::Exception => shown(output, head.saturating_sub(5)..head),
        Kind::Diagnostic if output.body(head).starts_with("Code style") => {
            (heading.unwrap_or(head)..head).collect()
        }
        _ => Vec::new(),
    };
    rows.extend(lead.iter().rev().take(2));
    let is_telling = |row: &&usize| is_sign(output.kind(**row));
    rows.extend(after.iter().take(6).chain(after.iter().filter(is_telling).take(3)));
    rows.extend(before.iter().rev().take(4).chain(after.iter().take(30)).chain(lead.iter().rev()));

    let title = title(output, head, last_head, message, &content);
    Block { kind, head, span, rows: distinct(&rows), gist, place, title }
}

/// Whether a line of this kind may tell of a failure.
pub fn is_sign(kind: Kind) -> bool {
    use Kind::{Assertion, Diagnostic, Error, Exception, Hint, Lint, Named, Panic, Test};
    matches!(kind, Test | Named | Diagnostic | Lint | Panic | Exception | Assertion | Error | Hint)
}

/// The rows of a range that are worth a line of an excerpt.
pub fn shown(output: &Output, rows: Range<usize>) -> Vec<usize> {
    let mut shown: Vec<usize> = Vec::new();
    let mut frames = Vec::new();
    let mut is_in_library = false;
    for row in rows {
        let body = output.body(row);
        let is_python_code =
            row > 0 && output.body(row - 1).starts_with("File \"") && !is_sign(output.kind(row));
        match output.kind(row) {
            Kind::Blank | Kind::Noise | Kind::Progress | Kind::Start => {}
            Kind::Frame => {
                // Python's frame for a syntax error has no function, and its line of code is the fault itself.
                let is_syntax = body.starts_with("File \"") && !body.contains(", in ");
                is_in_library = !is_syntax && place::with_line(body).is_none_or(|place| place.is_library);
                frames.extend((!is_in_library).then_some(row));
                shown.extend((!is_in_library).then_some(row));
            }
            _ if is_in_library && (is_python_code || body.starts_with(['^', '~'])) => {}
            // Rust and Go name a frame's function on the line before its place.
            Kind::Plain if is_function(body, output.body(row + 1)) => {}
            _ => shown.push(row),
        }
    }
    // Python prints the innermost frame last, and the others print it first.
    if frames.first().is_some_and(|&row| is_python_frame(output.body(row))) {
        frames.reverse();
    }
    let dropped = frames.get(FRAMES..).unwrap_or_default();
    let is_code_of_dropped =
        |row: usize| output.kind(row) == Kind::Plain && dropped.contains(&row.wrapping_sub(1));
    shown.retain(|&row| !dropped.contains(&row) && !is_code_of_dropped(row));
    shown
}

fn is_function(body: &str, next: &str) -> bool {
    let is_rust = body.split_once(": ").is_some_and(|(number, name)| {
        number.parse::<u8>().is_ok() && (name.contains("::") || next.starts_with("at "))
    });
    is_rust || next.contains(".go:") && next.contains(" +0x")
}

fn is_python_frame(body: &str) -> bool {
    body.starts_with("File \"") || body.split_once(".py:").is_some_and(|(path, _)| !path.contains(' '))
}

fn distinct(rows: &[usize]) -> Vec<usize> {
    rows.iter().enumerate().filter(|(at, row)| !rows[..*at].contains(row)).map(|(_, row)| *row).collect()
}

fn end(output: &Output, kind: Kind, head: usize) -> usize {
    use Kind::*;
    let longest = match kind {
        Test | Traceback => 600,
        Exception => 150,
        _ => 30,
    };
    let indent = |row: usize| output.indented(row).len() - output.body(row).len();
    let mut has_message = false;
    let mut ends = |row: usize| {
        let (here, is_after_gap) = (output.kind(row), output.kind(row - 1) == Blank);
        let is_new_paragraph = is_after_gap && indent(row) == 0 && !matches!(here, Blank | Frame | Detail);
        match (kind, here) {
            (_, Test | Progress | Start | Summary | Failures | Section) => true,
            // A test's name is often repeated at the top of its report.
            (Test, Named) => row > head + 1,
            (Test, _) => false,
            (Diagnostic, Named) => row > head + 2,
            (_, Named | Traceback) => true,
            (Named, _) => is_new_paragraph,
            (Traceback, _) if has_message => here == Blank || is_sign(here) && indent(row) <= indent(head),
            (Traceback, _) => {
                has_message = here != Blank && here != Frame && indent(row) <= indent(head);
                false
            }
            (_, Diagnostic | Lint) => !output.body(head).starts_with("FILE: "),
            (Diagnostic | Lint | Warning, Warning) => true,
            (Diagnostic | Lint | Warning, _) => {
                let is_code = output.body(row).starts_with(char::is_numeric);
                is_new_paragraph && !is_code && (row > head + 2 || listed_line(output.body(head)).is_some())
            }
            (Exception, Exception) => !output.body(row).starts_with("Caused by") && row > head + 2,
            (Exception, Plain | Hint) => row > head + 12 && indent(row) == 0 && output.kind(row + 1) != Frame,
            _ => is_new_paragraph && row > head + 6 && here != Error,
        }
    };
    let limit = output.rows.end.min(head + longest);
    (head + 1..limit).find(|&row| ends(row)).unwrap_or(limit)
}

/// Go and GoogleTest print a test's output after a line that starts it, and the verdict after that.
fn earlier_output(output: &Output, head: usize, last_head: usize) -> Option<Range<usize>> {
    let verdict = output.body(last_head);
    let name = ["--- FAIL: ", "[  FAILED  ] "].iter().find_map(|start| verdict.strip_prefix(start))?;
    let name = name.split([' ', ',']).next()?;
    let starts = (head.saturating_sub(LOOK_BACK)..head).rev().filter(|&row| output.kind(row) == Kind::Start);
    let mut outputs = starts.filter(|&row| output.body(row).rsplit(' ').next() == Some(name)).map(|start| {
        let is_over = |row: &usize| matches!(output.kind(*row), Kind::Start | Kind::Test | Kind::Progress);
        start + 1..(start + 1..head).find(is_over).unwrap_or(head)
    });
    outputs.find(|rows| !rows.is_empty())
}

/// The line above a failure that names its file or its function.
fn heading(output: &Output, head: usize) -> Option<usize> {
    let above = |most: usize| (head.saturating_sub(most).max(output.rows.start)..head).rev();
    let body = output.body(head);
    if listed_line(body).is_some() {
        let is_path =
            |&row: &usize| !output.body(row).contains("  ") && place::file(output.body(row)).is_some();
        return above(500).find(|&row| listed_line(output.body(row)).is_none() && is_path(&row));
    }
    if body.starts_with("Code style issues") {
        return above(500).take_while(|&row| !output.body(row).contains(' ')).last();
    }
    if body.starts_with('●') {
        return above(LOOK_BACK)
            .find(|&row| output.kind(row) == Kind::Named && output.body(row).starts_with("FAIL"));
    }
    // A compiler that fails in a library's header says above where the project asked for it.
    let is_elsewhere = place::with_line(body).is_some_and(|place| place.is_library);
    let is_own = |row: usize| place::with_line(output.body(row)).is_some_and(|place| !place.is_library);
    match output.kind(head) {
        Kind::Diagnostic if is_elsewhere => {
            above(20).find(|&row| output.kind(row) == Kind::Detail && is_own(row))
        }
        Kind::Diagnostic => above(1).find(|&row| output.body(row).contains(": In ")),
        // Node and Python show the place of a syntax error above it.
        Kind::Exception => above(5).find(|&row| output.kind(row) == Kind::Frame && is_own(row)),
        _ => None,
    }
}

/// The line number of a remark that is listed under its file, as ESLint's `12:5  error` is.
fn listed_line(body: &str) -> Option<u32> {
    let body = body.strip_prefix("Line ").unwrap_or(body);
    let (line, rest) = body.split_once(':')?;
    let after_column = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (after_column.len() < rest.len() && (after_column.starts_with("  ") || after_column.starts_with(": ")))
        .then(|| line.parse().ok())?
}

/// The row that says what went wrong, where the head does not.
fn message(output: &Output, head: usize, content: &[usize]) -> Option<usize> {
    let first = |kinds: &[Kind]| content.iter().copied().find(|&row| kinds.contains(&output.kind(row)));
    let first_text = || content.iter().copied().find(|&row| output.kind(row) != Kind::Frame);
    let is_telling = |&row: &usize| {
        let is_first = content.first() == Some(&row);
        is_sign(output.kind(row))
            || output.body(row).starts_with("expect(")
            || is_first && output.kind(row) == Kind::Detail
    };
    let body = output.body(head);
    match output.kind(head) {
        Kind::Test | Kind::Named if body.contains("panicked at") => first_text(),
        Kind::Test | Kind::Named => first(&[Kind::Assertion, Kind::Panic])
            .or_else(|| first(&[Kind::Exception, Kind::Diagnostic, Kind::Error]))
            .or_else(|| remark(output, content))
            .or_else(|| content.iter().copied().take(8).find(is_telling))
            .or_else(first_text),
        Kind::Traceback => {
            let indent = |row: usize| output.indented(row).len() - output.body(row).len();
            let is_outer = |row: &usize| indent(*row) <= indent(head) && output.kind(*row) != Kind::Frame;
            content.iter().copied().find(is_outer).or(content.last().copied())
        }
        _ if body.ends_with([':', '━', '!']) || body.starts_with("Line ") && body.ends_with(".php") => {
            first_text().filter(|&row| body.ends_with(':') || !output.is_routine(row))
        }
        _ => None,
    }
}

/// A test may log at places as it goes, in the form in which it fails. A test that gives up says why last.
fn remark(output: &Output, content: &[usize]) -> Option<usize> {
    let remarks = || content.iter().copied().filter(|&row| output.kind(row) == Kind::Lint);
    let compares = |&row: &usize| {
        let body = output.body(row).to_ascii_lowercase();
        [" want", "expected"].iter().any(|word| body.contains(word))
    };
    remarks().find(compares).or_else(|| remarks().max_by_key(|&row| complaint(output.body(row))))
}

fn own_place(
    output: &Output,
    head: usize,
    heading: Option<usize>,
    message: Option<usize>,
    content: &[usize],
) -> Option<(usize, Place)> {
    let body = output.body(head);
    let file = |row: usize| Some((row, place::file(output.body(row))?));
    if let Some(line) = listed_line(body) {
        return heading.and_then(file).map(|(row, place)| (row, Place { line: Some(line), ..place }));
    }
    // PHP's linters print a table under the file's name, with the line in its first column.
    if body.starts_with("FILE: ") || body.starts_with("Line ") {
        let line = content.iter().find_map(|&row| output.body(row).split(' ').next()?.parse().ok());
        return file(head).map(|(row, place)| (row, Place { line, ..place }));
    }
    let own = |row: usize| Some((row, place::with_line(output.body(row)).filter(|place| !place.is_library)?));
    let places: Vec<(usize, Place)> = content.iter().take(200).filter_map(|&row| own(row)).collect();
    let innermost = places.iter().rfind(|(row, _)| is_python_frame(output.body(*row)));
    // On the JVM, helpers that assert for a test stand above the test's own frame.
    let is_the_test = |(_, place): &&(usize, Place)| {
        let class = place.path.rsplit('/').next().and_then(|name| name.split_once('.'));
        class.is_some_and(|(class, kind)| matches!(kind, "java" | "kt") && body.contains(class))
    };
    let is_assertion = content.iter().take(2).any(|&row| output.body(row).contains("Assert"));
    let in_test = places.iter().find(is_the_test).filter(|_| is_assertion);
    let in_frame = places.iter().find(|(row, _)| output.kind(*row) == Kind::Frame);
    let in_message = message.and_then(own);
    let inside = innermost.or(in_test).or(in_message.as_ref()).or(in_frame).or(places.first()).cloned();
    // A test's heading names where the test starts, and its report where it failed.
    let is_heading = output.kind(head) == Kind::Test && !body.contains("panicked at");
    let with_line = if is_heading { inside.or_else(|| own(head)) } else { own(head).or(inside) };
    let nearby = || [head].into_iter().chain(heading).chain(content.iter().copied().take(6));
    with_line.or_else(|| heading.and_then(own)).or_else(|| nearby().find_map(file))
}

fn title(
    output: &Output,
    head: usize,
    last_head: usize,
    message: Option<usize>,
    content: &[usize],
) -> String {
    let text = |row: usize| {
        let body = output.body(row);
        one_line(body.strip_prefix("E  ").unwrap_or(body))
    };
    let Some(mut message) = message else { return text(head) };
    // Some messages only announce the next line.
    let is_label = |body: &str| {
        body.ends_with(": Failure") || body.ends_with("|-") || body.ends_with(':') && !body.contains(": ")
    };
    if is_label(output.body(message)) || output.kind(message) == Kind::Panic {
        let is_next = |row: &usize| *row > message && output.kind(*row) != Kind::Frame;
        message = content.iter().copied().find(is_next).unwrap_or(message);
    }
    match output.kind(head) {
        Kind::Test | Kind::Named => {
            let heading = Some(output.body(last_head)).filter(|it| !it.starts_with("test at "));
            let mut name = test_name(heading.unwrap_or_default());
            // Mocha spreads a name over several lines, and Minitest and Node put it under the heading.
            let is_continued = name.is_empty() || output.body(head).starts_with(char::is_numeric);
            let rest = content.iter().take_while(|&&row| row < message && is_continued).take(4);
            let rest: Vec<&str> = rest.map(|&row| output.body(row)).collect();
            if name.is_empty() || rest.last().is_some_and(|last| last.ends_with(':')) {
                name = test_name(&format!("{name} {}", rest.join(" ")));
            }
            if name.is_empty() { text(message) } else { format!("{name}: {}", text(message)) }
        }
        Kind::Traceback => text(message),
        _ if output.body(head).starts_with("* ") => text(message),
        _ => format!("{} {}", text(head).trim_end_matches(['━', ' ']), text(message)),
    }
}

/// The heading without the tool's decoration and timing.
fn test_name(heading: &str) -> String {
    const STARTS: &str = "--- FAIL:|=== FAIL:|[  FAILED  ]|FAILED|FAIL:|FAIL in |FAIL |ERROR:|Failed test |Failed |not ok|Failure:|Error:|----";
    const ENDS: &str = " stdout ----| -- Time elapsed| Time elapsed| *** FAILED| FAILED| <<<|' panicked|' (";
    let name = heading.trim().trim_start_matches("thread '").trim_start_matches(['#', ' ']);
    let name = name
        .split_once(')')
        .filter(|(number, _)| number.parse::<u32>().is_ok())
        .map_or(name, |it| it.1.trim());
    let name = STARTS.split('|').find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let name = ENDS.split('|').fold(name, |name, end| name.split(end).next().unwrap_or(name));
    let is_time = |time: &str| time.starts_with(['<', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9']);
    let timed = name
        .rsplit_once(['(', '['])
        .filter(|(_, it)| is_time(it) && (it.ends_with("s)") || it.ends_with("s]")));
    let is_decoration = |letter: char| "_●•✕×✗✘✖─-: ".contains(letter);
    one_line(timed.map_or(name, |(name, _)| name).trim_matches(is_decoration))
}
