//! A repository's move to another name, by a rename or a transfer.

use serde::{Deserialize, Serialize};

use super::{Pull, PullKey, PullWork, Work};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rename {
    pub host: String,
    pub from: String,
    pub to: String,
    /// The pull requests under `from` that belong to another repository, which has taken that name.
    pub staying: Vec<u64>,
    /// The forge no longer shows the repository, and `to` only keeps its work apart from its successor's.
    pub is_gone: bool,
}

impl Rename {
    /// The pull request's new key, if it is one that moves.
    pub fn of(&self, key: &PullKey) -> Option<PullKey> {
        let moves = key.host.eq_ignore_ascii_case(&self.host)
            && key.repo.eq_ignore_ascii_case(&self.from)
            && !self.staying.contains(&key.number);
        moves.then(|| PullKey { repo: self.to.clone(), ..key.clone() })
    }

    pub fn touches(&self, key: &PullKey) -> bool {
        key.host.eq_ignore_ascii_case(&self.host)
            && [&self.from, &self.to].iter().any(|name| name.eq_ignore_ascii_case(&key.repo))
    }

    pub fn sentence(&self) -> String {
        let Self { from, to, .. } = self;
        match self.is_gone {
            true => format!("{from} is another repository now, so the earlier one is kept here as {to}."),
            false => format!("{from} is now called {to}."),
        }
    }

    /// The addresses change too, because the old ones may come to lead to another repository.
    pub fn apply(&self, pull: &mut Pull) {
        let old = std::mem::replace(&mut pull.key.repo, self.to.clone());
        if let Some(site) = pull.repo_url.strip_suffix(&old).filter(|_| !pull.key.is_local()) {
            let url = format!("{site}{}", self.to);
            pull.url = pull.url.replace(&pull.repo_url, &url);
            pull.repo_url = url;
        }
        if let Some(head) = pull.head_repo.as_mut().filter(|head| head.name == old) {
            head.name.clone_from(&self.to);
            head.url.clone_from(&pull.repo_url);
        }
    }
}

impl PullWork {
    /// Takes in what was done under the pull request's former name while it was listed under both.
    pub fn absorb(&mut self, earlier: Self) {
        for (key, work) in earlier.items {
            let later = self.items.remove(&key).unwrap_or_default();
            self.items.insert(key, later.absorb(work));
        }
        for finding in earlier.findings {
            if !self.findings.iter().any(|it| it.id == finding.id) {
                self.findings.push(finding);
            }
        }
        for rule in earlier.suppressions {
            if !self.suppressions.contains(&rule) {
                self.suppressions.push(rule);
            }
        }
        self.marks.as_feedback.extend(earlier.marks.as_feedback);
        self.marks.split.extend(earlier.marks.split);
        self.marks.late_replies.extend(earlier.marks.late_replies);
        self.replaced.extend(earlier.replaced);
        self.waiting_merge = self.waiting_merge.take().or(earlier.waiting_merge);
        self.is_added |= earlier.is_added;
        self.review = self.review.take().or(earlier.review);
        if self.intent == Default::default() {
            self.intent = earlier.intent;
        }
    }
}

impl Work {
    fn absorb(self, earlier: Self) -> Self {
        let work_tree = self.work_tree.clone().or_else(|| earlier.work_tree.clone());
        let is_further = self.fix.is_some() || self.sent.is_some();
        let (mut kept, other) = if is_further { (self, earlier) } else { (earlier, self) };
        if other.fix.is_some() && other.fix != kept.fix {
            kept.former_fixes.push(other.current_fix());
        }
        for (decision, text) in other.drafts {
            let draft = kept.drafts.entry(decision).or_default();
            if !draft.contains(&text) {
                *draft = format!("{draft}\n\n{text}").trim_start().to_owned();
            }
        }
        Self { work_tree, ..kept }
    }
}
