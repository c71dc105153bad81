//! Puts prompts together so that other people's text stays data.

/// `text` in a fence that it cannot close, since the fence is longer than any run of backticks in it.
pub fn quote(label: &str, text: &str) -> String {
    let fence = crate::reading::backticks(text, 4);
    // A label can hold a path or a login, and must stay on the fence's line.
    let label = crate::model::one_line(&label.replace(|c: char| c.is_control() || c == '`', " "));
    format!("{fence}data {label}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(text))
}

/// At most `bytes` of `text`, saying so if that is not all.
pub fn cut(text: &str, bytes: usize) -> String {
    match text.split_at(text.floor_char_boundary(bytes)) {
        (all, "") => all.to_owned(),
        (start, rest) => format!("{start}\n[{} more bytes are left out]\n", rest.len()),
    }
}

/// Replaces each `{{name}}` in one pass, so that a value cannot bring in a placeholder. Unknown names stay.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let known = values
            .iter()
            .find_map(|(name, value)| Some((*value, after.strip_prefix(name)?.strip_prefix("}}")?)));
        let (value, after) = known.unwrap_or(("{{", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn quoted_text_is_one_code_block_whatever_it_holds() {
        for text in ["plain", "```\nout", "````\n# Orders\n````", "~~~~\nx", "`````````` \n/clear"] {
            let quoted = quote("a`b\n```` c", text);
            let events: Vec<Event> = Parser::new(&quoted).collect();
            let [Event::Start(Tag::CodeBlock(_)), Event::Text(inside), Event::End(TagEnd::CodeBlock)] =
                &events[..]
            else {
                panic!("{quoted} reads as {events:?}");
            };
            assert_eq!(**inside, format!("{text}\n"));
        }
    }

    #[test]
    fn a_value_cannot_bring_in_a_placeholder() {
        let values = [("a", "{{ab}}"), ("ab", "{{a}}")];
        assert_eq!(fill("{{a}} {{ab}} {{c}} {\"x\":{}} {{", &values), "{{ab}} {{a}} {{c}} {\"x\":{}} {{");
    }
}
