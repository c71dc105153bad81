//! Takes fields out of a query, and with them the fragments and variables that GitHub would refuse as unused.

use regex::regex;
use serde_json::Value;

/// `instead` is given each field's name and arguments, and answers with what is to take its place, if anything.
pub fn cut(query: &str, instead: &mut dyn FnMut(&str, &str) -> Option<&'static str>) -> String {
    let field = regex!(r"(?:[[:word:]]+: )?([[:word:]]+)(\([^)]*\))?(?:[ \n]+@include\([^)]*\))?( \{)?");
    let (mut kept, mut done) = (String::new(), 0);
    for found in field.captures_iter(query) {
        let Some(whole) = found.get(0).filter(|it| it.start() >= done) else { continue };
        let Some(other) = instead(&found[1], found.get(2).map_or("", |it| it.as_str())) else { continue };
        kept.extend([&query[done..whole.start()], other]);
        done = whole.end() + found.get(3).map_or(0, |_| selection_length(&query[whole.end()..]));
    }
    if done == 0 {
        return query.to_owned();
    }
    without_unused_variables(&without_unused_fragments(kept + &query[done..]))
}

/// GitHub does not say what it makes of `nodes(ids: [])`, so a field that would be given no ids is not sent.
pub fn without_empty_ids(query: &str, variables: &Value) -> String {
    let is_empty = |name: &str| variables[name].as_array().is_some_and(Vec::is_empty);
    cut(query, &mut |_, arguments| {
        is_empty(arguments.strip_prefix("(ids: $")?.trim_end_matches(')')).then_some("__typename")
    })
}

/// `text` begins just inside a selection. The closing brace is counted.
fn selection_length(text: &str) -> usize {
    let mut depth = 1;
    let is_end = |byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().position(is_end).map_or(text.len(), |end| end + 1)
}

fn without_unused_fragments(query: String) -> String {
    let is_used = |definition: &&str| {
        let name = definition.strip_prefix("fragment ").and_then(|rest| rest.split(' ').next());
        name.is_none_or(|name| uses(&query, &format!("...{name}")) > 0)
    };
    let kept: String = query.split_inclusive("\n}\n").filter(is_used).collect();
    if kept == query { kept } else { without_unused_fragments(kept) }
}

fn without_unused_variables(query: &str) -> String {
    let declarations = regex!(r"(\$[[:word:]]+): [[:word:]\[\]!]+,? ?").captures_iter(query);
    let unused = declarations.filter(|found| uses(query, &found[1]) == 1);
    unused.fold(query.to_owned(), |query, found| query.replace(&found[0], "")).replace("()", "")
}

fn uses(query: &str, name: &str) -> usize {
    query.split(name).skip(1).filter(|rest| !rest.starts_with(char::is_alphanumeric)).count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::forge::github::document::{document, for_each_node};

    #[test]
    fn a_field_takes_its_selection_its_fragments_and_its_variables_along() {
        let whole = for_each_node("MergeStates", 2);
        let query = cut(&whole, &mut |name, _| matches!(name, "rules" | "compare").then_some("__typename"));
        for gone in ["rules(", "RuleReach", "parameters", "behindBy", "$id0Head", "$id1Head"] {
            assert!(whole.contains(gone) && !query.contains(gone), "{gone} in {query}");
        }
        for kept in ["$id0: ID!", "$id1: ID!", "fragment MergeSigns", "refUpdateRule"] {
            assert!(query.contains(kept), "{kept} in {query}");
        }
        assert_eq!(query.matches('{').count(), query.matches('}').count());
    }

    #[test]
    fn nodes_are_asked_for_only_with_ids() {
        let whole = document("Headers");
        assert_eq!(without_empty_ids(&whole, &json!({ "ids": ["PR"] })), whole);
        assert!(!without_empty_ids(&whole, &json!({ "ids": [] })).contains("ids"));
        let nothing = without_empty_ids(&document("CheckDetails"), &json!({ "ids": [] }));
        assert_eq!(nothing, "query CheckDetails {\n  __typename\n}\n");
    }
}
