//! The points that were declined more than once in a repository, each with a rule that would match it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::{Record, count_pulls};
use crate::model::{Decision, Suppression, one_line};
use crate::reading::Words;
use crate::rules::queue::{proposed_suppression, same_point};

/// A word of a title leads to this many points, the latest to have used it.
const POINTS_PER_WORD: usize = 32;
/// A decline is compared with this many points, and a point's rule is chosen from as many declines.
const CANDIDATES: usize = 6;

pub struct Repeat<'a> {
    /// Newest first, and at least two.
    pub declines: Vec<&'a Record>,
}

impl Repeat<'_> {
    pub fn pulls(&self) -> u32 {
        count_pulls(&self.declines)
    }

    /// How many of the declines one of these rules matches.
    pub fn matched_by(&self, rules: &[Suppression]) -> u32 {
        let is_matched = |record: &&&Record| rules.iter().any(|rule| rule.matches(&record.feedback));
        self.declines.iter().filter(is_matched).count() as u32
    }

    /// The rule that matches most of the declines that `existing` leaves. None if it leaves none.
    pub fn rule(&self, existing: &[Suppression]) -> Option<Suppression> {
        let reason = self.declines.iter().find_map(|record| record.reply.as_deref()).unwrap_or_default();
        let reason = one_line(reason);
        let left = self.declines.iter().filter(|it| !existing.iter().any(|rule| rule.matches(&it.feedback)));
        let proposed = left.take(CANDIDATES).map(|record| proposed_suppression(&record.feedback, &reason));
        proposed.min_by_key(|rule| Reverse(self.matched_by(std::slice::from_ref(rule))))
    }
}

/// The most repeated first. Rules belong to a repository, so declines are compared only within one.
pub fn repeats<'a>(records: &[&'a Record]) -> Vec<Repeat<'a>> {
    let is_judged = |record: &&Record| record.decision == Some(Decision::Decline) && !record.was_moot;
    let mut declines: Vec<&Record> = records.iter().copied().filter(is_judged).collect();
    declines.sort_by_key(|record| Reverse(record.at()));

    let mut points: Vec<Repeat> = Vec::new();
    let mut by_word: HashMap<(String, String), Vec<usize>> = HashMap::new();
    for record in declines {
        let (repo, title) = (record.pull.repo.to_lowercase(), Words::of(&record.feedback.title));
        let words: Vec<_> = title.iter().map(|word| (repo.clone(), word.to_owned())).collect();
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        let users = words.iter().filter_map(|word| by_word.get(word));
        for &point in users.flat_map(|points| points.iter().rev().take(POINTS_PER_WORD)) {
            *shared.entry(point).or_default() += 1;
        }
        let mut closest: Vec<(usize, usize)> = shared.into_iter().collect();
        closest.sort_by_key(|&(_, words)| Reverse(words));
        let mut candidates = closest.into_iter().take(CANDIDATES).map(|(point, _)| point);
        match candidates.find(|&point| same_point(&points[point].declines[0].feedback, &record.feedback)) {
            Some(point) => points[point].declines.push(record),
            None => {
                words.into_iter().for_each(|word| by_word.entry(word).or_default().push(points.len()));
                points.push(Repeat { declines: vec![record] });
            }
        }
    }
    points.retain(|point| point.declines.len() > 1);
    points.sort_by_cached_key(|point| Reverse((point.declines.len(), point.pulls())));
    points
}
