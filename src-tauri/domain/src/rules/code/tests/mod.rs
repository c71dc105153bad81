//! Tests of the rules about code.

mod anchors;
mod diffs;
mod properties;
mod replays;
mod shown;
mod suggestions;

use super::memory::MemoryHistory;
use super::{Applied, apply};
use crate::model::{Blob, FileEdit, Place, ProposedChange};

/// `"a b"` is a file of two lines.
fn file(words: &str) -> String {
    words.split_whitespace().map(|word| format!("{word}\n")).collect()
}

fn suggest(lines: &[&str]) -> ProposedChange {
    ProposedChange::Suggestions(vec![lines.iter().map(|&line| line.to_owned()).collect()])
}

fn edit(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> FileEdit {
    let [before, after] = [before.as_ref(), after.as_ref()].map(|bytes| Some(Blob::file(bytes)));
    FileEdit { path: "f.txt".to_owned(), before, after }
}

impl MemoryHistory {
    fn apply(&self, place: &Place, change: &ProposedChange) -> Applied {
        apply(Some(place), change, &self.branch, self)
    }

    fn already_in(&self, index: usize) -> Applied {
        Applied::Already { commit: Some(self.branch.commits[index].clone()) }
    }
}

#[track_caller]
fn assert_writes(applied: Applied, expected: impl AsRef<[u8]>, case: &str) {
    let Applied::Patch(patch) = applied else { panic!("{case}: {applied:?}") };
    let written: Vec<_> =
        patch.iter().map(|edit| edit.after.as_ref().unwrap().bytes.escape_ascii().to_string()).collect();
    assert_eq!(written, [expected.as_ref().escape_ascii().to_string()], "{case}");
}

#[track_caller]
fn assert_refused(applied: Applied, words: &str) {
    assert!(matches!(&applied, Applied::Refused(reason) if reason.contains(words)), "{words}: {applied:?}");
}
