//! Finds renamed files by git's measure. libgit2 counts lines where git counts bytes, and so sees others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::hunks::lines;
use super::trees::{Changes, Entry, GitPath};
use super::{Objects, Read};
use crate::model::Blob;

/// Git's threshold is 50 percent. Its versions differ slightly, so a score near that is in doubt.
const NEAR_THRESHOLD: RangeInclusive<usize> = 46..=53;
const IDENTICAL: usize = 101;
const CHUNK_BYTES: usize = 64;
const MOST_PAIRS: usize = 250_000;

#[derive(Debug, Default)]
pub(super) struct Renames {
    /// The likeliest new path, by the old one.
    pub moved: BTreeMap<GitPath, GitPath>,
    /// Old paths for which git might find another new path, or none.
    pub in_doubt: BTreeSet<GitPath>,
}

impl Renames {
    pub fn may_have_moved(&self, path: &GitPath) -> bool {
        self.moved.contains_key(path) || self.in_doubt.contains(path)
    }

    /// Each pair is a score, an old path and a new one.
    fn settle(&mut self, mut pairs: Vec<(usize, &GitPath, &GitPath)>) {
        let mut uses = HashMap::<&GitPath, usize>::new();
        pairs
            .iter()
            .flat_map(|&(_, old, new)| [old, new])
            .for_each(|path| *uses.entry(path).or_default() += 1);
        pairs.sort_by_key(|&(score, ..)| Reverse(score));
        let mut taken = BTreeSet::new();
        for (score, old, new) in pairs {
            if NEAR_THRESHOLD.contains(&score) || uses[old] > 1 || uses[new] > 1 {
                self.in_doubt.insert(old.clone());
            }
            if !self.moved.contains_key(old) && taken.insert(new) {
                self.moved.insert(old.clone(), new.clone());
            }
        }
    }
}

impl Objects {
    pub(super) fn renames(&self, changes: &Changes) -> Read<Renames> {
        let (mut gone, mut added) = (Vec::new(), Vec::new());
        for (path, change) in changes {
            match *change {
                (Some(entry), None) => gone.push((path, entry)),
                (None, Some(entry)) => added.push((path, entry)),
                (Some(_), Some(_)) | (None, None) => {}
            }
        }
        let mut renames = Renames::default();
        let mut by_content = HashMap::<_, Vec<_>>::new();
        added.iter().for_each(|&(path, entry)| by_content.entry(entry.id).or_default().push(path));
        let mut pairs = Vec::new();
        for &(old, entry) in &gone {
            // Two rivals show the doubt as well as a thousand.
            let twins = by_content.get(&entry.id).into_iter().flatten().take(2);
            pairs.extend(twins.map(|&new| (IDENTICAL, old, new)));
        }
        renames.settle(pairs);
        let taken: BTreeSet<_> = renames.moved.values().collect();
        added.retain(|(path, _)| !taken.contains(path));
        gone.retain(|(path, _)| !renames.moved.contains_key(*path));

        match gone.len() * added.len() {
            0 => {}
            1..=MOST_PAIRS => renames.settle(self.alike(&gone, &added)?),
            _ => renames.in_doubt.extend(gone.into_iter().map(|(path, _)| path.clone())),
        }
        Ok(renames)
    }

    fn alike<'a>(
        &self,
        gone: &[(&'a GitPath, Entry)],
        added: &[(&'a GitPath, Entry)],
    ) -> Read<Vec<(usize, &'a GitPath, &'a GitPath)>> {
        let read = |&(path, entry): &(&'a GitPath, Entry)| Ok((path, Chunks::of(&self.blob(entry)?)));
        let gone: Vec<_> = gone.iter().map(read).collect::<Read<_>>()?;
        let mut pairs = Vec::new();
        for file in added {
            let (new, chunks) = read(file)?;
            let scored = gone.iter().map(|(old, other)| (chunks.percent_shared(other), *old, new));
            pairs.extend(scored.filter(|(score, ..)| score >= NEAR_THRESHOLD.start()));
        }
        Ok(pairs)
    }
}

/// A file as git compares it: its lines, cut at 64 bytes, with how many bytes each accounts for.
struct Chunks {
    size: usize,
    is_unread: bool,
    bytes: HashMap<Vec<u8>, usize>,
}

impl Chunks {
    fn of(blob: &Blob) -> Self {
        let mut bytes = HashMap::new();
        for line in lines(&blob.bytes) {
            // Git leaves a carriage return out of what is shared, though not out of the size.
            let line =
                line.strip_suffix(b"\r\n").map_or_else(|| line.to_vec(), |text| [text, b"\n"].concat());
            line.chunks(CHUNK_BYTES)
                .for_each(|chunk| *bytes.entry(chunk.to_vec()).or_default() += chunk.len());
        }
        let size = blob.unread.map_or(blob.bytes.len(), |size| size as usize);
        Self { size, is_unread: blob.unread.is_some(), bytes }
    }

    fn percent_shared(&self, other: &Self) -> usize {
        if self.is_unread || other.is_unread {
            // Their sizes can rule a rename out. Otherwise it is in doubt.
            let most = self.size.min(other.size) * 100 / self.size.max(other.size);
            return most.min(*NEAR_THRESHOLD.start());
        }
        let shared = self.bytes.iter().filter_map(|(chunk, count)| Some(count.min(other.bytes.get(chunk)?)));
        shared.sum::<usize>() * 100 / self.size.max(other.size).max(1)
    }
}
