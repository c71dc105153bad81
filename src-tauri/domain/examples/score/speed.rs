//! Times reading and rendering for large bodies, real in shape and hostile, and for their doublings.

use std::hint::black_box;
use std::time::Instant;

use redress_domain::model::{
    Author, Comment, Feedback, ItemOverrides, LineRange, Place, Pull, Review, Thread,
};
use redress_domain::reading::{logins, to_html};
use redress_domain::rules::queue;

const KB: usize = 1024;
const TARGET_MS: f64 = 20.0;
/// Four times the input takes four times as long if time is linear, and sixteen if it is quadratic.
const MOST_GROWTH: f64 = 8.0;

const FINDING: &str = "`#-#`: _Potential issue_ | _Minor_\n\n**Guard total # against an empty cart.**\n\nThe sum in `total` \
    divides by the number of lines, which is zero for a new cart, so the page shows `NaN` until the first item is added.\n\n\
    ```diff\n-  return sum / lines.length;\n+  return lines.length ? sum / lines.length : 0;\n```\n\n<details>\n\
    <summary>Prompt for AI Agents</summary>\n\n```\nIn src/cart.js, return zero for an empty cart.\n```\n\n</details>\n\n---\n\n";
const SECTION: &str = "<details>\n<summary>Nitpick comments (9)</summary><blockquote>\n\n<details>\n<summary>src/cart.js (9)</summary><blockquote>\n\n";
const REPORT: &str = "### #. Total # ignores the discount\n\n`src/cart.js:#`\n\nThe discount is read and then never \
    subtracted, so a customer with a voucher pays the full price. The receipt shows the voucher all the same, which \
    will bring complaints. Subtract it before tax, as the invoice does, and cover that with a test.\n\n";
const PROSE: &str =
    "This loop reads the whole table for each row, see `load_#` and [the guide](https://example.com/#).\n\n";

/// A name, a start and a piece that is repeated with `#` as a counter.
const SHAPES: &[(&str, &str, &str)] = &[
    ("findings in folds", SECTION, FINDING),
    ("numbered report", "## Issues\n\n", REPORT),
    ("prose", "", PROSE),
    ("one suggestion", "```suggestion\n", "\tlet total = price * #;\r\n"),
    (
        "table",
        "| File | Change |\n|---|---|\n",
        "| `src/cart#.js` | Reads the discount before tax is added |\n",
    ),
    ("one line", "", "word "),
    ("short paragraphs", "", "a few words in line #\n\n"),
    ("tiny paragraphs", "", "a\n\n"),
    ("headings", "", "## Comments in part (#)\n\n"),
    ("places", "Comments suppressed\n", "**src/cart.js:#**\n* Unused.\n"),
    ("places as headings", "", "# src/cart.js:#\n"),
    ("sections", "", "**Nitpick comments**\n\n"),
    ("long summary", "<details><summary>", "word word word word word word "),
    (
        "bullets",
        "## Issues\n\n",
        "- **Total #** ignores the discount in `src/cart.js:#`, so that a customer with a voucher pays the full price, although the receipt shows the voucher. Subtract it before tax, as the invoice does, and cover that with a test of its own, for both kinds of voucher.\n",
    ),
    ("nested quotes", "", ">"),
    ("nested lists", "", "- "),
    ("nested folds", "", "<details>"),
    ("nested tags", "", "<b><div>"),
    ("open brackets", "", "[a](<"),
    ("open emphasis", "", "*a _b "),
    ("open comments", "<div>", "<!-- <a b=\""),
    ("open fences", "", "```diff\n ```\n"),
    ("backticks", "", "`a``b```c "),
    ("attributes", "<div", " a#=b"),
    ("link definitions", "", "[a#]: https://example.com\n[a#]\n\n"),
];

pub fn run() -> bool {
    if cfg!(debug_assertions) {
        println!("This is a debug build. The target holds for --release.");
    }
    println!(
        "{:<18} {:>26}   {:>26}",
        "ms, best of 5", "read at 64, 128, 256 KB", "to_html at 64, 128, 256 KB"
    );
    let mut passed = true;
    for (name, start, piece) in SHAPES {
        let bodies = [64, 128, 256].map(|size| body(start, piece, size * KB));
        let read = bodies
            .each_ref()
            .map(|body| logins().iter().map(|login| reading(login, body)).fold(0.0, f64::max));
        let html = bodies.each_ref().map(|body| time(|| to_html(body)));
        let is_linear = |[small, _, large]: [f64; 3]| large < MOST_GROWTH * small.max(0.5);
        let is_met = read[2] < TARGET_MS && is_linear(read) && is_linear(html);
        let row = |times: [f64; 3]| times.map(|time| format!("{time:8.1}")).join(" ");
        println!("{name:<18} {}   {} {}", row(read), row(html), if is_met { "" } else { "MISS" });
        passed &= is_met;
    }
    for count in [1000, 2000] {
        let pull = threads(count);
        let items = queue::items(&pull, &ItemOverrides::default());
        let items: Vec<&Feedback> = items.iter().collect();
        let (listing, grouping) = (
            time(|| queue::items(&pull, &ItemOverrides::default())),
            time(|| queue::groups(&items, &ItemOverrides::default())),
        );
        println!("{count} threads in one file: items {listing:.1} ms, groups {grouping:.1} ms");
    }
    passed
}

fn body(start: &str, piece: &str, size: usize) -> String {
    let mut body = start.to_owned();
    let (marks, piece) = piece.split_at(piece.len() - piece.trim_start_matches('#').len());
    let mut count = 0;
    while body.len() < size {
        count += 1;
        body.extend([marks, &piece.replace('#', &count.to_string())]);
    }
    body
}

fn comment(login: &str, number: u32, body: String) -> Comment {
    let author = Author { login: login.to_owned(), is_bot: login != "reviewer-a", ..Author::default() };
    Comment { number: number.to_string(), author, body, ..Comment::default() }
}

fn reading(login: &str, body: &str) -> f64 {
    let review = Review { comment: comment(login, 1, body.to_owned()), ..Review::default() };
    let pull = Pull { reviews: vec![review], ..Pull::default() };
    time(|| queue::items(&pull, &ItemOverrides::default()))
}

/// Each is about something else, so that none joins a group and all must be compared.
fn threads(count: u32) -> Pull {
    let thread = |number: u32| Thread {
        id: number.to_string().as_str().into(),
        place: Place {
            path: "src/cart.js".into(),
            lines: Some(LineRange { start: number, end: number + 5 }),
            ..Place::default()
        },
        comments: vec![comment(
            logins()[number as usize % logins().len()],
            number,
            "Check a#x before b#x, or c#x and d#x lose e#x.".replace('#', &number.to_string()),
        )],
        ..Thread::default()
    };
    Pull { threads: (1..=count).map(thread).collect(), ..Pull::default() }
}

fn time<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}
