//! What an agent is told about the proposal that it has just made.

use redress_core::model::ItemId;
use redress_core::reading::to_terminal;
use redress_core::wire::Receipt;

use super::pages::block;

const PATHS_BYTES: usize = 1500;

/// A paragraph for each thing that the agent may have to act on.
pub fn paragraphs(Receipt { replaces, dropped, overlaps, withheld, ignored }: Receipt) -> Vec<String> {
    let items =
        |ids: &[ItemId]| (!ids.is_empty()).then(|| Vec::from_iter(ids.iter().map(ItemId::as_str)).join(", "));
    let files = |paths: &[String]| {
        (!paths.is_empty()).then(|| block("files", &to_terminal(&paths.join("\n")), PATHS_BYTES).0)
    };
    let paragraphs = [
        Some("Proposed. Nothing is decided or sent until the user accepts it in Redress.".to_owned()),
        replaces.then(|| "It replaces your earlier proposal.".to_owned()),
        items(&dropped).map(|ids| format!("That one was also for {ids}, and is gone there too. Propose again.")),
        items(&overlaps).map(|ids| {
            format!("It overlaps the fix or proposal for {ids}, so only one can go out. Propose one fix for them all.")
        }),
        files(&withheld).map(|files| format!("These files may hold secrets, so they were left out:\n{files}")),
        files(&ignored).map(|files| {
            format!("Git ignores these files, so they were left out. If the fix needs one, give it all as a patch:\n{files}")
        }),
    ];
    paragraphs.into_iter().flatten().collect()
}
