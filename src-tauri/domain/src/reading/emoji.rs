//! The emoji that review bots write as shortcodes, such as `:warning:`.

const EMOJI: &[(&str, &str)] = &[
    ("+1", "👍"),
    ("-1", "👎"),
    ("art", "🎨"),
    ("bangbang", "‼️"),
    ("books", "📚"),
    ("boom", "💥"),
    ("broom", "🧹"),
    ("bug", "🐛"),
    ("bulb", "💡"),
    ("chart_with_downwards_trend", "📉"),
    ("chart_with_upwards_trend", "📈"),
    ("construction", "🚧"),
    ("dog", "🐶"),
    ("exclamation", "❗"),
    ("eyes", "👀"),
    ("fire", "🔥"),
    ("gear", "⚙️"),
    ("green_circle", "🟢"),
    ("hammer_and_wrench", "🛠️"),
    ("heart", "❤️"),
    ("heavy_check_mark", "✔️"),
    ("information_source", "ℹ️"),
    ("large_blue_circle", "🔵"),
    ("lock", "🔒"),
    ("loudspeaker", "📢"),
    ("mag", "🔍"),
    ("memo", "📝"),
    ("no_entry", "⛔"),
    ("no_entry_sign", "🚫"),
    ("orange_circle", "🟠"),
    ("package", "📦"),
    ("pencil2", "✏️"),
    ("question", "❓"),
    ("recycle", "♻️"),
    ("red_circle", "🔴"),
    ("robot", "🤖"),
    ("rocket", "🚀"),
    ("rotating_light", "🚨"),
    ("shield", "🛡️"),
    ("smile", "😄"),
    ("snowflake", "❄️"),
    ("sparkles", "✨"),
    ("stop_sign", "🛑"),
    ("tada", "🎉"),
    ("test_tube", "🧪"),
    ("thinking", "🤔"),
    ("thumbsdown", "👎"),
    ("thumbsup", "👍"),
    ("umbrella", "☔"),
    ("warning", "⚠️"),
    ("white_check_mark", "✅"),
    ("white_circle", "⚪"),
    ("wrench", "🔧"),
    ("x", "❌"),
    ("yellow_circle", "🟡"),
    ("zap", "⚡"),
];

/// Replaces the known shortcodes that stand apart, so that `a::x::b` and addresses stay as they are.
pub fn expand(text: &str) -> String {
    let (mut expanded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once(':') {
        expanded.push_str(before);
        let stands_apart = !expanded.ends_with(|c: char| c.is_ascii_graphic() && c != '(');
        let known = after.split_once(':').filter(|_| stands_apart).and_then(|(name, after)| {
            EMOJI.iter().find(|(known, _)| *known == name).map(|(_, emoji)| (*emoji, after))
        });
        let (shown, after) = known.unwrap_or((":", after));
        expanded.push_str(shown);
        rest = after;
    }
    expanded + rest
}

/// Whether this could stand between a shortcode's colons.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+-".contains(&byte))
}

pub fn ends_with_shortcode(text: &str) -> bool {
    let shortcode = text.strip_suffix(':').and_then(|text| text.rsplit_once(':'));
    shortcode.is_some_and(|(before, name)| is_name(name) && !before.ends_with(char::is_alphanumeric))
}
