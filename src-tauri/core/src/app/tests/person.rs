//! The pull request's author, with two copies of Redress open on the same files.

use std::sync::{Arc, Mutex, MutexGuard};

use super::block_on;
use super::faults::{Faulty, Trap, crashing};
use super::oracle::{Shown, words};
use super::world::{Topic, World, key};
use crate::app::App;
use crate::log::locked;
use crate::model::{Choice, Decision, Fix, HeldReason, ItemId, Outcome, Result, Route};
use crate::process::Environment;
use crate::store::Paths;
use crate::wire::{
    Adjust, AdjustRound, Adjustment, Decide, EditedFile, NewFix, OnItem, OnPull, Preview, Publish, ReadFile,
    Refresh, RoundAdjustment, RunView, SaveDraft, SaveFix,
};

const ROUNDS: usize = 3;

pub struct Person {
    forge: Faulty,
    apps: Mutex<Vec<Arc<App>>>,
    /// The last preview, however old.
    shown: Mutex<Option<Shown>>,
}

impl Person {
    pub fn new(seed: u64) -> Self {
        let world = World::new(seed);
        let forge =
            Faulty { forge: world.forge.clone(), world: Arc::new(Mutex::new(world)), turns: Arc::default() };
        Self { forge, apps: Mutex::default(), shown: Mutex::default() }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        locked(&self.forge.world)
    }

    pub async fn live(&self) {
        self.start().await;
        let style = self.world().dice.pick(&["fixup", "stacked", "squash", "commit"]);
        self.world().may_rewrite = ["stacked", "squash"].contains(&style);
        self.note("style", style, self.app().services.home.config.set(None, "commit_style", Some(style)));
        // Most later rounds push, which leaves no re-run to send.
        for _ in 0..self.roll(4) {
            self.rerun().await;
            self.publish_badly().await;
            self.world().ci_goes_on();
        }
        for round in 0..ROUNDS {
            for _ in 0..if round == 0 { 5 } else { 1 + self.roll(4) } {
                self.between_rounds().await;
            }
            if self.roll(3) == 0 {
                self.update().await;
            }
            self.publish_badly().await;
            self.check_work();
            if !self.world().broken.is_empty() {
                return;
            }
        }
        self.between_rounds().await;
        self.finish().await;
    }

    async fn between_rounds(&self) {
        match self.roll(43) {
            40..=42 => self.rerun().await,
            0 => self.lose_database().await,
            1..=6 => self.world().meddle(),
            7..=8 => drop(self.preview(Refresh::No).await),
            _ => {
                if self.roll(2) == 0 {
                    self.note("sync", "", self.app().sync_pull(&key()).await);
                }
                self.work().await;
            }
        }
        self.check_work();
    }

    /// One decision, edit, draft, choice or undo.
    async fn work(&self) {
        let (app, topic) = (self.app(), self.world().topic());
        let (pull, id) = (key(), topic.id().as_str().into());
        match self.roll(25) {
            0..=4 if topic.suggestion.is_some() => {
                self.decide(&topic, Outcome::Implement, false, false).await
            }
            0..=7 => self.edit(&topic).await,
            8..=10 => self.decide(&topic, Outcome::Decline, true, false).await,
            11..=13 => self.decide(&topic, Outcome::Defer, self.roll(3) > 0, self.roll(2) == 0).await,
            14..=15 => {
                if self.note("undo", &topic.id(), app.undo(OnItem { pull, id }).await).is_some() {
                    let mut world = self.world();
                    let is_gone = world.key(&topic.id(), "decision").is_none();
                    let is_lapsed = world.edits.contains_key(&topic.id());
                    world.require(is_gone || is_lapsed, "Undo takes the decision back");
                    world.note_decisions(&topic.path);
                }
            }
            16..=17 => {
                let decision =
                    self.world().dice.pick(&[Decision::Implement, Decision::Decline, Decision::Defer]);
                let word = self.world().token("draft");
                let saved =
                    app.save_draft(SaveDraft { pull, id, decision, text: Some(sentence(&word)) }).await;
                if self.note("draft", &format!("{} {decision:?} {word}", topic.id()), saved).is_some() {
                    self.world().ledger.drafts.insert((topic.point, decision), word);
                }
            }
            18 => {
                let change = Adjustment::Choice { choice: Choice::Skip };
                self.note("skip", &topic.id(), app.adjust(Adjust { pull, id, change }).await);
            }
            19 => self.decide(&topic, Outcome::Ask, true, false).await,
            20..=21 => self.decide(&topic, Outcome::Answer, true, false).await,
            22..=23 => self.decide(&topic, Outcome::Done, false, false).await,
            _ => {
                let change = RoundAdjustment::RequestReview { request: true };
                self.note("ask for review", "", app.adjust_round(AdjustRound { pull, change }).await);
            }
        }
    }

    async fn decide(&self, topic: &Topic, outcome: Outcome, speaks: bool, files_issue: bool) {
        let word = speaks.then(|| self.world().token("draft"));
        let request = Decide {
            reply: word.as_deref().map(sentence),
            follow_up: Some(files_issue),
            resolve: (outcome == Outcome::Done).then(|| self.roll(2) == 0),
            thumbs_up: (outcome == Outcome::Done).then(|| self.roll(4) > 0),
            alone: Some(self.roll(4) == 0),
            ..Decide::new(OnItem { pull: key(), id: topic.id().as_str().into() }, outcome)
        };
        let detail =
            format!("{} {outcome:?} {word:?}, issue {files_issue}, alone {:?}", topic.id(), request.alone);
        if self.note("decide", &detail, self.app().decide(request).await).is_some() {
            self.decided(topic, outcome);
            self.world()
                .ledger
                .drafts
                .extend(word.map(|word| ((topic.point.clone(), outcome.draft()), word)));
        }
    }

    async fn rerun(&self) {
        let Some(pull) = self.note("sync", "", self.app().sync_pull(&key()).await) else { return };
        let Some(check) = pull.checks.list.first() else { return };
        let at = OnItem { pull: key(), id: ItemId::of_check(&check.key()) };
        self.note("decide", "re-run", self.app().decide(Decide::new(at, Outcome::Rerun)).await);
    }

    async fn edit(&self, topic: &Topic) {
        let (app, word) = (self.app(), self.world().token("patch"));
        let saved = async {
            let id = topic.id().as_str().into();
            let file = app.read_file(ReadFile { pull: key(), id, path: topic.path.clone() }).await?;
            // The other Redress goes on while the person types.
            self.forge.pause_second(Some(self.roll(4)));
            let text = Some(format!("{}mended by {word}\n", file.text));
            let fix = NewFix::Edit { files: vec![EditedFile { path: file.path, base: file.base, text }] };
            app.save_fix(SaveFix {
                pull: key(),
                id: topic.id().as_str().into(),
                fix,
                also: None,
                summary: None,
                read: None,
            })
            .await
        };
        if self.note("edit", &format!("{} {word}", topic.id()), saved.await).is_some() {
            self.decided(topic, Outcome::Implement);
            self.world().edits_saved.push((topic.point.clone(), word.clone()));
            self.world().ledger.patches.insert(topic.point.clone(), word);
        }
    }

    fn decided(&self, topic: &Topic, outcome: Outcome) {
        let mut world = self.world();
        world.note_decisions(&topic.path);
        world.ledger.decisions.insert(topic.id(), Some(words(outcome).1.to_owned()));
    }

    async fn preview(&self, refresh: Refresh) -> Option<Shown> {
        let view = self.app().preview(Preview { pull: key(), refresh }).await;
        let entries =
            view.iter().flat_map(|view| &view.entries).map(|it| format!("{} {:?}", it.id, it.route));
        let left =
            view.iter().flat_map(|view| &view.left_out).map(|it| format!("{} {:?}", it.id, it.held.reason));
        let detail = format!("{:?}, left out {:?}", Vec::from_iter(entries), Vec::from_iter(left));
        let view = Arc::new(self.note("preview", &detail, view)?);
        let shown = Shown { view, edits: self.world().edits.clone() };
        *locked(&self.shown) = Some(shown.clone());
        Some(shown)
    }

    /// Resumes the interrupted run, or else confirms the last preview.
    async fn publish(&self, app: &App) -> Option<RunView> {
        let run = if app.is_interrupted(&key()).unwrap() {
            self.world().happened("resume", "");
            crashing(app.resume(OnPull { pull: key() })).await
        } else {
            let shown = locked(&self.shown).clone()?;
            let fingerprint = shown.view.fingerprint.clone();
            self.confirm(shown);
            crashing(app.publish(Publish { pull: key(), fingerprint })).await
        };
        let Some(run) = run else {
            self.world().happened("crash", "");
            return None;
        };
        self.note("run", run.as_ref().map_or("", |run| &run.markdown).to_owned().as_str(), run)
    }

    fn confirm(&self, shown: Shown) {
        let mut world = self.world();
        world.happened("confirm", "");
        // Skipping a reply gives its text up.
        for entry in shown.view.entries.iter().filter(|entry| entry.choice == Some(Choice::Skip)) {
            world.ledger.drafts.retain(|_, word| !entry.reply.contains(&*word));
        }
        world.confirmed.push(shown);
    }

    pub async fn publish_badly(&self) {
        if !self.app().is_interrupted(&key()).unwrap() {
            self.world().confirmed.clear();
            if locked(&self.shown).is_none() || self.roll(8) > 0 {
                self.preview(Refresh::Remote).await;
            }
            if self.roll(8) == 0 {
                self.between_rounds().await;
            }
        }
        let trap = Trap {
            failures: (self.roll(2) == 0).then_some(12),
            meddling: (self.roll(3) == 0).then_some(5),
            races_push: self.roll(5) == 0,
            second_at: (self.roll(2) == 0).then(|| self.roll(12)),
            moments: 0,
        };
        let crash_at = (self.roll(3) == 0).then(|| self.roll(30));
        let app = self.open(crash_at);
        self.world().story.push(format!("{trap:?}, crash at {crash_at:?}"));
        self.world().trap = trap;
        let second = async || {
            if trap.second_at.is_none() {
                return;
            }
            self.world().happened("second Redress", "");
            match self.roll(3) {
                0 => drop(self.publish(&self.app()).await),
                _ => self.work().await,
            }
        };
        self.forge.turns.run(|| drop(block_on(self.publish(&app))), || block_on(second()));
        self.world().trap = Trap::default();
    }

    /// With no more faults, all that is decided goes out, or is held back for a reason that is true.
    async fn finish(&self) {
        self.world().restore_branch();
        self.world().story.push("The faults stop.".to_owned());
        if self.app().is_interrupted(&key()).unwrap() {
            self.publish(&self.app()).await;
            let is_interrupted = self.app().is_interrupted(&key()).unwrap();
            self.world().require(!is_interrupted, "Resuming ends the run");
        }
        self.world().confirmed.clear();
        let Some(Shown { view, .. }) = self.preview(Refresh::Remote).await else {
            return self.world().require(false, "There is a preview");
        };
        let run = self.publish(&self.app()).await;
        self.check_work();

        let mut world = self.world();
        world.require(run.is_some_and(|run| run.problems.is_empty()), "The last run has no problem");
        for entry in &view.entries {
            let (id, kind) = (entry.id.as_str(), words(entry.outcome).0);
            let is_told = world.marks.iter().any(|mark| mark.0 == kind && mark.1 == id);
            let is_silent = entry.route == Route::Nowhere || entry.choice == Some(Choice::Skip);
            let is_out = world.key(id, "executed_at").is_some() && (is_told || is_silent);
            world.require(is_out, format!("{id} is published"));
        }
        let is_rewritten = ["force push", "deleted branch"].iter().any(|what| world.tally.contains_key(what));
        for topic in world.topics.clone() {
            let id = topic.id();
            let is_owed = world.key(&id, "decision").is_some() && world.key(&id, "executed_at").is_none();
            let is_foreign = world.ledger.foreign.contains(&id);
            let held = view.left_out.iter().find(|left| left.id.as_str() == id).map(|left| left.held.reason);
            // Duplicates keep their edit on one of them. If that one is decided otherwise, the others are held.
            let has_left = |mate: &Topic| world.key(&mate.id(), "decision").as_deref() != Some("implement");
            let has_lost_shared_edit = world.edits_saved.iter().any(|(point, _)| *point == topic.point)
                && world.topics.iter().any(|mate| mate.point == topic.point && has_left(mate));
            let is_excused = match held {
                None => is_foreign || world.edits.contains_key(&id),
                Some(HeldReason::Blocked) => world.is_merged,
                Some(HeldReason::NoReply) => is_foreign,
                // A follow-up suggests nothing, and of two suggestions for one line only the first applies.
                Some(HeldReason::NoFix) => {
                    is_foreign
                        || world.tally.contains_key("lost database")
                        || topic.ids.len() > 1
                        || topic.path == "price.txt"
                        || has_lost_shared_edit
                }
                // An edit rests on the branch as it was known, and on the other fixes in its file.
                Some(HeldReason::Conflict) => {
                    is_rewritten || ["cart.txt", "price.txt"].contains(&&*topic.path)
                }
                // A fix that was made before the reviewer's last words waits to be looked at again.
                Some(HeldReason::Unseen) => world.edits.contains_key(&id) || topic.ids.len() > 1,
                Some(HeldReason::CheckFailed | HeldReason::HookFailed) => false,
                Some(HeldReason::Writing | HeldReason::AgentFailed) => false,
                Some(HeldReason::Unresolved | HeldReason::Unchosen | HeldReason::Drops) => false,
                Some(HeldReason::Token | HeldReason::Credential) => false,
            };
            world.require(!is_owed || is_excused, format!("{id} is not left behind ({held:?})"));
        }
    }

    fn check_work(&self) {
        let board = self.app().services.boards.load(&key()).unwrap();
        let mut kept = String::new();
        for item in &board.items {
            kept.extend(item.work.drafts.values().cloned());
            kept.extend(item.decided.as_ref().and_then(|decided| decided.reply.clone()));
            if let Some(Fix::Edit { patch }) = &item.work.fix {
                let files = patch.iter().filter_map(|edit| edit.after.as_ref());
                kept.extend(files.map(|file| String::from_utf8_lossy(&file.bytes)));
            }
        }
        self.world().judge_work(&kept);
    }

    /// Patches, drafts and the journal go with it. Decisions and markers do not.
    async fn lose_database(&self) {
        locked(&self.apps).clear();
        let data = self.paths().data;
        for name in ["redress.db", "redress.db-wal", "redress.db-shm"] {
            std::fs::remove_file(data.join(name)).ok();
        }

        self.world().happened("lost database", "");
        self.world().ledger.patches.clear();
        self.world().ledger.drafts.clear();
        self.start().await;
    }

    pub async fn start(&self) {
        *locked(&self.apps) = vec![self.open(None), self.open(None)];
        self.app().sync_pull(&key()).await.unwrap();
    }

    pub fn open(&self, crash_at: Option<usize>) -> Arc<App> {
        let home = self.world().root.path().display().to_string();
        let mut environment = Environment::from_pairs([
            ("HOME", home),
            ("PATH", std::env::var("PATH").unwrap()),
            ("GIT_CONFIG_NOSYSTEM", "1".to_owned()),
            ("REDRESS_CRASH_AT", crash_at.map(|at| at.to_string()).unwrap_or_default()),
        ]);
        environment.clock = self.world().clock.clone();
        let listener = self.forge.clone();
        let forge = Arc::new(self.forge.clone());
        App::new(environment, self.paths(), Some(forge), Arc::new(move |event| listener.on_event(event)))
            .unwrap()
    }

    fn paths(&self) -> Paths {
        Paths::under(self.world().root.path())
    }

    pub fn app(&self) -> Arc<App> {
        self.world().dice.pick(&locked(&self.apps))
    }

    pub fn roll(&self, limit: usize) -> usize {
        self.world().dice.below(limit)
    }

    pub fn note<T>(&self, what: &'static str, detail: &str, result: Result<T>) -> Option<T> {
        match &result {
            Ok(_) => self.world().happened(what, detail),
            Err(problem) => self.world().happened("refusal", &format!("{what} {detail}: {}", problem.cause)),
        }
        result.ok()
    }
}

fn sentence(word: &str) -> String {
    format!("See {word} for why.")
}
