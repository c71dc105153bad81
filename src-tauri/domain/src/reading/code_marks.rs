//! A title's code spans. The title itself stays plain text, since ids are made from it.

/// A title is at the top of its comment.
const BYTES_READ: usize = 2000;

/// The title with the backticks that its words have in `body`. Absent where they have none.
pub fn with_code_marks(title: &str, body: &str) -> Option<String> {
    let top = body[..body.floor_char_boundary(BYTES_READ)].split("``").next()?;
    let words = title.trim_end_matches('…');
    let start = top.contains('`').then(|| top.replace('`', "").find(words))??;
    let (mut marked, mut at) = (String::new(), 0);
    for (index, piece) in top.split('`').enumerate() {
        let within = |place: usize| place.saturating_sub(at).min(piece.len());
        let own = &piece[within(start)..within(start + words.len())];
        let mark = if index % 2 == 1 && !own.is_empty() { "`" } else { "" };
        marked.extend([mark, own, mark]);
        at += piece.len();
    }
    marked.push_str(&title[words.len()..]);
    (marked != title).then_some(marked)
}

#[cfg(test)]
mod tests {
    use super::with_code_marks;

    #[test]
    fn a_title_gets_back_the_code_marks_of_its_own_words() {
        for (title, body, expected) in [
            ("Rename é to sum.", "nit: Rename `é` to `sum`. See `b`.", Some("Rename `é` to `sum`.")),
            ("total is wrong", "**`total` is wrong**", Some("`total` is wrong")),
            ("Call a long…", "Call `a long name`", Some("Call `a long`…")),
            ("Rename it.", "Rename it. See `b`.", None),
            ("Use a", "```\nUse a\n```", None),
        ] {
            assert_eq!(with_code_marks(title, body).as_deref(), expected, "{body}");
        }
    }
}
