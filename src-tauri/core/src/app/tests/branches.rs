//! Reviews and local rounds through the app, on real repositories of each kind.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::app::App;
use crate::git::testing::{Rig, write};
use crate::model::{ItemId, ProblemCode, PullKey, Result, StackState};
use crate::store::Paths;
use crate::wire::{Next, OnPull, Publish, Refresh, RunView};

const CART: &str = "a\nb\nc\nd\ne\nf\ng\nh\n";

struct Scene {
    rig: Rig,
    app: Arc<App>,
    pull: PullKey,
}

fn rig() -> Rig {
    let base = [("notes.txt", "notes\n"), ("docs/old.txt", "old\n"), (".gitignore", "*.log\n")];
    Rig::new(
        &base,
        &[("Add the cart", &[("src/cart.txt", CART)]), ("Add the till", &[("till.txt", "till\n")])],
    )
}

fn app(rig: &Rig) -> Arc<App> {
    App::new(rig.environment.clone(), Paths::under(&rig.home), None, Arc::new(|_| {})).unwrap()
}

impl Scene {
    async fn new(rig: Rig) -> Self {
        let app = app(&rig);
        let pull = app.open_branch(&rig.clone, Some("origin/main")).await.unwrap();
        Self { rig, app, pull }
    }

    fn ask<T: DeserializeOwned>(&self, mut request: Value) -> T {
        request["pull"] = json!(self.pull);
        serde_json::from_value(request).unwrap()
    }

    fn on(&self) -> OnPull {
        self.ask(json!({}))
    }

    async fn start(&self, revision: &str, choice: Option<&str>) -> Result<()> {
        let what = json!({ "kind": "stack", "tip": self.rig.git(&["rev-parse", revision]) });
        self.app.start_review(self.ask(json!({ "what": what, "choice": choice }))).await
    }

    async fn edit(&self, change: Value) {
        self.app.edit_review(self.ask(json!({ "change": change }))).await.unwrap();
    }

    /// Suggests `B` for the second line of the cart, and finishes the review.
    async fn suggest(&self) -> ItemId {
        let (lines, text) = (json!({ "start": 2, "end": 2 }), "Shout\n```suggestion\nB\n```");
        let note = json!({ "number": 1, "path": "src/cart.txt", "lines": lines, "on_old_side": false, "text": text });
        self.edit(json!({ "kind": "note", "note": note })).await;
        assert_eq!(self.app.finish_review(self.on()).await, Ok(Some(StackState::Feedback)));
        self.app.services.home.db.work(&self.pull).unwrap().findings.pop().unwrap().id
    }

    async fn implement(&self, id: &ItemId) {
        let request = json!({ "id": id, "fix": { "kind": "proposal" } });
        self.app.save_fix(self.ask(request)).await.unwrap();
    }

    async fn decided(rig: Rig) -> Self {
        let scene = Self::new(rig).await;
        scene.start("HEAD~", None).await.unwrap();
        scene.implement(&scene.suggest().await).await;
        scene
    }

    async fn preview(&self) -> Publish {
        let round = self.app.finished_preview(&self.pull.clone().into(), Refresh::Remote).await.unwrap();
        self.ask(json!({ "fingerprint": round.fingerprint }))
    }

    async fn publish(&self) -> RunView {
        self.app.publish(self.preview().await).await.unwrap()
    }

    async fn states(&self) -> Vec<StackState> {
        self.app.branch_view(self.on()).await.unwrap().stacks.iter().map(|stack| stack.state).collect()
    }

    fn subjects(&self) -> String {
        self.rig.git(&["log", "--reverse", "--format=%s", "origin/main..feature"]).replace('\n', ", ")
    }

    /// The head, and all that is staged, unstaged or untracked.
    fn everything(&self) -> [String; 4] {
        [&["rev-parse", "HEAD"][..], &["diff", "--cached"], &["diff"], &["status", "--porcelain"]]
            .map(|args| self.rig.git(args))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.rig.clone.join(path)).unwrap()
    }
}

#[tokio::test]
async fn a_deleted_note_takes_its_item_and_its_fix_with_it() {
    let scene = Scene::decided(rig()).await;
    scene.start("HEAD~", Some("recover")).await.unwrap();
    let note =
        json!({ "number": 1, "path": "src/cart.txt", "lines": null, "on_old_side": false, "text": "" });
    scene.edit(json!({ "kind": "note", "note": note })).await;
    scene.app.finish_review(scene.on()).await.unwrap();
    assert_eq!(scene.app.services.boards.load(&scene.pull).unwrap().items.len(), 0);
    scene.publish().await;
    assert_eq!(scene.subjects(), "Add the cart, Add the till");
}

const FIXED: &str = "Add the cart, fixup! Add the cart, Add the till";

#[tokio::test]
async fn an_update_and_its_undo_keep_staged_unstaged_and_untracked_work() {
    let scene = Scene::decided(rig()).await;
    let (rig, cart) = (&scene.rig, scene.rig.clone.join("src/cart.txt"));
    write(&cart, &CART.replace('e', "staged"));
    write(&rig.clone.join("notes.txt"), "staged\n");
    rig.git(&["add", "--all"]);
    write(&cart, &CART.replace('e', "staged").replace('h', "unstaged"));
    write(&rig.clone.join("new.txt"), "untracked\n");
    let before = scene.everything();

    assert_eq!(scene.publish().await.problems, []);
    assert_eq!(scene.subjects(), FIXED);
    assert_eq!(scene.read("src/cart.txt"), "a\nB\nc\nd\nstaged\nf\ng\nunstaged\n");
    assert_eq!(rig.git(&["show", ":src/cart.txt"]), "a\nB\nc\nd\nstaged\nf\ng\nh");
    assert_eq!(scene.everything()[3], before[3]);
    assert_eq!(rig.git(&["rev-parse", &format!("refs/redress/backup/{}", before[0])]), before[0]);

    scene.app.undo_update(scene.on()).await.unwrap();
    assert_eq!(scene.everything(), before);
    assert_eq!(scene.states().await[0], StackState::Feedback);
    assert!(scene.app.undo_update(scene.on()).await.is_err());
}

#[tokio::test]
async fn a_collision_or_a_moved_branch_changes_nothing() {
    let scene = Scene::decided(rig()).await;
    write(&scene.rig.clone.join("src/cart.txt"), &CART.replace('b', "mine"));
    let before = scene.everything();
    assert!(scene.publish().await.problems[0].cause.contains("same part of src/cart.txt"));
    assert_eq!(scene.everything(), before);

    scene.rig.git(&["checkout", "--", "."]);
    let confirmed = scene.preview().await;
    scene.rig.commit("Later", &[("later.txt", "later\n")]);
    assert_eq!(scene.app.publish(confirmed).await.unwrap_err().code, ProblemCode::PreviewChanged);
    assert_eq!(scene.publish().await.problems, []);
    scene.rig.commit("Last", &[]);
    assert_eq!(scene.app.undo_update(scene.on()).await.unwrap_err().code, ProblemCode::BranchMoved);
    assert_eq!(scene.subjects(), format!("{FIXED}, Later, Last"));
}

#[tokio::test]
async fn a_move_overwrites_no_ignored_file_and_can_be_repeated_after_a_crash() {
    let rig = rig();
    let from = rig.git(&["rev-parse", "HEAD"]).as_str().into();
    write(&rig.clone.join("run.log"), "theirs\n");
    rig.git(&["add", "--force", "run.log"]);
    let to = rig.commit("Add a log", &[("till.txt", "new\n")]);
    rig.git(&["reset", "-q", "--hard", "HEAD~"]);
    write(&rig.clone.join("run.log"), "mine\n");
    let repo = crate::git::LocalRepo::open(&rig.environment, &rig.clone).await.unwrap();
    assert!(repo.move_branch("feature", &from, &to).await.unwrap_err().cause.contains("run.log"));
    assert_eq!(fs::read_to_string(rig.clone.join("run.log")).unwrap(), "mine\n");

    // The files were switched, and the branch was not moved yet.
    rig.git(&["reset", "-q", "--hard", to.as_str()]);
    rig.git(&["reset", "-q", "--soft", from.as_str()]);
    repo.move_branch("feature", &from, &to).await.unwrap();
    assert_eq!([rig.git(&["rev-parse", "HEAD"]), rig.git(&["status", "--porcelain"])], [to.0, String::new()]);
}

#[tokio::test]
async fn linked_work_trees_sparse_checkouts_and_partial_clones_take_an_update() {
    let other = |rig: &Rig| rig.root.path().join("other").to_str().unwrap().to_owned();
    let clone = |rig: &mut Rig, options: &[&str]| {
        rig.git_in(&rig.origin, &["config", "uploadpack.allowFilter", "true"]);
        let (url, dir) = (format!("file://{}", rig.origin.display()), other(rig));
        rig.git(&[&["clone", "-q", "--branch=feature", &url, &dir], options].concat());
        rig.clone = dir.into();
    };
    let mut linked = rig();
    linked.git(&["checkout", "-q", "main"]);
    linked.git(&["worktree", "add", "-q", &other(&linked), "feature"]);
    linked.clone = other(&linked).into();
    let sparse = rig();
    sparse.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "docs"]);
    let mut partial = rig();
    clone(&mut partial, &["--filter=blob:none"]);

    for (rig, has_cart) in [(linked, true), (sparse, false), (partial, true)] {
        let scene = Scene::decided(rig).await;
        assert_eq!(scene.publish().await.problems, []);
        assert_eq!([scene.subjects(), scene.rig.git(&["status", "--porcelain"])], [FIXED, ""]);
        assert_eq!(Path::exists(&scene.rig.clone.join("src/cart.txt")), has_cart);
    }

    let mut lacking = rig();
    clone(&mut lacking, &["--filter=blob:none", "--sparse"]);
    let scene = Scene::new(lacking).await;
    let problem = scene.app.branch_view(scene.on()).await.unwrap().problem.unwrap();
    assert!(problem.cause.contains("partial clone"), "{problem}");
}

#[tokio::test]
async fn a_note_follows_its_stack_through_a_rebase() {
    let scene = Scene::new(rig()).await;
    scene.start("HEAD~", None).await.unwrap();
    let note = scene.suggest().await;
    scene.rig.git(&["rebase", "-q", "--force-rebase", "--ignore-date", "--signoff", "origin/main"]);
    assert_eq!(scene.states().await, [StackState::Feedback, StackState::NeedsReview]);
    let target = scene.app.services.home.db.work(&scene.pull).unwrap().findings[0].target.clone().unwrap();
    assert_eq!(target.0, scene.rig.git(&["rev-parse", "HEAD~"]));
    scene.implement(&note).await;
    scene.publish().await;
    assert_eq!(scene.subjects(), FIXED);
}

#[tokio::test]
async fn the_fix_for_a_review_of_files_is_an_ordinary_commit() {
    let scene = Scene::new(rig()).await;
    let files = |path: &str| json!({ "what": { "kind": "files", "path": path, "untracked": false } });
    for (path, reason) in [("../home", "outside the repository"), ("nowhere", "no files")] {
        assert!(scene.app.start_review(scene.ask(files(path))).await.unwrap_err().cause.contains(reason));
    }
    scene.app.start_review(scene.ask(files("./src/"))).await.unwrap();
    scene.implement(&scene.suggest().await).await;
    assert_eq!(scene.states().await, [StackState::NeedsReview; 2]);
    scene.publish().await;
    assert_eq!(scene.subjects(), "Add the cart, Add the till, Apply a suggestion to cart.txt");
}

#[tokio::test]
async fn an_interrupted_review_waits_for_a_choice_and_the_walk_keeps_to_its_bounds() {
    let mut scene = Scene::new(rig()).await;
    scene.start("HEAD~", None).await.unwrap();
    scene.edit(json!({ "kind": "mark", "path": "", "is_reviewed": true })).await;
    let first = std::mem::replace(&mut scene.app, app(&scene.rig));
    assert!(scene.start("HEAD~", Some("recover")).await.unwrap_err().cause.contains("Another window"));
    drop(first);
    assert!(scene.start("HEAD", None).await.unwrap_err().cause.contains("interrupted"));
    scene.start("HEAD~", Some("recover")).await.unwrap();
    assert_eq!(scene.app.finish_review(scene.on()).await, Ok(Some(StackState::Incomplete)));

    scene.start("HEAD~", Some("replace")).await.unwrap();
    assert_eq!(scene.app.finish_review(scene.on()).await, Ok(None));
    assert_eq!(scene.states().await[0], StackState::Incomplete);

    let [cart, till] = ["HEAD~", "HEAD"].map(|revision| scene.rig.git(&["rev-parse", revision]));
    let next = async |request| scene.app.next_stack(scene.ask(request)).await.unwrap();
    assert_eq!(next(json!({ "after": till })).await, Next::Stack { id: cart.as_str().into() });
    scene.app.approve_stacks(scene.ask(json!({ "start": cart, "end": cart }))).await.unwrap();
    assert_eq!(next(json!({ "end": cart })).await, Next::RangeComplete);
    assert_eq!(next(json!({})).await, Next::Stack { id: till.as_str().into() });
}
