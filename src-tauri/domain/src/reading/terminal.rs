//! Text that is safe to print.

/// Removes control characters, apart from newline and tab, and the marks that reorder text.
pub fn to_terminal(text: &str) -> String {
    text.chars().filter(|&letter| is_shown(letter)).collect()
}

/// Whether the character changes the direction of text, and so can disguise what follows.
pub fn reorders(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_shown(letter: char) -> bool {
    matches!(letter, '\n' | '\t') || !(letter.is_control() || reorders(letter))
}
