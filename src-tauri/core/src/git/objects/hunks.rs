//! Changed runs of lines, with no context.

use std::ops::Range;

use git2::DiffOptions;

use super::Read;

/// Lines count from 0. An empty range stands before the line that it starts at.
#[derive(Clone, Debug)]
pub(super) struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub(super) fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

pub(super) fn hunks(old: &[u8], new: &[u8]) -> Read<Vec<Hunk>> {
    let mut options = DiffOptions::new();
    options.context_lines(0).interhunk_lines(0).force_text(true).indent_heuristic(true);
    let patch = git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    let range = |start: u32, count: u32| {
        let start = (start - u32::from(count > 0)) as usize;
        start..start + count as usize
    };
    let hunk = |index| {
        let (it, _) = patch.hunk(index)?;
        Ok(Hunk { old: range(it.old_start(), it.old_lines()), new: range(it.new_start(), it.new_lines()) })
    };
    (0..patch.num_hunks()).map(hunk).collect()
}

/// `old` with only the chosen hunks of its change to `new`.
pub(super) fn apply<'a>(old: &[u8], new: &[u8], chosen: impl Iterator<Item = &'a Hunk>) -> Vec<u8> {
    let (old, new) = (lines(old), lines(new));
    let (mut result, mut next) = (Vec::new(), 0);
    for hunk in chosen {
        result.extend(&old[next..hunk.old.start]);
        result.extend(&new[hunk.new.clone()]);
        next = hunk.old.end;
    }
    result.extend(&old[next..]);
    result.into_iter().flat_map(|line: &[u8]| line.iter().copied()).collect()
}
