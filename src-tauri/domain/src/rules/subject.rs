//! What a fix is called: the person's own line on it, and the subject of its commit where they gave none.

use regex::regex;

use crate::model::{Problem, Result, and_list, one_line, without_bom};

const MAX_SUMMARY_CHARS: usize = 300;
const MAX_NAMED_FILES: usize = 2;

/// The person's "what I did" as one line. A blank one is none.
pub fn summary(text: Option<&str>) -> Result<Option<String>> {
    let line = one_line(&without_bom(text.unwrap_or_default()).replace(char::is_control, " "));
    if line.chars().count() > MAX_SUMMARY_CHARS {
        let cause = format!("A summary can hold {MAX_SUMMARY_CHARS} characters, and this one has more.");
        return Err(Problem::usage(cause, "Shorten it, and put the rest in the reply."));
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// The reviewer's title counts only where it reads as a subject, since the commit does just what they asked.
pub fn for_suggestion(title: &str, paths: &[&str]) -> String {
    let title = title.trim_end_matches('.');
    if reads_as_subject(title) { title.to_owned() } else { format!("Apply a suggestion to {}", files(paths)) }
}

pub fn for_edit(paths: &[&str]) -> String {
    format!("Address review feedback on {}", files(paths))
}

pub fn for_own_change(paths: &[&str]) -> String {
    format!("Update {}", files(paths))
}

/// One short order that can be understood without the comment around it.
fn reads_as_subject(title: &str) -> bool {
    let order = regex!(
        r"^(Add|Avoid|Await|Cap|Check|Close|Correct|Delete|Drop|Escape|Extract|Fix|Guard|Handle|Limit|Log|Move|Remove|Rename|Replace|Return|Shorten|Simplify|Skip|Update|Use|Validate) \S+ \S"
    );
    let talk = regex!(
        r"(?i)\b(this|these|that|those|it|them|here|there|above|below|instead|too|also|maybe|please|you|your|we|i)\b|[?!:;…]|\. | and \d+ more$"
    );
    order.is_match(title) && !talk.is_match(title) && title.chars().count() <= 72
}

fn files(paths: &[&str]) -> String {
    if paths.len() > MAX_NAMED_FILES {
        return format!("{} files", paths.len());
    }
    let mut names: Vec<String> =
        paths.iter().map(|path| path.rsplit('/').next().unwrap_or(path).to_owned()).collect();
    names.dedup();
    and_list(&names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reviewers_stray_words_are_no_subject() {
        for title in [
            "Mostly good. Before merge",
            "Add a test and 2 more",
            "nit",
            "Remove this line",
            "Use a set here?",
            "Fix typo",
        ] {
            assert_eq!(for_suggestion(title, &["src/cart.js"]), "Apply a suggestion to cart.js");
        }
        assert_eq!(for_suggestion("Cap the backoff delay.", &["a"]), "Cap the backoff delay");
        assert_eq!(for_edit(&["src/a.js", "b.js"]), "Address review feedback on a.js and b.js");
        assert_eq!(for_own_change(&["a", "b", "c"]), "Update 3 files");
    }

    #[test]
    fn a_summary_is_one_line_of_bounded_length() {
        assert_eq!(summary(Some("\u{feff} Round\r\n once\0 ")), Ok(Some("Round once".to_owned())));
        assert_eq!(summary(Some(" \n")), Ok(None));
        assert!(summary(Some(&"a".repeat(301))).unwrap_err().cause.contains("300"));
    }
}
