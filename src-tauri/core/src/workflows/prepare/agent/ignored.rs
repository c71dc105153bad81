//! New files of a fix that git ignores. Only the agent can tell one that the fix needs from a build's output.

use serde::Deserialize;

use crate::agent::material::listed;
use crate::agent::{Conversation, fill, last_json};
use crate::model::{FileEdit, FixReport, Result, is_safe_path};
use crate::trace::OrLog;

const PROMPT: &str = include_str!("../../../../prompts/fix-ignored.md");
const MAX_ASKED: usize = 200;
const MAX_NAMED: usize = 20;
/// A report keeps its flags only as sentences. Stored ones are recognised by these words, so they must not change.
const UNSORTED: &str = "The fix may be incomplete, because git ignores what the agent wrote in";
const ADDED: &str = "is ignored by git, and the fix adds it all the same.";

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
    pub fn flags(&self, patch: &[FileEdit], earlier: Option<&FixReport>) -> Vec<String> {
        let earlier = earlier.map_or(&[][..], |report| &report.flags);
        let added = patch.iter().filter_map(|edit| {
            let flag = format!("{:?} {ADDED}", edit.path);
            (earlier.contains(&flag) || self.needed.iter().any(|place| is_at(&edit.path, place)))
                .then_some(flag)
        });
        let named = Vec::from_iter(self.unsorted.iter().take(MAX_NAMED).map(|path| format!("{path:?}")));
        let more = if self.unsorted.len() > MAX_NAMED { " and more" } else { "" };
        let unsorted = (!named.is_empty()).then(|| format!("{UNSORTED} {}{more}.", named.join(", ")));
        // What an earlier version lacked is still missing, unless this one has added an ignored file.
        let lacked =
            earlier.iter().find(|flag| flag.starts_with(UNSORTED)).filter(|_| self.needed.is_empty());
        added.take(MAX_NAMED).chain(unsorted.or(lacked.cloned())).collect()
    }
}

/// The flag for which a fix waits until the person has read it.
pub fn ignored_flag(report: &FixReport) -> Option<&String> {
    report.flags.iter().rfind(|flag| flag.starts_with(UNSORTED) || flag.ends_with(ADDED))
}

fn is_at(path: &str, place: &str) -> bool {
    path.strip_prefix(place.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
