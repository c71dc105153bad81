//! Whether the commits that Redress makes need a `Signed-off-by` line.

use crate::model::{CommitId, CommitInfo, History, Identity};

const TRAILER: &str = "Signed-off-by:";
/// Where the DCO app, and the usual workflows that do its job, are set up.
const DCO_FILES: [&str; 6] = [
    ".github/dco.yml",
    ".github/dco.yaml",
    ".github/workflows/dco.yml",
    ".github/workflows/dco.yaml",
    ".github/workflows/dco-check.yml",
    ".github/workflows/dco-check.yaml",
];

pub fn trailer(me: &Identity) -> String {
    format!("{TRAILER} {} <{}>", me.name, me.email)
}

pub fn has_dco(history: &dyn History, head: &CommitId) -> bool {
    DCO_FILES.iter().any(|path| history.file(head, path).is_some())
}

/// My name counts as well as my address, since people commit under several addresses.
pub fn is_signed_off_by(me: &Identity, commits: &[CommitInfo]) -> bool {
    let signer = |line: &'_ str| {
        let (key, person) = line.trim().split_at_checked(TRAILER.len())?;
        let (name, email) = person.trim_end_matches('>').split_once('<')?;
        key.eq_ignore_ascii_case(TRAILER).then(|| (name.trim().to_lowercase(), email.trim().to_lowercase()))
    };
    let mut signers = commits.iter().flat_map(|commit| commit.message.lines().skip(1)).filter_map(signer);
    signers.any(|(name, email)| name == me.name.to_lowercase() || email == me.email.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_my_own_line_counts() {
        let me = Identity { name: "Me".into(), email: "me@example.com".into() };
        for (body, expected) in [
            ("Signed-off-by: Me <me@example.com>", true),
            ("signed-off-by:other  <ME@example.com> \r", true),
            ("Signed-off-by: me <me@work.example>", true),
            ("Signed-off-by: reviewer-a <a@example.com>", false),
            ("Co-authored-by: Me <me@example.com>", false),
            ("Add Signed-off-by: Me <me@example.com>", false),
        ] {
            let (subject, message) = ("Add".to_owned(), format!("Add\n\n{body}\n"));
            let commit = CommitInfo { id: "1".into(), subject, message, is_fixup: false, is_merge: false };
            assert_eq!(is_signed_off_by(&me, &[commit]), expected, "{body}");
        }
    }
}
