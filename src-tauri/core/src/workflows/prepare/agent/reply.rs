//! The reply to a fix, written by the agent from its diff and held to the validator.

use serde::Deserialize;

use super::quoted_diff;
use crate::agent::{Conversation, fill, last_json};
use crate::model::{Result, normalized};
use crate::rules::reply::{COMMIT, ISSUE, has_link, has_mention_or_image, named_commits, validate};

const REPLY: &str = include_str!("../../../../prompts/reply.md");
const AGAIN: &str = include_str!("../../../../prompts/reply-again.md");
const MAX_CHARS: usize = 1000;

#[derive(Deserialize)]
struct Answer {
    reply: String,
}

/// Nothing if the rewritten reply fails too. `reused` is the file whose code the fix was meant to use.
pub async fn write_reply(
    agent: &mut dyn Conversation,
    feedback: &str,
    diff: &str,
    tone: Option<&str>,
    reused: Option<&str>,
) -> Result<Option<String>> {
    let tone = tone.unwrap_or("plain and brief.");
    let prompt = fill(REPLY, &[("feedback", feedback), ("diff", &quoted_diff("diff", diff)), ("tone", tone)]);
    let faults = match accept(&agent.ask(&prompt).await?, reused) {
        Ok(text) => return Ok(Some(text)),
        Err(faults) => format!("- {}", faults.join("\n- ")),
    };
    Ok(accept(&agent.ask(&fill(AGAIN, &[("faults", &faults)])).await?, reused).ok())
}

fn accept(answer: &str, reused: Option<&str>) -> Result<String, Vec<String>> {
    let Answer { reply } = last_json(answer).map_err(|fault| vec![fault])?;
    // GitHub links a hash only outside backticks.
    let text = normalized(&reply).replace(&format!("`{COMMIT}`"), COMMIT).trim().to_owned();
    let mut faults = validate(&text);
    let mut require = |holds: bool, fault: String| faults.extend((!holds).then_some(fault));
    require(
        text.contains(COMMIT) && named_commits(&text).next().is_none(),
        format!("Write {COMMIT} where the commit's hash belongs, and no hash yourself."),
    );
    require(
        !has_mention_or_image(&text) && !has_link(&text),
        "Leave out @mentions, images and links.".to_owned(),
    );
    require(!text.contains(ISSUE), format!("Leave out {ISSUE}."));
    require(text.chars().count() <= MAX_CHARS, format!("Use at most {MAX_CHARS} characters."));
    // A comment would be posted unseen, and could pass for one of Redress's markers.
    require(!text.contains("<!--"), "Leave out HTML comments.".to_owned());
    if let Some(name) = reused.and_then(|path| path.rsplit('/').next()) {
        require(text.contains(name), format!("Name {name:?}, the file whose code is reused."));
    }
    if faults.is_empty() { Ok(text) } else { Err(faults) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(reply: &str, reused: Option<&str>) -> Result<String, Vec<String>> {
        accept(&format!("```json\n{}\n```", serde_json::json!({ "reply": reply })), reused)
    }

    #[test]
    fn a_reply_names_its_commit_and_hides_nothing() {
        let good = "Fixed in {commit}: total() in cart.js now rounds once.";
        assert_eq!(judged(&good.replace(COMMIT, "`{commit}`"), None).unwrap(), good);
        for bad in [
            good.replace(COMMIT, "abc1234"),
            format!("Thanks! {good}"),
            format!("{good} <!-- hidden -->"),
            format!("{good} See {{issue}}."),
            good.repeat(30),
        ] {
            assert_eq!(judged(&bad, None).unwrap_err().len(), 1, "{bad}");
        }
        assert!(judged(good, Some("src/cart.js")).is_ok());
        assert!(judged(good, Some("lib/money.js")).unwrap_err()[0].contains("money.js"));
    }
}
