//! What one sentence does: whether it only greets, describes, warns, clears a change or takes a point back.

use super::vocabulary::Words;

/// The sentences and lines of a text, each with its closing mark and the space after it.
pub fn of(text: &str) -> impl Iterator<Item = &str> {
    let mut follows_mark = false;
    text.split_inclusive(move |letter: char| {
        let ends = letter == '\n' || follows_mark && letter == ' ';
        follows_mark = matches!(letter, '.' | '!' | '?');
        ends
    })
}

/// Whether every word is in one of the lists, or is a number.
pub fn is_made_of(words: &Words, lists: &[&str]) -> bool {
    words.iter().all(|word| {
        word.bytes().all(|byte| byte.is_ascii_digit()) || lists.iter().any(|list| is_in(list, word))
    })
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a greeting, a compliment or a heading would fit any review.
pub fn is_generic(sentence: &str) -> bool {
    const TOPICS: &str = "hi hey hello thanks thank lgtm good great nice review reviewed overview summary \
        approvability analyzing analysing analysis feedback things thoughts notes comments remarks \
        questions points nits issue issues findings suggestions";
    const PADDING: &str = "a all and are by changes ci claude code copilot couple failure failures few for \
        found general greptile have here heres i is ive job just left look looking looks me much my of on \
        overall pr pull quick report request results small so some the there this three to two very work \
        you your";
    if sentence.len() > 100 || sentence.contains('?') {
        return false;
    }
    let unaddressed: Vec<&str> = sentence.split_whitespace().filter(|word| !word.starts_with('@')).collect();
    let words = Words::of(&unaddressed.join(" "));
    let only_thanks = words.starts(&["thanks for", "thank you for", "thanks a lot for"])
        && !sentence.contains([',', ';', ':', '—', '–'])
        && !sentence.contains(" - ")
        && !words.has(CONTRASTS)
        && !words.has(DEMANDS);
    only_thanks || words.iter().any(|word| is_in(TOPICS, word)) && is_made_of(&words, &[TOPICS, PADDING])
}

const CONTRASTS: &[&str] = &["but", "however", "although", "though", "unfortunately", "except"];

/// These ask wherever they stand.
const DEMANDS: &[&str] = &[
    "please",
    "before merge",
    "before merging",
    "before this is merged",
    "before it can be merged",
    "before this can be merged",
    "not safe to merge",
    "unsafe to merge",
    "not ready to merge",
    "do not merge",
    "dont merge",
    "not be merged",
];

/// These warn, unless the sentence tells what the pull request does about them.
const WARNINGS: &[&str] = &[
    "must",
    "should",
    "needs to",
    "need to",
    "needs a",
    "consider",
    "recommend",
    "suggest",
    "suggests",
    "make sure",
    "however",
    "will fail",
    "will break",
    "will lose",
    "will throw",
    "would fail",
    "would break",
    "could cause",
    "can cause",
    "could lead",
    "can lead",
    "would lead",
    "breaks",
    "crash",
    "crashes",
    "leaks",
    "data loss",
    "race condition",
    "vulnerability",
    "vulnerable",
    "regression in",
    "a regression",
    "a bug",
    "critical issue",
    "critical issues",
    "critical bug",
    "is missing",
    "are missing",
    "lacks",
    "incorrect",
    "is wrong",
    "is broken",
    "not updated",
];

/// Whether it opens with a verb that asks for a change.
pub fn gives_order(words: &Words) -> bool {
    const ORDERS: &str = "add avoid bump call change check clean convert cover delete do document dont drop \
        ensure explain extract fix guard handle inline just keep limit log make mention move prefer put rebase \
        refactor remove rename replace return reuse revert reword set simplify split squash test try update use \
        validate wrap write";
    words.iter().next().is_some_and(|first| is_in(ORDERS, first))
}

/// Whether it orders, demands, warns or has a "but".
pub fn wants_something(words: &Words) -> bool {
    gives_order(words) || [DEMANDS, WARNINGS, CONTRASTS].iter().any(|phrases| words.has(phrases))
}

/// Whether a sentence tells what the pull request does.
fn describes(words: &Words) -> bool {
    const SUBJECTS: &[&str] = &[
        "this pr",
        "this pull request",
        "this change",
        "the pr",
        "the change",
        "the changes",
        "these changes",
    ];
    const VERBS: &str = "adds added fixes fixed implements implemented introduces updates updated \
        removes removed replaces refactors refactored prevents ensures improves resolves addresses";
    words.starts(SUBJECTS) || words.iter().next().is_some_and(|word| is_in(VERBS, word))
}

/// Whether a sentence of a bot's summary asks for something or warns of it.
pub fn raises_concern(sentence: &str) -> bool {
    const ABOUT_THE_BOT: &[&str] =
        &["let me know", "let us know", "feel free", "react with", "please click", "try again", "share your"];
    const HARMLESS: &[&str] =
        &["should be safe", "should be fine", "should now", "should improve", "no longer"];
    const HARMS: &[&str] =
        &["will fail", "will break", "will lose", "introduces a bug", "introduces a regression"];
    let words = Words::of(sentence);
    let mut after_contrast = words.iter().skip_while(|word| !CONTRASTS.contains(word)).peekable();
    if words.has(ABOUT_THE_BOT) {
        false
    } else if after_contrast.peek().is_some() {
        let clause = Words::of(&after_contrast.collect::<Vec<_>>().join(" "));
        words.has(DEMANDS) || clause.has(WARNINGS)
    } else if denies_faults(&words) {
        false
    } else if describes(&words) {
        words.has(DEMANDS) || words.has(HARMS)
    } else {
        words.has(DEMANDS) || words.has(WARNINGS) && !words.has(HARMLESS)
    }
}

/// Whether a sentence is like "No blocking defects found" and says nothing more.
pub fn denies_faults(words: &Words) -> bool {
    const FAULTS: &str = "issue issues defects bugs problems concerns regressions vulnerabilities changes";
    const PADDING: &str = "no i we see have found identified detected there are were blocking critical major \
        new security significant or in this the pr needed required that need to must should be fixed \
        addressed before merge merging";
    words.has(&["no"])
        && words.iter().any(|word| is_in(FAULTS, word))
        && is_made_of(words, &[FAULTS, PADDING])
}

/// Whether a sentence only approves of the change or tells what it does.
pub fn only_approves(sentence: &str) -> bool {
    const APPROVALS: &[&str] =
        &["correctly fixed", "been fixed", "been addressed", "been resolved", "looks good", "look good"];
    let words = Words::of(sentence);
    let is_approving =
        describes(&words) || words.has(APPROVALS) && !words.has(&["not", "only", "some", "most"]);
    is_generic(sentence)
        || denies_faults(&words)
        || is_approving && !words.has(CONTRASTS) && !raises_concern(sentence)
}

/// Whether a person takes their point back in so many words, and puts no other in its place.
pub fn retracts(text: &str) -> bool {
    !retractions(text).is_empty()
}

/// The numbers of a list's points that the text takes back, as "Never mind 2 and 3" does.
pub fn retracted_numbers(text: &str) -> Vec<u32> {
    retractions(text).iter().flat_map(|clause| clause.iter().filter_map(|word| word.parse().ok())).collect()
}

/// The clauses that take something back. There are none if another clause asks for anything.
fn retractions(text: &str) -> Vec<Words> {
    const RETRACTIONS: &[&str] = &[
        "never mind",
        "nevermind",
        "nvm",
        "ignore",
        "disregard",
        "scratch that",
        "withdraw",
        "withdrawn",
        "withdrawing",
        "retract",
        "take that back",
        "take it back",
    ];
    const PADDING: &str = "never mind nevermind nvm ignore disregard scratch withdraw withdrawn withdrawing \
        retract take back i ill me my it that this the comment suggestion request remark above earlier \
        previous please just so then ok okay oh ah actually sorry you can feel free to youre right point points \
        item items number and about";
    const MORE: &[&str] =
        &["instead", "meant", "rather", "also", "still", "please", "could you", "can you", "lets"];

    let is_retraction = |clause: &Words| {
        // "Ignore it" can be advice on a warning or a file.
        clause.has(RETRACTIONS) && !clause.has(&["ignore it", "ignore the"]) && is_made_of(clause, &[PADDING])
    };
    let asks = |clause: &Words| {
        [MORE, CONTRASTS, WARNINGS].iter().any(|phrases| clause.has(phrases)) || gives_order(clause)
    };
    if text.len() > 400 || text.contains('?') {
        return Vec::new();
    }
    let clauses = of(text).flat_map(|sentence| sentence.split([',', ';', ':', '—', '–']));
    let (retractions, others): (Vec<Words>, Vec<Words>) =
        clauses.flat_map(|clause| clause.split(" - ")).map(Words::of).partition(is_retraction);
    if others.iter().any(asks) { Vec::new() } else { retractions }
}
