//! New files of a fix that git ignores. Only the agent can tell one that the fix needs from a build's output.

use serde::Deserialize;

use crate::agent::material::listed;
use crate::agent::{Conversation, fill, last_json};
use crate::model::{FileEdit, FixReport, IgnoredFiles, Result, is_safe_path};
use crate::trace::OrLog;

const PROMPT: &str = include_str!("../../../../prompts/fix-ignored.md");
const MAX_ASKED: usize = 200;
const MAX_NAMED: usize = 20;

#[derive(Default, Deserialize)]
pub struct Ignored {
    /// The files and folders that go into the patch.
    pub needed: Vec<String>,
    /// Those that the agent gave no answer on.
    #[serde(skip)]
    unsorted: Vec<String>,
}

impl Ignored {
    /// It takes a turn only if there are any. A failure of that turn does not cost the patch.
    pub async fn sort(agent: &mut dyn Conversation) -> Result<Self> {
        let mut asked = agent.ignored().await?;
        if asked.is_empty() {
            return Ok(Self::default());
        }
        let unsorted = asked.split_off(asked.len().min(MAX_ASKED));
        let prompt = fill(PROMPT, &[("paths", &listed("paths", asked.iter().cloned()))]);
        let answer = agent.ask(&prompt).await.or_log().and_then(|reply| last_json::<Self>(&reply).ok());
        let is_asked = |path: &String| {
            is_safe_path(path.trim_end_matches('/')) && asked.iter().any(|place| is_at(path, place))
        };
        Ok(match answer {
            Some(Self { needed, .. }) if needed.iter().all(is_asked) => Self { needed, unsorted },
            _ => Self { needed: Vec::new(), unsorted: [asked, unsorted].concat() },
        })
    }

    /// `earlier` is the report on the version that `patch` revises.
    pub fn files(self, patch: &[FileEdit], earlier: Option<&FixReport>) -> IgnoredFiles {
        let earlier = earlier.map(|report| report.ignored.clone()).unwrap_or_default();
        let is_added = |path: &&String| {
            earlier.added.contains(path) || self.needed.iter().any(|place| is_at(path, place))
        };
        let added = patch.iter().map(|edit| &edit.path).filter(is_added).cloned().collect();
        // What an earlier version lacked is still missing, unless this one has added an ignored file.
        let is_as_before = self.unsorted.is_empty() && self.needed.is_empty();
        let mut unsorted = if is_as_before { earlier.unsorted } else { self.unsorted };
        unsorted.truncate(MAX_NAMED + 1);
        IgnoredFiles { added, unsorted }
    }
}

/// The flags for which a fix waits until the person has read it, the gravest last.
pub fn ignored_flags(IgnoredFiles { added, unsorted }: &IgnoredFiles) -> Vec<String> {
    let added =
        added.iter().map(|path| format!("{path:?} is ignored by git, and the fix adds it all the same."));
    let named = Vec::from_iter(unsorted.iter().take(MAX_NAMED).map(|path| format!("{path:?}"))).join(", ");
    let more = if unsorted.len() > MAX_NAMED { " and more" } else { "" };
    let lacked =
        format!("The fix may be incomplete, because git ignores what the agent wrote in {named}{more}.");
    added.take(MAX_NAMED).chain((!unsorted.is_empty()).then_some(lacked)).collect()
}

fn is_at(path: &str, place: &str) -> bool {
    path.strip_prefix(place.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
