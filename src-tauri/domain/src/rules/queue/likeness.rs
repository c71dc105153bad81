//! How alike two items are, going by the words that carry their meaning.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use crate::model::{Feedback, LineRange};
use crate::reading::{self, Words};

/// Words that any review comment might hold.
const COMMON: &str = "about above add addressed again agent all also an and any applies are as at be \
    because been before being below better both but by can change code comment commit \
    consider could critical currently ditto do does dont ensure fix for from has have \
    here high how if in instead into is issue it its just like line lines low major make \
    may maybe medium might minor more my need needs nit nitpick no not now of on one \
    only or other please potential quick react same see severity should since so still \
    such suggested suggestion than that the then there these they think this those to \
    too up us use used useful using was we well what when where which while why will win \
    with would you your";

static IS_COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());

const OPPOSITES: &[(&[&str], &[&str])] = &[
    (&["add", "keep", "restore"], &["remove", "delete", "drop"]),
    (&["enable"], &["disable"]),
    (&["increase", "raise"], &["decrease", "reduce", "lower"]),
    (&["public"], &["private"]),
];

type Terms = BTreeSet<String>;

/// An item with its words, which are worked out only if it is compared.
pub(super) struct Comparable<'a> {
    pub item: &'a Feedback,
    pub title: Words,
    title_terms: OnceCell<Terms>,
    terms: OnceCell<Terms>,
    prose: OnceCell<Words>,
    names: OnceCell<Vec<Words>>,
    wording: OnceCell<String>,
}

impl<'a> Comparable<'a> {
    pub fn of(item: &'a Feedback) -> Self {
        let (title_terms, terms, prose, names, wording) = Default::default();
        Self { item, title: Words::of(&item.title), title_terms, terms, prose, names, wording }
    }

    /// The body without the line numbers that open a finding in a review, which move with every push.
    fn text(&self) -> &'a str {
        let body = &self.item.body;
        regex::regex!(r"^`[\d-]+`:").find(body).map_or(body, |lines| &body[lines.end()..])
    }

    pub fn wording(&self) -> &str {
        self.wording.get_or_init(|| reading::wording(self.text()))
    }

    fn prose(&self) -> &Words {
        self.prose.get_or_init(|| Words::of(&reading::prose(self.text())))
    }

    fn title_terms(&self) -> &Terms {
        self.title_terms.get_or_init(|| terms(&self.title))
    }

    fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| &terms(self.prose()) | self.title_terms())
    }

    /// "Same here" and "Why?" mean something different at each place.
    pub fn stands_alone(&self) -> bool {
        self.title_terms().len() >= 2
    }

    pub fn path(&self) -> Option<&'a str> {
        self.item.place.as_ref().map(|place| place.path.as_str())
    }

    pub fn lines(&self) -> Option<LineRange> {
        self.item.place.as_ref()?.best_lines()
    }

    /// Whether both have lines in one file, at most `slack` apart.
    pub fn is_near(&self, other: &Self, slack: u32) -> bool {
        let gap = |(a, b): (LineRange, LineRange)| a.start.max(b.start).saturating_sub(a.end.min(b.end));
        self.path() == other.path() && self.lines().zip(other.lines()).is_some_and(|both| gap(both) <= slack)
    }

    /// From 0 to 1.
    pub fn title_likeness(&self, other: &Self) -> f32 {
        likeness(self.title_terms(), other.title_terms(), 2)
    }

    /// From 0 to 1, and 0 unless they share `at_least` so many words.
    pub fn text_likeness(&self, other: &Self, at_least: usize) -> f32 {
        likeness(self.terms(), other.terms(), at_least)
    }

    /// Whether each is about a name that the other does not mention, as in "Missing null check on `user`"
    /// and "Missing null check on `order`". Outside code spans, a name shows as one word swapped for another.
    pub fn names_something_else(&self, other: &Self) -> bool {
        let has_own_name = |point: &Self, other: &Self| {
            let names = point.names.get_or_init(|| reading::code_spans(point.text()));
            names.iter().any(|name| !other.prose().has(&[name.as_str()]))
        };
        has_own_name(self, other) && has_own_name(other, self)
            || swaps_a_word(&self.title, &other.title)
            || swaps_a_word(self.prose(), other.prose())
    }

    /// "Add the retry" and "Remove the retry" share nearly every word, as do "Wait 3 s" and "Wait 9 s".
    pub fn opposes(&self, other: &Self) -> bool {
        let only = |point: &Self, these, those| point.title.has(these) && !point.title.has(those);
        let negates =
            |point: &Self| point.title.starts(&["dont", "do not", "never", "please dont", "please do not"]);
        let numbers =
            |point: &Self| point.title.iter().filter_map(|word| word.parse().ok()).collect::<Vec<u64>>();
        let (own, others) = (numbers(self), numbers(other));
        !own.is_empty() && !others.is_empty() && own != others
            || negates(self) != negates(other)
            || OPPOSITES
                .iter()
                .any(|&(a, b)| only(self, a, b) && only(other, b, a) || only(self, b, a) && only(other, a, b))
    }
}

/// Whether two texts are the same but for a few words of substance on each side.
fn swaps_a_word(a: &Words, b: &Words) -> bool {
    const FEW: usize = 3;
    let [a, b] =
        [a, b].map(|words| words.iter().filter(|it| !IS_COMMON.contains(it)).collect::<BTreeSet<_>>());
    let (only_a, only_b) = (a.difference(&b).count(), b.difference(&a).count());
    let shared = a.len() - only_a;
    [only_a, only_b].iter().all(|own| (1..=FEW.min(shared)).contains(own))
}

fn likeness(a: &Terms, b: &Terms, at_least: usize) -> f32 {
    let shared = a.intersection(b).count();
    if shared < at_least.max(1) { 0.0 } else { shared as f32 / ((a.len() * b.len()) as f32).sqrt() }
}

fn terms(words: &Words) -> Terms {
    let mut terms = Terms::new();
    for word in words.iter() {
        if word.chars().any(|letter| letter >= '\u{2e80}') {
            // Chinese and Japanese have no spaces, so pairs of characters stand in for words.
            terms.extend(word.chars().zip(word.chars().skip(1)).map(|(a, b)| String::from_iter([a, b])));
        } else if word.len() > 1
            && !word.starts_with(|c: char| c.is_ascii_digit())
            && !IS_COMMON.contains(word)
        {
            let stem = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending));
            terms.insert(stem.filter(|stem| stem.len() > 2).unwrap_or(word).to_owned());
        }
    }
    terms
}
