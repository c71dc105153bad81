//! What the window and the terminal are given.

use crate::reading::{to_html, to_terminal};

fn page(markdown: &str) -> String {
    to_html(markdown).replace(" rel=\"noopener noreferrer\"", "").replace(">\n", ">")
}

#[test]
fn githubs_markdown_is_kept() {
    for (markdown, html) in [
        (
            "<details open><summary>More</summary>\n\n**a**\n\n</details>",
            "<details open=\"\"><summary>More</summary><p><strong>a</strong></p></details>",
        ),
        (
            "|a|\n|:-|\n|b|",
            "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>",
        ),
        ("- [x] a\n- [ ] ~~b~~", "<ul><li>☑ a</li><li>☐ <del>b</del></li></ul>"),
        ("> [!CAUTION]\n> a\n> b", "<blockquote><p><strong>Caution</strong></p><p>a<br>b</p></blockquote>"),
        (
            "```suggestion\n<b>https://a.example\n```",
            "<pre><code class=\"language-suggestion\">&lt;b&gt;https://a.example\n</code></pre>",
        ),
        (
            "(see https://a.example/?a=1&b=2).",
            "<p>(see <a href=\"https://a.example/?a=1&amp;b=2\">https://a.example/?a=1&amp;b=2</a>).</p>",
        ),
        ("A Vec<String> <!-- hidden -->here", "<p>A Vec&lt;String&gt; here</p>"),
        ("<div><!-- never closed", "<div>&lt;!-- never closed</div>"),
    ] {
        assert_eq!(page(markdown), html);
    }
}

#[test]
fn images_become_text() {
    for (markdown, html) in [
        ("![The crash](https://a.example/1.png)", "<a href=\"https://a.example/1.png\">The crash</a>"),
        ("![](https://a.example/1.png)", "<a href=\"https://a.example/1.png\">image</a>"),
        ("![P1 Badge](https://img.shields.io/p1)", "P1"),
        ("[![Open](https://a.example/1.png)](https://b.example)", "<a href=\"https://b.example\">Open</a>"),
        ("a<picture><source srcset=\"x.svg\"><img src=\"x.svg\" alt=\"\"></picture>", "a"),
        ("![<b>](data:image/png;base64,AA)", "&lt;b&gt;"),
    ] {
        assert_eq!(page(markdown), format!("<p>{html}</p>"));
    }
}

#[test]
fn nothing_active_gets_through() {
    for (markdown, html) in [
        ("<script>go()</script>", "&lt;script&gt;go()&lt;/script&gt;"),
        ("<p id=a class=b style=c onclick=\"go()\">a</p>", "<p>a</p>"),
        (
            "[a](javascript:go()) [b](/c) <a href=\"&#106;avascript:go()\">c</a>",
            "<p><a>a</a> <a>b</a> <a>c</a></p>",
        ),
        ("<form action=x><input name=a><button>a</button></form>", "a"),
        ("<div><svg onload=go()><img src=x onerror=go() alt=a></svg></div>", "<div>a</div>"),
        ("a <code class=\"language-a dialog\">b</code>", "<p>a <code>b</code></p>"),
    ] {
        assert_eq!(page(markdown), html);
    }
}

#[test]
fn deep_nesting_is_shown_as_plain_text_and_a_long_list_is_not_deep() {
    assert_eq!(to_html(&"<b>".repeat(500)), format!("<pre>{}</pre>", "&lt;b&gt;".repeat(500)));
    assert_eq!(to_html(&">".repeat(500)), format!("<pre>{}</pre>", "&gt;".repeat(500)));
    assert_eq!(
        to_html(&format!("<ul>{}", "<li>a".repeat(500))),
        format!("<ul>{}</ul>", "<li>a</li>".repeat(500))
    );
}

#[test]
fn a_terminal_gets_no_control_characters() {
    assert_eq!(to_terminal("a\u{1b}[2J\u{9b}\r\n\tb\u{202e}\u{2066}\u{7f}\0é"), "a[2J\n\tbé");
}

#[test]
fn shortcodes_become_emoji_outside_code() {
    assert_eq!(
        page(":stop_sign::+1: a::x::b :unknown: `:x:` (:x:)"),
        "<p>🛑👍 a::x::b :unknown: <code>:x:</code> (❌)</p>"
    );
}

#[test]
fn badges_in_a_row_are_kept_apart() {
    let badge = |name| {
        format!("<a href=\"https://a.example\"><picture><img alt=\"{name}\" src=\"a.svg\"></picture></a>")
    };
    for gap in ["", " ", "&nbsp;"] {
        assert_eq!(
            page(&format!("{}{gap}{} or {}", badge("A"), badge("B"), badge("C")))
                .replace(" href=\"https://a.example\"", ""),
            "<p><a>A</a> · <a>B</a> or <a>C</a></p>"
        );
    }
}
