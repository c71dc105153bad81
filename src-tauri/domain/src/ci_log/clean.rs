//! Takes off one line what the terminal and the CI system put on it.

use std::borrow::Cow;

use crate::reading::reorders;

/// What the CI system said of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    Error,
    Warning,
    Group,
    EndGroup,
    /// A step of Azure Pipelines, GitLab or Jenkins starts, and the text is its name.
    Section,
    /// Travis starts to time or fold a command.
    Timer,
    /// Any other marker that has no text for people.
    Silent,
    /// A line of a private key.
    Secret,
}

pub fn clean(raw: &str) -> (Mark, Cow<'_, str>) {
    if first_odd(raw).is_none() {
        return unmark(without_time(raw).trim_end());
    }
    let shown = without_escapes(raw);
    let (mark, text) = unmark(without_time(&shown).trim_end());
    (mark, Cow::Owned(text.into_owned()))
}

/// Where the first byte is that may start an escape or a character that is not shown.
fn first_odd(text: &str) -> Option<usize> {
    text.as_bytes()
        .iter()
        .position(|&byte| (byte.wrapping_sub(b' ') > b'~' - b' ' && byte != b'\t') || byte == b'^')
}

fn without_escapes(raw: &str) -> String {
    let mut shown = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(at) = first_odd(rest) {
        shown.push_str(&rest[..at]);
        rest = &rest[at..];
        // `gh` writes the escape character as a caret and a bracket.
        let escaped =
            rest.strip_prefix('\x1b').or_else(|| rest.strip_prefix("^[").filter(|it| is_colour(it)));
        if let Some(sequence) = escaped {
            rest = after_escape(sequence);
            continue;
        }
        let mut letters = rest.chars();
        // Text that was copied from a web page has spaces that do not break.
        let letter = letters.next().map(|letter| if letter == '\u{a0}' { ' ' } else { letter });
        shown.extend(letter.filter(|&it| !it.is_control() && !reorders(it) && it != '\u{feff}'));
        rest = letters.as_str();
    }
    shown + rest
}

fn is_colour(sequence: &str) -> bool {
    let is_parameter = |letter: char| letter.is_ascii_digit() || letter == ';';
    sequence.strip_prefix('[').is_some_and(|it| it.trim_start_matches(is_parameter).starts_with(['m', 'K']))
}

/// `sequence` starts after the escape character.
fn after_escape(sequence: &str) -> &str {
    let skip = |from: usize, is_inside: fn(&u8) -> bool| {
        let end = from + sequence.bytes().skip(from).take_while(is_inside).count();
        let is_final = sequence.as_bytes().get(end).is_some_and(u8::is_ascii_graphic);
        &sequence[end + usize::from(is_final)..]
    };
    match sequence.bytes().next() {
        Some(b'[') => skip(1, |byte| matches!(byte, b'0'..=b'?')),
        // A title, a link or Buildkite's time runs to a bell or to the next escape.
        Some(b']' | b'_') => sequence.find(['\x07', '\x1b']).map_or("", |end| &sequence[end..]),
        _ => skip(0, |byte| matches!(byte, b'!'..=b'/')),
    }
}

fn without_time(line: &str) -> &str {
    // `gh run view --log` puts the job and the step before the time, and Jenkins puts brackets around it.
    after_time(line)
        .or_else(|| after_time(line.strip_prefix('[')?))
        .or_else(|| after_time(line.split_once('\t')?.1.split_once('\t')?.1))
        .unwrap_or(line)
}

fn after_time(line: &str) -> Option<&str> {
    let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', ..] = line.as_bytes()
    else {
        return None;
    };
    let digits = line.bytes().skip(17).take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let rest = line[17 + digits..].strip_prefix('Z')?;
    let rest = rest.strip_prefix(']').unwrap_or(rest);
    // GitLab numbers the stream after the time.
    let streams = [" 00O ", " 01O ", " 00E ", " 01E ", " 00O+", " 01O+", " "];
    Some(streams.iter().find_map(|stream| rest.strip_prefix(stream)).unwrap_or(rest))
}

fn unmark(line: &str) -> (Mark, Cow<'_, str>) {
    const MARKERS: [(&str, Mark); 11] = [
        ("##[error]", Mark::Error),
        ("##[warning]", Mark::Warning),
        ("##[notice]", Mark::Warning),
        ("##[group]", Mark::Group),
        ("##[endgroup]", Mark::EndGroup),
        ("##[command]", Mark::None),
        ("##[section]Starting: ", Mark::Section),
        ("##[section]", Mark::None),
        ("::group::", Mark::Group),
        ("::endgroup::", Mark::EndGroup),
        ("[Pipeline] { (", Mark::Section),
    ];
    if !matches!(line.bytes().next(), Some(b'#' | b':' | b'[' | b't' | b's')) {
        return (Mark::None, line.into());
    }
    if let Some((marker, mark)) = MARKERS.iter().find(|(marker, _)| line.starts_with(marker)) {
        let text = &line[marker.len()..];
        return (*mark, if marker.ends_with('(') { text.trim_end_matches(')') } else { text }.into());
    }
    if let Some((keys, message)) = line.strip_prefix("::error").and_then(|rest| rest.split_once("::")) {
        let value = |key: &str| keys.split(',').find_map(|pair| pair.trim().strip_prefix(key));
        let place = [value("file="), value("line=")].into_iter().flatten().map(|part| format!("{part}:"));
        return (Mark::Error, format!("{} {message}", place.collect::<String>()).trim().to_owned().into());
    }
    if let Some(section) = line.strip_prefix("section_start:") {
        return (Mark::Section, section.split([':', '[']).nth(1).unwrap_or_default().into());
    }
    if line.starts_with("travis_time:start:") || line.starts_with("travis_fold:start:") {
        return (Mark::Timer, line.find("$ ").map_or("", |at| &line[at..]).into());
    }
    let silent = ["travis_time:", "travis_fold:", "section_end:", "[Pipeline] "];
    if silent.iter().any(|marker| line.starts_with(marker)) {
        return (Mark::Silent, "".into());
    }
    (Mark::None, line.into())
}
