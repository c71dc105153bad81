//! Analysis files: the truth about advice, decisions and their execution, shared with other tools.

mod body;
mod fingerprints;
mod folders;
mod front;
mod key;
mod markdown;
mod read;
mod rename;
mod spellings;
#[cfg(test)]
mod tests;
mod watch;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use self::front::Front;
use self::read::Document;
use super::{Lock, files};
use crate::log::locked;
use crate::model::{
    Analysis, AnalysisFile, CommitId, Decided, Decision, Feedback, GITHUB_COM, ItemId, Outcome, Problem,
    ProblemCode, Pull, PullKey, Result, Timestamp, Verdict,
};
use crate::rules::queue::differs_from_quote;
use crate::trace::OrLog;

pub use self::fingerprints::FileFingerprints;
pub use self::watch::{ChangedFolders, Watcher};

/// Stands in `redress_request` for a request whose digest nobody recorded, and so matches no request.
const EARLIER_REQUEST: &str = "earlier";
/// Past this many files the cache is emptied, so that memory holds only those in use.
const CACHED_FILES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Analyses {
    root: PathBuf,
    fingerprints: Arc<FileFingerprints>,
}

impl Analyses {
    pub fn new(root: PathBuf) -> Self {
        Self::sharing(root, Arc::default())
    }

    /// While one of those that share `fingerprints` watches, the others need not look at unchanged files.
    pub fn sharing(root: PathBuf, fingerprints: Arc<FileFingerprints>) -> Self {
        Self { root, fingerprints }
    }

    /// Changes when the pull request's files do. It means nothing to another build.
    pub fn fingerprint(&self, pull: &PullKey) -> Result<u64> {
        self.fingerprints.of(&self.root, &pull.repo, pull.number)
    }

    /// One for each pull request, which changes when a file of it is added, removed or replaced. It is far cheaper
    /// than `fingerprint`.
    pub fn folder_fingerprints(&self, pulls: &[&PullKey]) -> Vec<u64> {
        fingerprints::of_folders(&self.root, pulls)
    }

    /// The item's file, or where it would be made.
    pub fn path(&self, pull: &PullKey, id: &ItemId) -> PathBuf {
        folders::file(&self.root, pull, id)
    }

    pub fn read(&self, pull: &PullKey, id: &ItemId) -> Option<AnalysisFile> {
        folders::check(pull, id).ok()?;
        read_file(pull, id, self.path(pull, id))
    }

    pub fn read_all(&self, pull: &PullKey) -> Result<BTreeMap<ItemId, AnalysisFile>> {
        let files = folders::files(&self.root, &pull.repo, pull.number)?.into_iter().rev();
        Ok(files
            .filter_map(|(id, path)| read_file(pull, &id, path))
            .map(|file| (file.id.clone(), file))
            .collect())
    }

    /// Every pull request that has files. One whose files name no host is taken to be on github.com.
    pub fn pulls(&self) -> Vec<PullKey> {
        self.pulls_where(|_, _| true)
    }

    /// `keep` gets each repository, in lower case, and number before any file is read.
    pub fn pulls_where(&self, keep: impl Fn(&str, u64) -> bool) -> Vec<PullKey> {
        let mut found = BTreeMap::new();
        for (repo, number) in folders::all(&self.root) {
            found.entry((repo.to_lowercase(), number)).or_insert(repo);
        }
        found.retain(|(repo, number), _| keep(repo, *number));
        let named = |((_, number), repo): ((String, u64), String)| {
            self.fingerprints.named(&self.root, &repo, number, || self.named_in(&repo, number))
        };
        found.into_iter().flat_map(named).collect()
    }

    fn named_in(&self, repo: &str, number: u64) -> Vec<PullKey> {
        let host_of = |path: &Path| {
            let source = files::read(path).or_log()??;
            read::host(&Front::split(&source).ok()?.0.keys().ok()?)
        };
        let files = folders::files(&self.root, repo, number).or_log().unwrap_or_default();
        let mut hosts: BTreeSet<String> = files.iter().filter_map(|(_, path)| host_of(path)).collect();
        if hosts.is_empty() && !files.is_empty() {
            hosts.insert(GITHUB_COM.to_owned());
        }
        hosts.into_iter().map(|host| PullKey { host, repo: repo.to_owned(), number }).collect()
    }

    /// Creates the file or renews its advice. Any decision stays.
    pub fn write_verdict(&self, pull: &Pull, item: &Feedback, verdict: &Verdict) -> Result<()> {
        let mut file = self.open_or_create(pull, item)?;
        // The verdict renews the file's copy of the comment, which told what another tool decided on.
        let is_edited = file.analysis.comment.as_ref().is_some_and(|quoted| differs_from_quote(item, quoted));
        if let Some(decided) = file.analysis.decided.take().filter(|it| it.request.is_none() && is_edited) {
            file.document.set_details(&Decided { request: Some(EARLIER_REQUEST.to_owned()), ..decided });
        }
        file.document.set_verdict(item, verdict).map_err(|reason| Problem::malformed(&file.path, reason))?;
        file.save()
    }

    /// Takes back advice that the rules gave and can no longer prove at `head`.
    pub fn withdraw_verdict(&self, pull: &Pull, item: &Feedback, head: &CommitId) -> Result<()> {
        let Some(mut file) = self.open(&pull.key, &item.id)?.filter(|file| file.analysis.by_rules) else {
            return Ok(());
        };
        file.document.withdraw_verdict(head);
        if file.document.is_bare() {
            // Other tools analyse only the items that have no file.
            return file.remove();
        }
        file.save()
    }

    /// A decision with no time is made now.
    pub fn decide(&self, pull: &Pull, item: &Feedback, decided: &Decided) -> Result<()> {
        let mut file = self.open_or_create(pull, item)?;
        file.document.decide(decided);
        file.save()
    }

    /// Changes the reply that is stored with a decision. Without a decision it does nothing.
    pub fn set_reply(&self, pull: &PullKey, id: &ItemId, reply: Option<&str>) -> Result<()> {
        self.change_details(pull, id, |decided| decided.reply = reply.map(str::to_owned))
    }

    /// Changes which fix a decision to implement stands for.
    pub fn set_fix(&self, pull: &PullKey, id: &ItemId, fix: String) -> Result<()> {
        self.change_details(pull, id, |decided| {
            decided.fix = Some(fix).filter(|_| decided.outcome == Outcome::Implement)
        })
    }

    /// Only Done takes a 👍.
    pub fn set_thumbs_up(&self, pull: &PullKey, id: &ItemId, add: bool) -> Result<()> {
        self.change_details(pull, id, |decided| decided.thumbs_up = add && decided.outcome == Outcome::Done)
    }

    pub fn set_skips_reply(&self, pull: &PullKey, id: &ItemId, skips: bool) -> Result<()> {
        self.change_details(pull, id, |decided| decided.skips_reply = skips)
    }

    /// Records that another tool's decision was made before the reviewer edited the request.
    pub fn outdate_decision(&self, pull: &PullKey, id: &ItemId) -> Result<()> {
        self.change_details(pull, id, |decided| {
            if decided.request.as_deref().is_none_or(str::is_empty) {
                decided.request = Some(EARLIER_REQUEST.to_owned());
            }
        })
    }

    fn change_details(&self, pull: &PullKey, id: &ItemId, change: impl FnOnce(&mut Decided)) -> Result<()> {
        let Some(mut file) = self.open(pull, id)? else { return Ok(()) };
        let Some(mut decided) = file.analysis.decided.take() else { return Ok(()) };
        change(&mut decided);
        file.document.set_details(&decided);
        file.save()
    }

    /// For an item that the person has deleted.
    pub fn remove(&self, pull: &PullKey, id: &ItemId) -> Result<()> {
        self.open(pull, id)?.map_or(Ok(()), LockedFile::remove)
    }

    pub fn reset(&self, pull: &PullKey, id: &ItemId) -> Result<()> {
        let Some(mut file) = self.open(pull, id)? else { return Ok(()) };
        file.document.reset();
        file.save()
    }

    /// Records that `decision` was carried out, if the file still holds it.
    pub fn mark_executed(
        &self,
        pull: &PullKey,
        id: &ItemId,
        decision: Decision,
        at: Timestamp,
    ) -> Result<()> {
        let holds_it =
            |file: &LockedFile| file.analysis.decided.as_ref().is_some_and(|now| now.decision() == decision);
        let Some(mut file) = self.open(pull, id)?.filter(holds_it) else {
            let cause = format!("The decision on {id} was changed while it was being carried out.");
            return Err(Problem::new(ProblemCode::PreviewChanged, cause, "Look at the item again."));
        };
        file.document.mark_executed(decision, at);
        file.save()
    }

    /// Calls `on_change` on another thread soon after anything under the root changes, by any hand.
    pub fn watch(&self, on_change: impl Fn(ChangedFolders) + Send + 'static) -> Result<Watcher> {
        Watcher::start(self.root.clone(), self.fingerprints.clone(), on_change)
    }

    fn lock(&self, pull: &PullKey) -> Result<WriteLock<'_>> {
        Ok(WriteLock {
            _lock: Lock::folder(&self.root)?,
            fingerprints: &self.fingerprints,
            pull: pull.clone(),
        })
    }

    fn open(&self, pull: &PullKey, id: &ItemId) -> Result<Option<LockedFile<'_>>> {
        folders::check(pull, id)?;
        if !self.root.try_exists().map_err(|error| Problem::io("open", &self.root, &error))? {
            return Ok(None);
        }
        let lock = self.lock(pull)?;
        let path = self.path(pull, id);
        files::read(&path)?.map(|source| LockedFile::new(lock, path, pull, source)).transpose()
    }

    fn open_or_create(&self, pull: &Pull, item: &Feedback) -> Result<LockedFile<'_>> {
        folders::check(&pull.key, &item.id)?;
        let lock = self.lock(&pull.key)?;
        let path = self.path(&pull.key, &item.id);
        let mut file = match files::read(&path)? {
            Some(source) => LockedFile::new(lock, path, &pull.key, source)?,
            None => {
                let (document, analysis) = (Document::new(pull, item), Analysis::default());
                LockedFile { _lock: lock, path, source: String::new(), document, analysis }
            }
        };
        file.document.set_host(&pull.key);
        Ok(file)
    }
}

/// Dropping it forgets the pull request's fingerprint, so that a write shows without waiting for the watcher.
struct WriteLock<'a> {
    _lock: Lock,
    fingerprints: &'a FileFingerprints,
    pull: PullKey,
}

impl Drop for WriteLock<'_> {
    fn drop(&mut self) {
        self.fingerprints.forget(&self.pull.repo, self.pull.number);
    }
}

/// A file that was read under the lock.
struct LockedFile<'a> {
    _lock: WriteLock<'a>,
    path: PathBuf,
    source: String,
    document: Document,
    analysis: Analysis,
}

impl<'a> LockedFile<'a> {
    fn new(lock: WriteLock<'a>, path: PathBuf, pull: &PullKey, source: String) -> Result<Self> {
        let (document, analysis) = parse(&path, pull, &source)?;
        Ok(Self { _lock: lock, path, source, document, analysis })
    }

    fn remove(self) -> Result<()> {
        std::fs::remove_file(&self.path).map_err(|error| Problem::io("delete", &self.path, &error))
    }

    fn save(self) -> Result<()> {
        let changed = self.document.join();
        if changed == self.source {
            return Ok(());
        }
        if self.document.front.keys().is_err() {
            let path = self.path.display();
            let cause = format!("The keys of {path} are laid out in a way that Redress cannot change.");
            let next_step = "Start each key on a line of its own, unindented.";
            return Err(Problem::new(ProblemCode::Storage, cause, next_step));
        }
        files::write(&self.path, &changed)
    }
}

fn read_file(pull: &PullKey, id: &ItemId, path: PathBuf) -> Option<AnalysisFile> {
    let content = files::read(&path).transpose()?.and_then(|source| parse_cached(&path, pull, &source));
    Some(AnalysisFile { id: id.clone(), path, content })
}

/// Every board reads its files, and parsing is the slow part. The cache compares the text, so it misses no edit.
fn parse_cached(path: &Path, pull: &PullKey, source: &str) -> Result<Analysis> {
    static CACHE: Mutex<BTreeMap<PathBuf, (String, Result<Analysis>)>> = Mutex::new(BTreeMap::new());
    let input = format!("{}\n{source}", pull.host);
    if let Some((_, analysis)) = locked(&CACHE).get(path).filter(|(earlier, _)| *earlier == input) {
        return analysis.clone();
    }
    let analysis = parse(path, pull, source).map(|(_, analysis)| analysis);
    let mut cache = locked(&CACHE);
    if cache.len() >= CACHED_FILES {
        cache.clear();
    }
    cache.insert(path.to_owned(), (input, analysis.clone()));
    analysis
}

fn parse(path: &Path, pull: &PullKey, source: &str) -> Result<(Document, Analysis)> {
    let malformed = |reason| Problem::malformed(path, reason);
    let document = Document::parse(source).map_err(malformed)?;
    let keys = document.front.keys().map_err(malformed)?;
    if let Some(host) = read::host(&keys).filter(|host| !host.eq_ignore_ascii_case(&pull.host)) {
        return Err(Problem::blocked(
            format!("{} belongs to a pull request on {host:?}, not on {}.", path.display(), pull.host),
            "Move that file away, or set another analysis_root.",
        ));
    }
    let analysis = read::analysis(&keys, &document.body).map_err(malformed)?;
    Ok((document, analysis))
}
