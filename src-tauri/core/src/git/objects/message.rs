//! Commit messages as git's autosquash reads and joins them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    Fixup,
    Amend,
    Squash,
}

impl FixupKind {
    const ALL: [Self; 3] = [Self::Fixup, Self::Amend, Self::Squash];

    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Fixup => "fixup! ",
            Self::Amend => "amend! ",
            Self::Squash => "squash! ",
        }
    }
}

/// Each prefix of a subject that belongs to an earlier commit. Git's autosquash knows all but `reword!`.
pub fn fixup_prefixes() -> impl Iterator<Item = &'static str> {
    FixupKind::ALL.into_iter().map(FixupKind::prefix).chain(["reword! "])
}

pub fn fixup_target(subject: &str) -> Option<&str> {
    fixup_prefixes().find_map(|prefix| subject.strip_prefix(prefix))
}

const CREDITS: [&str; 2] = ["co-authored-by:", "signed-off-by:"];

pub fn fixup_kind(subject: &str) -> Option<FixupKind> {
    FixupKind::ALL.into_iter().find(|kind| subject.starts_with(kind.prefix()))
}

/// What a fixup's subject names, after all of its prefixes.
pub(super) fn named_by(subject: &str) -> Option<&str> {
    let mut rest = subject;
    while let Some(kind) = fixup_kind(rest) {
        rest = rest[kind.prefix().len()..].trim_ascii_start();
    }
    (rest.len() < subject.len()).then_some(rest)
}

/// The first paragraph on one line.
pub fn subject(message: &str) -> String {
    let lines = message.lines().map(str::trim_ascii_end).skip_while(|line| line.is_empty());
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Everything after the first paragraph.
pub(super) fn body(message: &str) -> String {
    let is_blank = |line: &&str| line.trim_ascii().is_empty();
    let lines = message.split_inclusive('\n').skip_while(is_blank).skip_while(|line| !is_blank(line));
    lines.skip_while(is_blank).collect()
}

pub(super) fn paragraphs(first: &str, second: &str) -> String {
    format!("{}\n", format!("{}\n\n{second}", first.trim_end()).trim_end())
}

/// Adds a trailer unless it is there, in the closing block of trailers if there is one.
pub fn with_trailer(message: &str, trailer: &str) -> String {
    let body = body(message);
    if body.lines().any(|line| line.trim().eq_ignore_ascii_case(trailer)) {
        return message.to_owned();
    }
    let is_trailer = |line: &str| {
        line.split_once(": ")
            .is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
    };
    let last: Vec<_> = body.trim_end().lines().rev().take_while(|line| !line.trim().is_empty()).collect();
    if !last.is_empty() && last.into_iter().all(is_trailer) {
        format!("{}\n{trailer}\n", message.trim_end())
    } else {
        paragraphs(message, trailer)
    }
}

/// The message of `original` once `fixups` are folded in. Unlike git, it keeps their co-authors and sign-offs.
pub(super) fn folded<'a>(original: &str, fixups: impl Iterator<Item = &'a str>) -> String {
    let mut message = original.to_owned();
    let mut credits = Vec::new();
    for fixup in fixups {
        let body = body(fixup);
        match fixup_kind(&subject(fixup)) {
            _ if body.is_empty() => {}
            Some(FixupKind::Amend) => message = body,
            Some(FixupKind::Squash) => message = paragraphs(&message, &body),
            Some(FixupKind::Fixup) | None => {
                let is_credit =
                    |line: &&str| CREDITS.iter().any(|key| line.to_ascii_lowercase().starts_with(key));
                credits.extend(body.lines().filter(is_credit).map(|line| line.trim().to_owned()));
            }
        }
    }
    credits.iter().fold(message, |message, credit| with_trailer(&message, credit))
}
