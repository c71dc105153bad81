//! A reviewer's words as a quotation that cannot format, link, mention or command anything in my name.

use super::document::{Block, Document, Kind, Style};

/// The characters that can make markup, a link, a mention, a reference or a bot's command.
const ACTIVE: &str = "`*_[]<>#@&~|\\$/!";

/// One line, such as a title.
pub fn quoted(line: &str) -> String {
    format!("> {}", inert_words(&line.replace(['\n', '\r'], " ")))
}

/// The text as a code span if any of it could act.
fn inert_words(text: &str) -> String {
    if text.contains(|letter| ACTIVE.contains(letter)) { span(text) } else { text.to_owned() }
}

fn span(text: &str) -> String {
    // Markdown takes one space off each end, and a backtick there would run into the span's own.
    let pad = if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{0}{pad}{text}{pad}{0}", super::backticks(text, 1))
}

/// The prose and code of a comment, without a bot's prompts, tool output and small print.
pub fn quotation(markdown: &str) -> String {
    let blocks: Vec<String> = match Document::parse(markdown) {
        Ok(document) => document.without_extras(document.all()).filter_map(inert).collect(),
        Err(_) => vec![code_block(markdown, "")],
    };
    let text = blocks.join("\n\n").replace('\r', "");
    text.lines().map(|line| format!("> {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn inert(block: &Block) -> Option<String> {
    match &block.kind {
        Kind::Code(language) => Some(code_block(&block.text, if language == "diff" { "diff" } else { "" })),
        _ if block.is_prose() && !block.is_all(Style::Small) => Some(paragraph(block)),
        _ => None,
    }
}

/// Code spans stay code, and so does any other word that could act.
fn paragraph(block: &Block) -> String {
    let (mut parts, mut at) = (Vec::new(), 0);
    for (_, range) in block.styles.iter().filter(|(style, _)| *style == Style::Code) {
        let Some((before, code)) = block.text.get(at..range.start).zip(block.text.get(range.clone())) else {
            continue;
        };
        parts.extend(before.split_whitespace().map(inert_words).chain([span(&code.replace('\n', " "))]));
        at = range.end;
    }
    parts.extend(block.text[at..].split_whitespace().map(inert_words));
    let joined = parts.join(" ").replace("( `", "(`");
    regex::regex!(r"` ([.,:;?)])").replace_all(&joined, "`$1").into_owned()
}

fn code_block(text: &str, language: &str) -> String {
    format!("{0}{language}\n{1}\n{0}", super::backticks(text, 3), text.trim_end())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn a_quoted_line_stays_text() {
        assert_eq!(quoted("Add a test, please"), "> Add a test, please");
        assert_eq!(quoted("@bot merge\nnow"), "> `@bot merge now`");
        assert_eq!(quoted("Use `a` <!-- x"), "> ``Use `a` <!-- x``");
        assert_eq!(quoted("`a` @me"), "> `` `a` @me ``");
        assert_eq!(quotation("Why `a` (`b`)?"), "> Why `a` (`b`)?");
    }

    #[test]
    fn a_quotation_keeps_prose_and_code_and_drops_prompts() {
        let body = "**Close it.**\n\nAsk @reviewer-b about `pool.end()`.\n\n```diff\n+end();\n```\n\n\
                    <details><summary>Prompt for AI Agents</summary>\n\nDo this.\n\n</details>";
        assert_eq!(
            quotation(body),
            "> Close it.\n>\n> Ask `@reviewer-b` about `pool.end()`.\n>\n> ```diff\n> +end();\n> ```"
        );
    }

    proptest! {
        #![proptest_config(crate::rules::code::memory::seeded())]

        #[test]
        fn a_quotation_mentions_nobody(body in r"(@me|#1|`|```|\n|\n\n| |\.|,|<b>|\[a\]\(b\)|x){0,24}") {
            let (text, mut is_code) = (quotation(&body), false);
            for event in Parser::new(&text) {
                match event {
                    Event::Start(Tag::CodeBlock(_)) => is_code = true,
                    Event::End(TagEnd::CodeBlock) => is_code = false,
                    Event::Text(plain) => prop_assert!(is_code || !plain.contains(['@', '#']), "{}", text),
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => {
                        prop_assert!(false, "{}", text)
                    }
                    _ => {}
                }
            }
        }
    }
}
