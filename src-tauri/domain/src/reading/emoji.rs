//! The emoji that review bots write as shortcodes, such as `:warning:`.

/// Replaces the known shortcodes that stand apart, so that `a::x::b` and addresses stay as they are.
pub fn expand(text: &str) -> String {
    let (mut expanded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once(':') {
        expanded.push_str(before);
        let stands_apart = !expanded.ends_with(|c: char| c.is_ascii_graphic() && c != '(');
        let known = after
            .split_once(':')
            .filter(|_| stands_apart)
            .and_then(|(name, after)| emojis::get_by_shortcode(name).map(|emoji| (emoji.as_str(), after)));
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
