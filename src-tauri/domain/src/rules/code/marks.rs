//! Marks the words in which two lines differ, with a bound on the work for a whole patch.

use super::text::{Span, changes, number};

/// Longer lines are generated ones, which are not worth a search.
const MAX_SEARCHED_BYTES: usize = 1_000;
/// Words times words, summed over a patch: some thousands of ordinary lines.
const BUDGET: usize = 4_000_000;

type Marks = Vec<(u32, u32)>;

/// Past its budget, and on long lines, it marks from the first word that differs to the last.
pub struct Marker {
    budget: usize,
}

impl Default for Marker {
    fn default() -> Self {
        Self { budget: BUDGET }
    }
}

impl Marker {
    /// Lines that have little in common get no marks, which would cover nearly all of them.
    pub fn marks(&mut self, old: &str, new: &str) -> (Marks, Marks) {
        let is_short = old.len().max(new.len()) <= MAX_SEARCHED_BYTES;
        let (old, new) = (words(old), words(new));
        let found: Vec<(Span, Span)> = match self.budget.checked_sub(old.len().saturating_mul(new.len())) {
            Some(left) if is_short => {
                self.budget = left;
                changes(&old, &new).into_iter().map(|change| (change.old, change.new)).collect()
            }
            Some(_) | None => vec![middle(&old, &new)],
        };
        let weight = |words: &[&str]| words.iter().map(|word| word.trim().len()).sum::<usize>();
        let kept = weight(&old) - found.iter().map(|(span, _)| weight(&old[span.clone()])).sum::<usize>();
        if 3 * kept < weight(&old).min(weight(&new)) {
            return Default::default();
        }
        let mark = |words: &[&str], span: &Span| {
            let offset =
                |end: usize| number(words[..end].iter().map(|word| word.encode_utf16().count()).sum());
            (!span.is_empty()).then(|| (offset(span.start), offset(span.end)))
        };
        (
            found.iter().filter_map(|(span, _)| mark(&old, span)).collect(),
            found.iter().filter_map(|(_, span)| mark(&new, span)).collect(),
        )
    }
}

/// What is left of each side without their common start and end.
fn middle(old: &[&str], new: &[&str]) -> (Span, Span) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start..old.len() - end, start..new.len() - end)
}

/// Names and numbers stay whole, and every other character stands alone, as suits code.
fn words(mut line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = line.chars().next() {
        let name = line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len());
        let (word, rest) = line.split_at(name.max(first.len_utf8()));
        words.push(word);
        line = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_budget_gives_one_wider_mark() {
        let (old, new) = ("let total = add(a, 1, b);", "let total = add(x, 1, y);");
        let mut marker = Marker { budget: words(old).len() * words(new).len() };
        assert_eq!(marker.marks(old, new).1, [(16, 17), (22, 23)]);
        assert_eq!(marker.marks(old, new).1, [(16, 23)]);
    }

    #[test]
    fn a_long_line_is_marked_without_a_search() {
        let line = |word: &str| format!("{0}{word};{0}", "a,".repeat(100_000));
        let mut marker = Marker::default();
        assert_eq!(
            marker.marks(&line("old"), &line("newer")),
            (vec![(200_000, 200_003)], vec![(200_000, 200_005)])
        );
        assert_eq!(marker.budget, BUDGET);
    }
}
