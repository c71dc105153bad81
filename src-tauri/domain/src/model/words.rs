//! Small pieces of English.

/// "1 commit", "3 replies", "2 fixes".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) if noun.ends_with('x') => format!("{number} {noun}es"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// "a, b and c".
pub fn and_list(parts: &[String]) -> String {
    match parts {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}
