//! A round's preview and a run's result, as text.

use redress_core::model::{
    BuiltUpdate, CheckResult, Choice, Decision, FixKind, HeldReason, ItemResult, RoundCommit, Route, count,
};
use redress_core::rules::reply::COMMIT;
use redress_core::wire::{AgentRoundView, Counts, Entry, LeftOut, RestackView, RoundView, RunView};

use crate::page::{BOLD, PLAIN, Page, RED, YELLOW, joined, word};

pub fn preview(round: &RoundView) -> Page {
    let mut page = Page::default();
    page.heading(format!("{}  {}", round.pull.label(), round.title));
    if !round.commits.is_empty() {
        let verb = match (round.pull.is_local(), round.is_rewrite) {
            (true, _) => "Update the branch",
            (false, true) => "Force-push to",
            (false, false) => "Push to",
        };
        page.heading(format!("{verb} {}, now at {}", round.branch, round.head.short()));
        round.commits.iter().for_each(|commit| add_commit(&mut page, commit));
    }
    round
        .update
        .iter()
        .filter(|update| update.held.is_none())
        .for_each(|update| add_update(&mut page, update));
    if let Some(former) = &round.former_base {
        page.heading(format!("Change the base from {former} to {}", round.base_branch));
    }
    round
        .restacks
        .iter()
        .filter(|it| it.problem.is_none())
        .for_each(|restack| add_restack(&mut page, restack));
    let (fixes, others): (Vec<&Entry>, _) = round
        .entries
        .iter()
        .filter(|it| !it.id.is_conflict() || it.decision != Decision::Implement)
        .partition(|it| it.decision == Decision::Implement);
    for (heading, entries) in [("Fixes", fixes), ("With no code change", others)] {
        if !entries.is_empty() {
            page.heading(heading);
            entries.iter().for_each(|entry| add_entry(&mut page, entry, round.footer.as_deref()));
        }
    }
    add_agent_notes(&mut page, &round.agent);
    if !round.left_out.is_empty() {
        page.heading("Left out");
        round.left_out.iter().for_each(|left| add_left_out(&mut page, left));
    }
    page.gap();
    if let Some(from) = &round.moved_from {
        let from = from.short();
        page.add(YELLOW, "", format!("The branch has moved on from {from}, and the fixes are replayed."));
    }
    for fix in &round.parent_fixes {
        let (id, parent) = (&fix.id, fix.parent.label());
        page.add(
            YELLOW,
            "Hint: ",
            format!("{id} changes lines of {parent}. To fix them there: `redress adjust {id} --on-parent`."),
        );
    }
    round.warnings.iter().for_each(|warning| page.add(YELLOW, "Warning: ", warning));
    page.line(totals(round));
    page
}

pub fn result(run: &RunView) -> Page {
    let mut page = Page::default();
    page.heading(format!("Run {}: {}", run.about.id, run.about.summary));
    run.pushed.iter().for_each(|tip| page.add(PLAIN, "  ", format!("The branch is at {}.", tip.short())));
    run.outcomes.iter().for_each(|it| add_outcome(&mut page, it, run));
    if run.can_update_checkout {
        let pull = run.about.pull.label_for(&run.about.title);
        page.line(format!("To bring your clone up to date: redress update-checkout {pull}"));
    }
    page
}

fn add_commit(page: &mut Page, commit: &RoundCommit) {
    let (subject, body) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
    page.add(BOLD, "  ", format!("{} {subject}", commit.id.short()));
    if !body.trim().is_empty() {
        page.quote(body.trim());
    }
    let check = match commit.check {
        None if commit.items.is_empty() || commit.diff.is_empty() => "",
        None => "Not tested: no check is set.",
        Some(CheckResult::Passed) => "The check passed.",
        Some(CheckResult::Inconclusive) => "Not tested: the check fails without this fix too.",
        Some(CheckResult::Failed) => "The check failed.",
    };
    [&commit.why, check].iter().filter(|note| !note.is_empty()).for_each(|note| page.detail(note));
    page.diff(&commit.diff);
}

fn add_update(page: &mut Page, update: &BuiltUpdate) {
    page.heading(format!("{}, at {}", update.method.title(&update.base_branch), update.onto.short()));
    let check = match update.check {
        None => "Not tested: no check is set.",
        Some(CheckResult::Passed) => "The check passed on the result.",
        Some(CheckResult::Inconclusive) => "Not tested: the check fails without the update too.",
        Some(CheckResult::Failed) => "The check failed on the result.",
    };
    update.why.as_deref().into_iter().chain([check]).for_each(|note| page.detail(note));
    for file in &update.files {
        page.add(BOLD, "  ", format!("{}  {}", file.id, file.path));
        file.resolved.iter().for_each(|resolved| page.detail(resolved));
        page.diff(&file.diff);
    }
}

fn add_restack(page: &mut Page, restack: &RestackView) {
    let RestackView { pull, title, branch, base_branch, head, .. } = restack;
    if !restack.is_chosen {
        page.heading(format!("Leave {} as it is: {title}", pull.label()));
        page.detail(format!(
            "It is stacked on {base_branch}. To move it along, with a force-push, add --restack."
        ));
        return;
    }
    page.heading(format!("Restack {} onto {base_branch}: {title}", pull.label()));
    let check = match restack.check {
        None | Some(CheckResult::Inconclusive) => "Not tested.",
        Some(CheckResult::Passed) => "The check passed on the result.",
        Some(CheckResult::Failed) => "The check failed on the result.",
    };
    page.detail(format!(
        "Force-push to {branch}, now at {}. {check} To leave it, add --no-restack.",
        head.short()
    ));
    for commit in &restack.commits {
        page.add(
            BOLD,
            "  ",
            format!("{} {}", commit.id.short(), commit.message.lines().next().unwrap_or_default()),
        );
    }
}

fn add_entry(page: &mut Page, entry: &Entry, footer: Option<&str>) {
    let is_skipped = entry.choice == Some(Choice::Skip);
    let action = match entry.route {
        _ if is_skipped => "reply skipped",
        Route::Thread if entry.resolve == Some(true) => "reply and resolve",
        Route::Thread => "reply, and leave open",
        Route::Conversation => "reply in the conversation",
        Route::Draft => "a draft to copy",
        Route::Nowhere if entry.resolve == Some(true) => "resolve",
        Route::Nowhere => "no reply",
    };
    page.add(BOLD, "  ", format!("{}  {}", entry.id, entry.title));
    let details = [
        entry.author.login.clone(),
        word(entry.outcome),
        action.to_owned(),
        thumbs_up(entry.thumbs_up == Some(true) && !is_skipped),
        word(&entry.route_note),
    ];
    page.detail(joined(details));
    if !entry.reply.is_empty() && !is_skipped {
        entry.mention.iter().for_each(|login| page.quote(format!("@{login}")));
        entry.quote.iter().for_each(|quote| page.quote(format!("{quote}\n")));
        page.quote(
            entry.commit.as_ref().map_or(entry.reply.clone(), |it| entry.reply.replace(COMMIT, it.short())),
        );
        footer.iter().for_each(|footer| page.quote(format!("\n{footer}")));
        entry.hints.iter().for_each(|hint| page.add(YELLOW, "    Hint: ", hint));
    }
    if let Some(issue) = &entry.issue {
        page.add(PLAIN, "    ", format!("New issue: {}", issue.title));
        page.quote(&issue.body);
    }
}

fn thumbs_up(is_added: bool) -> String {
    if is_added { "👍" } else { "" }.to_owned()
}

fn add_agent_notes(page: &mut Page, agent: &AgentRoundView) {
    for (kind, heading) in [
        (FixKind::LogicChange, "Logic changes: test each"),
        (FixKind::Hardening, "Hardening: ordinary use should show no difference"),
    ] {
        for (index, change) in agent.changes.iter().filter(|change| change.kind == kind).enumerate() {
            if index == 0 {
                page.heading(heading);
            }
            page.add(BOLD, "  ", format!("{}  {}", change.id, change.title));
            change.test_scenario.iter().for_each(|scenario| page.add(PLAIN, "    Test: ", scenario));
        }
    }
    let Some(review) = &agent.review else { return };
    page.heading("The agent's review");
    match &review.problem {
        Some(problem) => page.add(YELLOW, "  ", format!("{problem} To retry: `redress fix ID --retry`.")),
        None if review.findings.is_empty() => page.add(PLAIN, "  ", "It has nothing left to report."),
        None => {}
    }
    for finding in &review.findings {
        page.add(YELLOW, "  ", format!("{}  {}: {}", finding.item, word(finding.weight), finding.text));
    }
}

pub fn add_held(page: &mut Page, left: &LeftOut) {
    page.add(BOLD, "  ", format!("{}  {}", left.id, left.title));
    page.add(RED, "    ", &left.held.problem.cause);
    left.held.output.iter().for_each(|line| page.quote(line));
    page.diff(&left.diff);
}

fn add_left_out(page: &mut Page, left: &LeftOut) {
    add_held(page, left);
    let (id, next_step) = (&left.id, &left.held.problem.next_step);
    let digest = left.digest.as_deref();
    page.detail(match left.held.reason {
        HeldReason::CheckFailed => {
            format!("To publish it all the same, add --anyway {id}, or --anyway alone for all that the check holds back.")
        }
        HeldReason::Drops => format!("{next_step} To drop it, add --anyway {id}."),
        HeldReason::NoFix => "To make the change yourself, use `redress fix`.".to_owned(),
        HeldReason::Conflict => format!("To settle it in your editor: `redress fix {id} --open`."),
        HeldReason::Unseen if id.as_str() == redress_core::model::UPDATE => {
            "Once you have read its changes, allow that in the window or at this command's question. Or set trust_code.".to_owned()
        }
        HeldReason::Unseen => {
            let allow = format!("`redress adjust {id} --seen={}`", digest.unwrap_or("DIGEST"));
            format!("{next_step} To accept it as it stands above: {allow}.")
        }
        HeldReason::Credential => {
            format!("Take it out. If it is no secret, add --release {}.", digest.unwrap_or_default())
        }
        HeldReason::AgentFailed => format!("{next_step} To retry: `redress fix {id} --retry`."),
        HeldReason::HookFailed => {
            format!("{next_step} To set a subject: `redress adjust {id} --subject TEXT`.")
        }
        HeldReason::Token | HeldReason::Writing | HeldReason::NoReply | HeldReason::Blocked | HeldReason::Unresolved | HeldReason::Unchosen => {
            next_step.clone()
        }
    });
}

fn totals(round: &RoundView) -> String {
    if round.counts == Counts::default() {
        return "There is nothing to send.".to_owned();
    }
    let Counts {
        commits,
        replies,
        resolves,
        thumbs_up,
        issues,
        review_requests,
        reruns,
        restacks,
        base_changes,
        items,
    } = round.counts;
    let amounts = [
        (commits, "commit"),
        (base_changes, "new base"),
        (restacks, "restack"),
        (replies, "reply"),
        (resolves, "resolve"),
        (issues, "issue"),
        (reruns, "re-run"),
    ];
    let mut parts: Vec<String> =
        amounts.iter().filter(|it| it.0 > 0).map(|it| count(it.0 as usize, it.1)).collect();
    if thumbs_up > 0 {
        parts.push(format!("{thumbs_up} 👍"));
    }
    if review_requests > 0 {
        let logins: Vec<&str> = round.reviewers.iter().map(|reviewer| reviewer.login.as_str()).collect();
        parts.push(format!("a review request to {}", logins.join(" and ")));
    }
    match parts.is_empty() {
        false if round.pull.is_local() => format!("To do: update the branch with {}.", parts.join(", ")),
        true => format!("Nothing is posted, and {} will count as executed.", count(items as usize, "item")),
        false => format!("To send: {}.", parts.join(", ")),
    }
}

fn add_outcome(page: &mut Page, outcome: &ItemResult, run: &RunView) {
    let (style, state) = match &outcome.problem {
        Some(_) if run.left_out.contains(&outcome.id) => (YELLOW, "left out"),
        Some(_) if outcome.is_unanswered() => (YELLOW, ItemResult::UNANSWERED),
        Some(_) => (RED, "failed"),
        None => match run.groups.iter().find(|group| group.ids.contains(&outcome.id)) {
            Some(group) => (PLAIN, group.name.as_str()),
            None => (YELLOW, "unfinished"),
        },
    };
    page.add(style, "  ", format!("{}  {state}: {}", outcome.id, outcome.title));
    let commit = outcome.commit.as_ref().map(|commit| commit.short().to_owned()).unwrap_or_default();
    let resolved = if outcome.is_resolved { "resolved" } else { "" }.to_owned();
    let details = joined([
        commit,
        word(&outcome.reply_url),
        word(&outcome.issue_url),
        thumbs_up(outcome.has_thumbs_up),
        resolved,
    ]);
    if !details.is_empty() {
        page.detail(details);
    }
    outcome.check_warning().into_iter().for_each(|warning| page.add(YELLOW, "    ", warning));
    if let Some(draft) = &outcome.draft {
        page.detail("Not posted. The reply, to copy:");
        // With no margin it can be copied as it is.
        page.line(format!("\n{draft}\n\n"));
    }
}
