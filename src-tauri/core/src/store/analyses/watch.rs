//! Notices changes under the root of the analysis files, even one that does not exist yet.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::oneshot;

use super::{FileFingerprints, folders};
use crate::model::{Problem, Result};
use crate::trace::OrLog;

/// Changes within this time are reported as one.
const DEBOUNCE: Duration = Duration::from_millis(100);
/// How often a missing root is looked for, and a root that the system cannot watch is scanned.
const POLL: Duration = Duration::from_secs(1);
/// How often a watched root is looked for, since nothing tells of a folder above it that moves.
const RECHECK: Duration = Duration::from_secs(60);

/// Watching stops when this is dropped.
#[derive(Debug)]
pub struct Watcher {
    signals: Sender<Signal>,
    panic: oneshot::Receiver<Box<dyn Any + Send>>,
}

/// The repository and number of each pull request whose folder has changed. `None` means that any may have.
pub type ChangedFolders = Option<BTreeSet<(String, u64)>>;

enum Signal {
    /// In the folder of this repository and number, or anywhere.
    Changed(Option<(String, u64)>),
    /// The root itself was removed or renamed, so its watch is dead.
    RootGone,
    Stop,
}

type Source = Box<dyn notify::Watcher + Send>;

impl Watcher {
    pub(in crate::store) fn start(
        root: PathBuf,
        fingerprints: Arc<FileFingerprints>,
        on_change: impl Fn(ChangedFolders) + Send + 'static,
    ) -> Result<Self> {
        let (sender, signals) = mpsc::channel();
        // Attached before this returns, so that no later change is missed.
        let source = attach(&root, &sender);
        fingerprints.set_watched(&root, source.is_some());
        let (watched, own_sender) = (root.clone(), sender.clone());
        let (report_panic, panic) = oneshot::channel();
        thread::Builder::new()
            .name("analysis files".to_owned())
            .spawn(move || {
                let relay = || relay(&watched, source, &fingerprints, &own_sender, &signals, on_change);
                let ended = catch_unwind(AssertUnwindSafe(relay));
                fingerprints.set_watched(&watched, false);
                if let Err(panic) = ended {
                    report_panic.send(panic).or_log();
                }
            })
            .map_err(|error| Problem::io("watch", &root, &error))?;
        Ok(Self { signals: sender, panic })
    }

    /// Watches until the future is dropped. A panic on the watcher's thread goes on in the caller, who can restart it.
    pub async fn run(mut self) {
        if let Ok(panic) = (&mut self.panic).await {
            resume_unwind(panic);
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).or_log();
    }
}

fn relay(
    root: &Path,
    mut source: Option<Source>,
    fingerprints: &FileFingerprints,
    sender: &Sender<Signal>,
    signals: &Receiver<Signal>,
    on_change: impl Fn(ChangedFolders),
) {
    loop {
        let first = match signals.recv_timeout(if source.is_some() { RECHECK } else { POLL }) {
            Ok(signal) => Some(signal),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let mut has_changed = first.is_some();
        if has_changed {
            thread::sleep(DEBOUNCE);
        }
        let mut changed = Some(BTreeSet::new());
        for signal in first.into_iter().chain(signals.try_iter()) {
            has_changed = true;
            match signal {
                Signal::Changed(Some((repo, number))) => {
                    fingerprints.forget(&repo, number);
                    if let Some(folders) = &mut changed {
                        folders.insert((repo, number));
                    }
                }
                Signal::Changed(None) => {
                    fingerprints.forget_all();
                    changed = None;
                }
                Signal::RootGone => source = None,
                Signal::Stop => return,
            }
        }
        if source.is_none() || !root.is_dir() {
            source = attach(root, sender);
            fingerprints.set_watched(root, source.is_some());
            has_changed |= source.is_some();
            changed = None;
        }
        if has_changed {
            on_change(changed);
        }
    }
}

fn attach(root: &Path, sender: &Sender<Signal>) -> Option<Source> {
    let root = root.canonicalize().ok().filter(|root| root.is_dir())?;
    let handler = || {
        let (root, sender) = (root.clone(), sender.clone());
        move |event: notify::Result<Event>| {
            let Some(event) = event.or_log() else { return };
            let is_gone = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
            if is_gone && event.paths.contains(&root) {
                sender.send(Signal::RootGone).or_log();
            } else if !event.kind.is_access() {
                let pull_at = |path: &PathBuf| folders::pull_at(path.strip_prefix(&root).ok()?);
                // An event with no path says that others were lost.
                let lost = event.paths.is_empty().then_some(None);
                for pull in event.paths.iter().map(pull_at).chain(lost) {
                    sender.send(Signal::Changed(pull)).or_log();
                }
            }
        }
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL);
    let watching =
        |mut source: Source| source.watch(&root, RecursiveMode::Recursive).or_log().map(|()| source);
    // The system's watches can run out, and scanning still works then.
    let native = RecommendedWatcher::new(handler(), config.clone())
        .or_log()
        .and_then(|source| watching(Box::new(source)));
    native.or_else(|| watching(Box::new(PollWatcher::new(handler(), config).or_log()?)))
}
