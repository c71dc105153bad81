//! A comment as plain text, for a terminal.

use super::document::{Block, Document, Kind, Style};
use crate::model::{Author, without_bom};

/// How the lines start that bots add to every comment.
const FOOTERS: &[&str] = &[
    "useful react with",
    "copilot uses ai",
    "was this helpful",
    "is this helpful",
    "carefully review the code before committing",
    "important carefully review",
    "fix in cursor",
    "fix in web",
];

/// The comment without its markup. A bot's prompts, tool output, small print and footers are left out.
pub fn to_plain(body: &str, author: &Author) -> String {
    let body = without_bom(body);
    let Ok(document) = Document::parse(body) else { return body.to_owned() };
    let is_boilerplate = |block: &Block| {
        let is_footer = || block.is_prose() && (block.is_all(Style::Small) || block.words().starts(FOOTERS));
        let is_button = || !block.links.is_empty() && block.text.trim().is_empty();
        author.is_bot && (block.is_extra() || is_footer() || is_button())
    };
    let mut text = String::new();
    let (mut bullet, mut previous) = (None, None::<&Block>);
    for (_, block) in document.walk(document.all(), is_boilerplate).filter(|(_, it)| !is_boilerplate(it)) {
        if block.kind == Kind::Item {
            bullet = body.get(block.span.clone()).and_then(|item| item.split_whitespace().next());
        }
        let own = content(block);
        if own.trim().is_empty() {
            continue;
        }
        let bullet = bullet.take();
        let follows = |test: &dyn Fn(&Block) -> bool| previous.is_some_and(test);
        if block.cell.is_some() && follows(&|previous| previous.shares_row(block)) {
            text.push_str(" | ");
        } else if block.cell.is_some() && follows(&|previous| previous.cell.is_some())
            || bullet.is_some() && follows(&|previous| previous.items > 0)
        {
            text.push('\n');
        } else if previous.is_some() {
            text.push_str("\n\n");
        }
        let (quotes, indent) = ("> ".repeat(block.quotes), "  ".repeat(block.items));
        let first = match bullet {
            Some(bullet) => format!("{}{bullet} ", "  ".repeat(block.items.saturating_sub(1))),
            None => indent.clone(),
        };
        text.push_str(&format!("{quotes}{first}{}", own.replace('\n', &format!("\n{quotes}{indent}"))));
        previous = Some(block);
    }
    text
}

fn content(block: &Block) -> String {
    match &block.kind {
        Kind::Hidden | Kind::Item | Kind::Rule => String::new(),
        Kind::Code(language) => format!("```{language}\n{}```", with_last_newline(&block.text)),
        Kind::Paragraph | Kind::Heading(_) | Kind::Cell | Kind::Fold => {
            let badges = block.badges.iter().filter(|it| !it.is_empty()).map(|it| format!("[{it}]"));
            let links = block.links.iter().filter(|it| it.starts_with("http") && !block.text.contains(*it));
            let words = Some(with_marks(block).trim().to_owned()).filter(|words| !words.is_empty());
            Vec::from_iter(badges.chain(words).chain(links.map(|link| format!("({link})")))).join(" ")
        }
    }
}

fn with_last_newline(code: &str) -> String {
    code.lines().flat_map(|line| [line, "\n"]).collect()
}

/// The block's text with the marks that carry meaning: those around code and around what is struck out.
fn with_marks(block: &Block) -> String {
    let mut marks = Vec::new();
    for (style, range) in &block.styles {
        match style {
            Style::Code => marks.extend([(range.start, "`"), (range.end, "`")]),
            Style::Struck => marks.extend([(range.start, "~~"), (range.end, "~~")]),
            Style::Bold | Style::Italic | Style::Link | Style::Small => {}
        }
    }
    marks.sort_unstable();
    let (mut text, mut from) = (String::new(), 0);
    for (at, mark) in marks.into_iter().chain([(block.text.len(), "")]) {
        text.extend([block.text.get(from..at).unwrap_or_default(), mark]);
        from = at;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(body: &str, is_bot: bool) -> String {
        to_plain(body, &Author { login: "reviewer".into(), is_bot, ..Author::default() })
    }

    #[test]
    fn structure_stays_and_markup_goes() {
        for (body, expected) in [
            ("**Use** `a<b>`, ~~not~~ <b>this</b>.<!-- state -->", "Use `a<b>`, ~~not~~ this."),
            ("Two things:\r\n\r\n1. One\r\n2. Two\r\n   - deep", "Two things:\n\n1. One\n2. Two\n  - deep"),
            ("> Why?\n> Tell me.\n\nBecause.", "> Why?\n> Tell me.\n\nBecause."),
            ("```suggestion\n  <div>\n```", "```suggestion\n  <div>\n```"),
            ("See [the docs](https://example.com/a).", "See the docs. (https://example.com/a)"),
            ("| a | b |\n|-|-|\n| 1 | 2 |", "a | b\n1 | 2"),
            ("<details><summary>Tools</summary>\n\nMine.\n</details>", "Tools\n\nMine."),
            ("<sub>Sorry for the delay.</sub>", "Sorry for the delay."),
        ] {
            assert_eq!(plain(body, false), expected);
        }
    }

    #[test]
    fn a_bot_loses_its_boilerplate_only() {
        let body = "![high](https://example.com/h.svg) The total drifts.\n\n\
            <details><summary>Prompt for AI Agents</summary>\n\n```\nFix it.\n```\n</details>\n\n\
            <details><summary>Why</summary>\n\nFloats round.\n</details>\n\n\
            <a href=\"https://example.com/fix\"><img alt=\"Fix it\" src=\"a.png\"></a>\n\n\
            <sub>Rate this.</sub>\n\nUseful? React with 👍 / 👎.";
        assert_eq!(plain(body, true), "[high] The total drifts.\n\nWhy\n\nFloats round.");
    }
}
