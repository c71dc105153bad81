//! Finds values of another kind than Redress expects. Much of an answer is read leniently, where one would go unnoticed.

use serde_json::Value;

/// The names of the fields in `value` that are neither null nor as expected.
pub fn misshapen(value: &Value, found: &mut Vec<String>) {
    for item in value.as_array().into_iter().flatten() {
        misshapen(item, found);
    }
    for (field, value) in value.as_object().into_iter().flatten() {
        if !value.is_null() && !is_expected(field, value) && !found.contains(field) {
            found.push(field.clone());
        }
        misshapen(value, found);
    }
}

fn is_expected(field: &str, value: &Value) -> bool {
    let is_among = |words: &str| words.split(' ').any(|word| value == word);
    match field {
        "mergeable" => is_among("MERGEABLE CONFLICTING UNKNOWN"),
        "mergeStateStatus" => is_among("BEHIND BLOCKED CLEAN DIRTY DRAFT HAS_HOOKS UNKNOWN UNSTABLE"),
        "reviewDecision" => is_among("APPROVED CHANGES_REQUESTED REVIEW_REQUIRED"),
        "mergeMethod" | "viewerDefaultMergeMethod" => is_among("MERGE SQUASH REBASE"),
        "diffSide" | "startDiffSide" => is_among("LEFT RIGHT"),
        "subjectType" => is_among("LINE FILE"),
        "conclusion" => is_among(
            "ACTION_REQUIRED CANCELLED FAILURE NEUTRAL SKIPPED STALE STARTUP_FAILURE SUCCESS TIMED_OUT",
        ),
        "nodes" | "include" | "reactionGroups" | "requiredStatusChecks" | "requiredStatusCheckContexts" => {
            value.is_array()
        }
        "number" | "line" | "behindBy" | "position" => value.is_i64(),
        "id" | "login" | "body" | "title" | "url" | "path" | "state" | "oid" | "context" => value.is_string(),
        "requiredReviewThreadResolution" | "viewerHasReacted" | "locked" => value.is_boolean(),
        _ if regex::regex!("^(is|has|viewerCan|requires)[A-Z]|Allowed$").is_match(field) => {
            value.is_boolean()
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_of_another_kind_or_an_unknown_word_is_named_once() {
        let pull =
            json!({ "isDraft": "no", "mergeable": "PERHAPS", "number": 7, "issues": {}, "title": null });
        let mut found = Vec::new();
        misshapen(&json!({ "nodes": [pull, null, pull] }), &mut found);
        assert_eq!(found, ["isDraft", "mergeable"]);
    }
}
