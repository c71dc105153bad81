//! Follows a run of lines from one version of a file into another.
//!
//! A diff alone is not trusted, because it pairs equal lines wherever that makes it shortest. Where the
//! text stands more than once, the lines around it have to agree too.

use super::text::{Change, Span, Text, bordering, carry, carry_gap, changes, collide, find, has_words};

/// How far the lines above and below are compared.
const MAX_CONTEXT_LINES: usize = 50;
/// This many equal lines beside a text are no accident.
const MIN_AGREEING_LINES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Followed {
    At(Span),
    /// Holds what stands in its place, which is empty if it was removed.
    Changed(Span),
    Ambiguous(Vec<Span>),
}

/// How many lines agree above and below two places. Reaching the edge of both files counts too.
#[derive(Clone, Copy)]
struct Agreement {
    above: usize,
    below: usize,
}

impl Agreement {
    fn of(old: &[&[u8]], from: &Span, new: &[&[u8]], to: &Span) -> Self {
        Self {
            above: agreeing(old[..from.start].iter().rev(), new[..to.start].iter().rev()),
            below: agreeing(old[from.end..].iter(), new[to.end..].iter()),
        }
    }

    fn total(self) -> usize {
        self.above + self.below
    }

    /// Whether this agrees at least as well as `other`. Lines above name the code, so they count apart.
    fn covers(self, other: Self) -> bool {
        self.above >= other.above && self.total() >= other.total()
    }

    fn rivals(self, other: Self) -> bool {
        let wins = |mine: usize, theirs: usize| mine >= MIN_AGREEING_LINES && mine > theirs;
        self.total() >= other.total() || wins(self.above, other.above) || wins(self.below, other.below)
    }
}

fn agreeing<T: Eq>(mut old: impl Iterator<Item = T>, mut new: impl Iterator<Item = T>) -> usize {
    for count in 0..MAX_CONTEXT_LINES {
        match (old.next(), new.next()) {
            (None, None) => return MAX_CONTEXT_LINES.min(count + MIN_AGREEING_LINES),
            (old, new) if old != new => return count,
            _ => {}
        }
    }
    MAX_CONTEXT_LINES
}

/// Follows `span` of a whole old file.
pub fn follow(old: &[&[u8]], span: &Span, new: &[&[u8]]) -> Followed {
    if old == new {
        return Followed::At(span.clone());
    }
    let text = &old[span.clone()];
    let forward = changes(old, new);
    let backward: Vec<Change> =
        forward.iter().map(|change| Change { old: change.new.clone(), new: change.old.clone() }).collect();
    let agreement = |from: &Span, to: &Span| Agreement::of(old, from, new, to);
    let (were, are) = (find(old, text), find(new, text));

    // A copy that is at least as well explained by another old copy is not ours.
    let is_free = |to: &&Span| {
        carry(&backward, to).is_none_or(|from| !agreement(&from, to).covers(agreement(span, to)))
    };
    let mut free: Vec<Span> = are.iter().filter(is_free).cloned().collect();

    if let Some(at) = carry(&forward, span) {
        let ours = agreement(span, &at);
        free.retain(|to| agreement(span, to).rivals(ours));
        let is_claimed = were.iter().any(|from| {
            let claim = agreement(from, &at);
            let has_own = carry(&forward, from).is_some_and(|to| agreement(from, &to).covers(claim));
            !has_own && claim.rivals(ours)
        });
        if free.is_empty() && !is_claimed {
            return Followed::At(at);
        }
        free.push(at);
        free.sort_by_key(|span| span.start);
        return Followed::Ambiguous(free);
    }

    let hits: Vec<&Change> =
        bordering(&forward, span).iter().filter(|change| collide(&change.old, span)).collect();
    let is_inside = |change: &&Change| span.start <= change.old.start && change.old.end <= span.end;
    let was_edited_in_place = hits.iter().all(is_inside) && hits.iter().any(|change| !change.new.is_empty());
    if free.is_empty() || was_edited_in_place || !has_words(text) {
        let start = match hits.first() {
            Some(first) if first.old.start <= span.start => first.new.start,
            _ => carry_gap(&forward, span.start),
        };
        let end = match hits.last() {
            Some(last) if last.old.end >= span.end => last.new.end,
            _ => carry_gap(&forward, span.end - 1) + 1,
        };
        return Followed::Changed(start..end);
    }
    match (were.as_slice(), are.as_slice()) {
        ([_], [moved]) => Followed::At(moved.clone()),
        _ => Followed::Ambiguous(free),
    }
}

/// Where a line of `old`, counted from 1, stands in `new`. Nothing if it was changed, or if its place is in doubt.
pub fn moved_line(old: &[u8], line: u32, new: &[u8]) -> Option<u32> {
    let (old, new) = (Text::new(old).lines, Text::new(new).lines);
    let start = (line as usize).checked_sub(1).filter(|start| *start < old.len())?;
    match follow(&old, &(start..start + 1), &new) {
        Followed::At(span) => u32::try_from(span.end).ok(),
        Followed::Changed(_) | Followed::Ambiguous(_) => None,
    }
}

/// The lines that took the place of `span`, where the diff leaves no doubt about them.
pub fn replacement(old: &[&[u8]], span: &Span, new: &[&[u8]]) -> Option<Span> {
    let Followed::Changed(mut now) = follow(old, span, new) else { return None };
    for change in changes(old, new).iter().filter(|change| collide(&change.old, span)) {
        let (above, below) =
            (span.start.saturating_sub(change.old.start), change.old.end.saturating_sub(span.end));
        // A change that reaches past the span can be divided only if it replaced line for line.
        if above + below > 0 && change.old.len() != change.new.len() {
            return None;
        }
        now = now.start + above..now.end - below;
    }
    Some(now).filter(|now| !now.is_empty())
}

/// Follows the last lines of a fragment, which had `skipped` lines of its file above it.
pub fn follow_fragment(old: &[&[u8]], span: &Span, skipped: usize, new: &[&[u8]]) -> Followed {
    let (above, text) = (&old[..span.start], &old[span.clone()]);
    let score = |to: &Span| {
        let equal = above.iter().rev().zip(new[..to.start].iter().rev()).take(MAX_CONTEXT_LINES);
        let equal = equal.take_while(|(old, new)| old == new).count();
        equal + usize::from(skipped == 0 && equal == above.len() && equal == to.start)
    };
    let lead = &above[above.len().saturating_sub(MIN_AGREEING_LINES)..];
    let leads = if has_words(lead) { find(new, lead) } else { Vec::new() };

    let found = find(new, text);
    let best = found.iter().map(score).max().unwrap_or(0);
    let leaders: Vec<&Span> = found.iter().filter(|to| score(to) == best).collect();
    // With its context standing elsewhere, a lone copy may be another line that looks the same.
    let is_alone = found.len() == 1 && leads.is_empty() && has_words(text) && find(old, text).len() == 1;
    match leaders.as_slice() {
        [] => {
            let start = if let [lead] = leads.as_slice() { lead.end } else { skipped + span.start };
            Followed::Changed(start..start + text.len())
        }
        [only] if is_alone || best >= lead.len().max(1) => Followed::At((*only).clone()),
        _ => Followed::Ambiguous(found),
    }
}
