//! The approval loop: a file's findings are accepted, edited or skipped, and each answer is saved at once.

use std::path::{Path, PathBuf};

use crate::git::LocalRepo;
use crate::model::{Approval, Approved, Candidate, CommitId, Problem, PullKey, Result, digest};
use crate::process::Clock;
use crate::reading::findings::Found;
use crate::services::Services;
use crate::store::{ApprovalFiles, FindingsFile, Lock};

/// The confidence of a finding that states none.
const CONFIDENCE: u32 = 60;

pub struct ApprovalLoop {
    files: ApprovalFiles,
    output: PathBuf,
    state: Approval,
    /// What starting afresh would give.
    fresh: Approval,
    /// What the file holds and was left out.
    pub notes: Vec<String>,
    clock: Clock,
    _lock: Lock,
}

/// Why the saved state may no longer be what the person wants to go on with.
#[derive(Clone, Copy)]
pub enum Stale {
    Head,
    Findings,
}

/// Takes up the loop that is saved in `dir` for the pull request, or else for the branch. It writes nothing.
pub async fn approval_loop(
    services: &Services,
    file: &FindingsFile,
    dir: &Path,
    pull: Option<&PullKey>,
    output: &Path,
    reset: bool,
) -> Result<ApprovalLoop> {
    if file.contents.sessions.is_some() {
        return Err(Problem::usage("That is tuicr's index.", "Name a file from its sessions folder."));
    }
    let input = file.path.as_ref().and_then(|path| path.canonicalize().ok());
    if input.is_some() && input == output.canonicalize().ok() {
        let cause =
            format!("The approved findings would replace {}, which they come from.", output.display());
        return Err(Problem::usage(cause, "Name another file with --output."));
    }
    let (mode, subject, head_sha) = match pull {
        Some(key) if !key.is_local() => {
            let pull = services.boards.load(key)?.pull;
            ("pr", pull.url.clone(), Some(pull.head.clone()))
        }
        Some(_) | None => {
            let (branch, head) = checked_out(services, dir).await?;
            ("pre-pr", format!("{} {branch}", dir.display()), head)
        }
    };
    let key = digest(&[&subject], 16);
    let lock = services.jobs.lock_approval(&key)?;
    let files = ApprovalFiles::new(dir, &key);
    let saved = if reset { None } else { files.read()? };
    let mut findings: Vec<Candidate> = file.contents.findings.iter().map(candidate).collect();
    findings.sort_by(|a, b| a.rank().cmp(&b.rank()));
    let fresh = Approval {
        plugin_version: env!("CARGO_PKG_VERSION").to_owned(),
        created_at: services.home.now(),
        mode: mode.to_owned(),
        key,
        head_sha,
        iteration: saved.as_ref().map_or(1, |saved| saved.iteration.saturating_add(1)),
        findings,
    };
    let (state, notes) = (saved.unwrap_or_else(|| fresh.clone()), file.contents.notes.clone());
    let clock = services.home.environment.clock.clone();
    let mut walk = ApprovalLoop { clock, files, output: output.to_owned(), state, fresh, notes, _lock: lock };
    let has_answers = walk.state.count(Approved::Pending) < walk.state.findings.len();
    if matches!(walk.stale(), Some(Stale::Findings)) && !has_answers {
        walk.start_afresh();
    }
    Ok(walk)
}

/// The branch is `HEAD` where that is detached, and empty outside a repository.
async fn checked_out(services: &Services, dir: &Path) -> Result<(String, Option<CommitId>)> {
    let Ok(repo) = LocalRepo::open(&services.home.environment, dir).await else {
        return Ok((String::new(), None));
    };
    Ok((repo.branch().await.unwrap_or_else(|_| "HEAD".to_owned()), repo.commit("HEAD").await?))
}

impl ApprovalLoop {
    pub fn state(&self) -> &Approval {
        &self.state
    }

    pub fn stale(&self) -> Option<Stale> {
        let asked = |state: &Approval| {
            let mut asked: Vec<_> =
                state.findings.iter().map(|it| (it.id.clone(), it.body.clone())).collect();
            asked.sort();
            asked
        };
        if self.state.head_sha != self.fresh.head_sha {
            Some(Stale::Head)
        } else {
            (asked(&self.state) != asked(&self.fresh)).then_some(Stale::Findings)
        }
    }

    pub fn start_afresh(&mut self) {
        self.state = self.fresh.clone();
    }

    pub fn save(&self) -> Result<()> {
        self.files.save(&self.state)
    }

    /// The first finding with no answer, and its index.
    pub fn pending(&self) -> Option<(usize, &Candidate)> {
        self.state.findings.iter().enumerate().find(|(_, finding)| finding.decision == Approved::Pending)
    }

    /// Answers the finding that `pending` gives.
    pub fn answer(&mut self, decision: Approved, edited_body: Option<String>) {
        if let Some(finding) = self.state.findings.iter_mut().find(|it| it.decision == Approved::Pending) {
            (finding.decision, finding.edited_body) = (decision, edited_body);
            finding.decided_at = Some(self.clock.now());
        }
    }

    /// Writes what is approved so far. The state goes only once that is written and nothing is pending.
    pub fn finish(&self) -> Result<()> {
        self.save()?;
        self.files.write_approved(&self.state, &self.output)?;
        if self.pending().is_none() { self.files.remove() } else { Ok(()) }
    }
}

fn candidate(found: &Found) -> Candidate {
    Candidate {
        severity: found.severity.map(Into::into).unwrap_or_default(),
        confidence: found.confidence.unwrap_or(CONFIDENCE),
        file_path: found.path.clone().unwrap_or_default(),
        start_line: found.lines.map_or(0, |lines| lines.start),
        end_line: found.lines.map_or(0, |lines| lines.end),
        title: found.title.clone(),
        body: found.body.clone(),
        suggestion: found.suggestion.clone(),
        category: found.category.clone(),
        origin: found.origin.clone(),
        ..Candidate::default()
    }
    .with_id()
}
