//! Finds the answer in a reply: its last JSON block.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Deserializer;

/// The error says what was wrong, in words that can go back to the agent.
///
/// A later block always replaces an earlier one, even if it is broken: the earlier one may be a draft, or a
/// reviewer's text that the agent repeated.
pub fn last_json<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let mut last = None;
    let mut rest = reply;
    while let Some((block, is_marked)) = next_block(rest) {
        let mut values = Deserializer::from_str(block).into_iter::<IgnoredAny>();
        let (length, found) = match values.next() {
            Some(Ok(_)) => (values.byte_offset(), Ok(block.get(..values.byte_offset()).unwrap_or(block))),
            Some(Err(error)) => {
                (reach(block, &error), Err(format!("The JSON block is not valid JSON: {error}.")))
            }
            None => break,
        };
        // Outside a fence, code and prose can begin with a brace too, so that never outranks a fenced block.
        if is_marked || (found.is_ok() && !matches!(last, Some((_, true)))) || last.is_none() {
            last = Some((found, is_marked));
        }
        rest = block.get(block.ceil_char_boundary(length.max(1))..).unwrap_or_default();
    }
    let (block, _) = last.ok_or("The reply has no JSON block.")?;
    serde_json::from_str(block?).map_err(|error| format!("The JSON block has the wrong shape: {error}."))
}

/// The text from the next place where JSON may begin, and whether a `json` fence marks it.
fn next_block(text: &str) -> Option<(&str, bool)> {
    text.match_indices(['{', '[']).find_map(|(at, bracket)| {
        let (before, block) = text.split_at(at);
        let fence = before.trim_end();
        let is_marked = fence
            .as_bytes()
            .last_chunk::<7>()
            .is_some_and(|end| end.eq_ignore_ascii_case(b"```json") || end.eq_ignore_ascii_case(b"~~~json"));
        // In prose, `{}` and `[1]` are more likely code than an answer.
        let opens = block[1..].trim_start().starts_with(if bracket == "{" { '"' } else { '{' });
        (is_marked || opens).then_some((block, is_marked))
    })
}

/// How many bytes were read before the error, so that no part of the reply is read twice.
fn reach(block: &str, error: &serde_json::Error) -> usize {
    let lines = block.split_inclusive('\n').take(error.line().saturating_sub(1));
    lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn the_last_block_is_found_however_it_is_wrapped() {
        let answer = json!({ "reply": "Use\n```json\n{\"a\": 1}\n```", "lines": [{ "n": 1 }] });
        for reply in [
            format!("{answer}"),
            format!("Warning: no metadata.{answer}"),
            format!(
                "```json\n{{\"draft\": 1}}\n```\nOn reflection:\n```JSON\r\n{answer:#}\r\n```\nDone {{}} [1]."
            ),
            format!("```json\n{{broken\n```\nAgain:```json\n{answer}"),
            format!("if (a) {{ \"é\"; }}\n```\n{answer:#}\n```"),
            format!("```json\n{answer}\n```\nThe file holds {{\"name\": \"app\"}}."),
        ] {
            assert_eq!(last_json::<Value>(&reply).as_ref(), Ok(&answer), "{reply}");
        }
    }

    #[test]
    fn what_is_wrong_is_named() {
        #[derive(Debug, serde::Deserialize)]
        struct Answer {
            #[serde(rename = "verdict")]
            _verdict: String,
        }
        for (reply, named) in [
            ("I agree.", "no JSON block"),
            ("```json\n{\"other\": 1}\n```", "missing field `verdict`"),
            ("```json\n{\"verdict\": \"draft\"}\n```\n```json\n{\"verdict\": \n```", "not valid JSON"),
            (&"{\"a\":".repeat(100_000), "not valid JSON"),
        ] {
            let wrong = last_json::<Answer>(reply).unwrap_err();
            assert!(wrong.contains(named), "{wrong}");
        }
    }
}
