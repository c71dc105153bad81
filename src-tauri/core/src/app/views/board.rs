//! The board: each of the person's open pull requests with where it stands, from the cache.

use crate::model::{PullState, Result};
use crate::services::Services;
use crate::services::boards::summaries::MERGED_STAYS;
use crate::wire::{BoardRow, BoardView, OnPull, PullView};

pub async fn board(services: &Services) -> Result<BoardView> {
    let (hosts, now) = (services.accounts.hosts()?, services.home.now());
    let (mut open, mut merged, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for summary in services.boards.summaries()?.iter().filter(|it| hosts.contains(&it.view.key.host)) {
        let Some(row) = row(&summary.view) else {
            problems.extend(summary.view.problem.clone());
            continue;
        };
        let is_recent = row.standing.closed_at.is_some_and(|at| now.duration_since(at) < MERGED_STAYS);
        match row.state {
            _ if !summary.is_my_task => {}
            PullState::Open if summary.is_followed => open.push(row),
            PullState::Merged if is_recent => merged.push(row),
            PullState::Open | PullState::Merged | PullState::Closed => {}
        }
    }
    merged.sort_by_key(|row| std::cmp::Reverse(row.standing.closed_at));
    Ok(BoardView { pulls: nested(open), merged, problems })
}

/// One pull request, whoever's it is and whether or not it is open. A local branch has no row.
pub async fn board_row(services: &Services, request: OnPull) -> Result<Option<BoardRow>> {
    Ok(row(&services.boards.pull_view(&services.boards.load(&request.pull)?)))
}

fn row(view: &PullView) -> Option<BoardRow> {
    Some(BoardRow {
        standing: view.standing.clone()?,
        pull: view.key.clone(),
        name: view.key.label(),
        repo: view.repo.clone(),
        number: view.number,
        title: view.title.clone(),
        url: view.url.clone(),
        state: view.state,
        depth: 0,
    })
}

/// Keeps the order, except that each row follows its parent.
fn nested(mut rest: Vec<BoardRow>) -> Vec<BoardRow> {
    let is_on = |child: &BoardRow, parent: &BoardRow| {
        child.pull.host == parent.pull.host && child.standing.parent.as_ref() == Some(&parent.name)
    };
    let (mut rows, mut due) = (Vec::new(), Vec::new());
    while !rest.is_empty() {
        // Two pull requests can be each other's base, and then either serves as the bottom.
        let bottom = rest.iter().position(|row| !rest.iter().any(|other| is_on(row, other)));
        due.push(rest.remove(bottom.unwrap_or_default()));
        while let Some(row) = due.pop() {
            let children = rest.extract_if(.., |other| is_on(other, &row));
            due.extend(children.map(|child| BoardRow { depth: row.depth + 1, ..child }));
            rows.push(row);
        }
    }
    rows
}
