//! Stories of a chain of three pull requests, and the oracle's word on them: no commit of anyone's is lost.

use git2::{Oid, Signature, Time};

use super::faults::crashing;
use super::person::Person;
use super::world::{World, key};
use crate::forge::{Merging, PullReader};
use crate::model::{MergeMessage, MergeMethod, Pull, PullKey, UpdateChoice};
use crate::wire::{OnPull, Preview, Publish, Refresh, RoundView, SetUpdate};

const STEPS: usize = 8;
/// Each one's number, branch and base.
const ABOVE: [(u64, &str, &str); 2] = [(8, "child", "feature"), (9, "top", "child")];

/// A stacked pull request as it was when the oracle last looked.
struct Layer {
    key: PullKey,
    branch: &'static str,
    tip: Oid,
    /// Each commit that was made on it, with its subject and its author. The subject is the name of its one file.
    written: Vec<(Oid, String, &'static str)>,
}

impl World {
    fn tip_of(&self, branch: &str) -> Oid {
        self.origin.refname_to_id(&format!("refs/heads/{branch}")).unwrap()
    }

    fn stack(&mut self, (number, branch, base): (u64, &'static str, &str)) -> Layer {
        let key = key().with_number(number);
        let mut layer = Layer { key: key.clone(), branch, tip: self.tip_of(base), written: Vec::new() };
        self.write_on(&mut layer, "me");
        self.write_on(&mut layer, "me");
        let (head_branch, base_branch) = (branch.to_owned(), base.to_owned());
        let (threads, reviews, comments) = Default::default();
        let below = self.pull(|pull| pull.clone());
        let pull =
            Pull { key, id: branch.into(), head_branch, base_branch, threads, reviews, comments, ..below };
        self.forge.edit(|pulls| pulls.push(pull)).unwrap();
        layer
    }

    fn write_on(&mut self, layer: &mut Layer, author: &'static str) {
        let name = self.token(layer.branch);
        self.happened("commit above", &format!("{name} by {author}"));
        let made = self.commit(Some(layer.tip), &name, &[(name.clone(), "New\n".to_owned())]);
        let by = Signature::new(author, &format!("{author}@example.com"), &Time::new(1 << 30, 0)).unwrap();
        layer.tip =
            self.origin.find_commit(made).unwrap().amend(None, Some(&by), None, None, None, None).unwrap();
        self.origin.reference(&format!("refs/heads/{}", layer.branch), layer.tip, true, "").unwrap();
        layer.written.push((layer.tip, name, author));
    }

    /// One force-push replaces the last commit of `below`, which only the pull request above holds from then on.
    fn give_up_last(&mut self, [below, above]: &mut [Layer; 2]) {
        let (subject, parent) = {
            let last = self.origin.find_commit(below.tip).unwrap();
            (last.message_bytes().to_vec(), last.parent_id(0).unwrap())
        };
        if !self.history(above.tip).contains(&below.tip) {
            return;
        }
        let Some(given_up) = below.written.pop_if(|(_, name, _)| name.as_bytes() == subject) else { return };
        self.happened("give up", &given_up.1);
        above.written.push(given_up);
        below.tip = parent;
        self.write_on(below, "me");
    }

    /// `own` are the previews that were confirmed for the stacked pull requests themselves.
    fn judge_layer(&mut self, layer: &mut Layer, own: &[RoundView]) {
        let (old, new) = (layer.tip, self.tip_of(layer.branch));
        if old == new {
            return;
        }
        layer.tip = new;
        let is_it = |pull: &PullKey, head: &str, tip: Option<&str>| {
            *pull == layer.key && head == old.to_string() && tip == Some(&new.to_string())
        };
        let views = self.confirmed.iter().map(|shown| &*shown.view).chain(own);
        let is_restack = views
            .flat_map(|view| &view.restacks)
            .any(|it| is_it(&it.pull, it.head.as_str(), it.commits.last().map(|commit| commit.id.as_str())));
        let is_update = own
            .iter()
            .any(|it| is_it(&it.pull, it.head.as_str(), it.commits.last().map(|commit| commit.id.as_str())));
        self.happened(if is_restack { "restack" } else { "update above" }, layer.branch);
        self.require(is_restack || is_update, "A push to a stacked pull request is the confirmed one");

        let history = self.history(new);
        for (id, name, author) in &layer.written {
            let is_copy = |id: &&Oid| {
                let commit = self.origin.find_commit(**id).unwrap();
                commit.message_bytes() == name.as_bytes() && commit.author().name_bytes() == author.as_bytes()
            };
            let has_file = self.origin.find_commit(new).unwrap().tree().unwrap().get_name(name).is_some();
            let has_commit = history.iter().any(|id| is_copy(&id));
            self.require(has_file && has_commit, "No commit of anyone's is lost");
            self.require(*author == "me" || history.contains(id), "A colleague's commit is not rewritten");
        }
    }
}

impl Person {
    pub async fn live_in_a_chain(&self) {
        let mut layers = ABOVE.map(|layer| self.world().stack(layer));
        self.start().await;
        for _ in 0..STEPS {
            let (at, mut own) = (self.roll(2), Vec::new());
            if self.roll(2) == 0 {
                self.note("sync", "", self.app().sync_pull(&layers[at].key).await);
            }
            let is_merged = self.world().is_merged;
            match self.roll(13) {
                0 => self.world().write_on(&mut layers[at], "me"),
                1 => self.world().write_on(&mut layers[at], "reviewer-b"),
                2 if !is_merged => self.squash().await,
                3..=8 if !is_merged => {
                    self.update().await;
                    self.publish_badly().await;
                }
                12 => self.world().give_up_last(&mut layers),
                _ => own.extend(self.update_above(&layers[at].key).await),
            }
            let mut world = self.world();
            world.restore_branch();
            layers.iter_mut().for_each(|layer| world.judge_layer(layer, &own));
            if !world.broken.is_empty() {
                return;
            }
        }
    }

    /// As the website does where it deletes merged branches. A conflict keeps it from happening.
    async fn squash(&self) {
        let forge = self.world().forge.clone();
        let parent = forge.pull(&key()).await.unwrap();
        let message = MergeMessage { title: parent.title.clone(), body: String::new() };
        if forge.merge(&parent, &parent.head, MergeMethod::Squash, Some(&message)).await.is_ok() {
            forge.edit(|pulls| pulls[1].base_branch = "main".to_owned()).unwrap();
            self.world().is_merged = true;
            self.world().happened("squash", "");
        }
    }

    async fn update_above(&self, key: &PullKey) -> Option<RoundView> {
        let (app, pull) = (self.app(), || key.clone());
        self.note("sync", "", app.sync_pull(key).await)?;
        self.note(
            "update",
            "",
            app.set_update(SetUpdate { pull: pull(), method: Some(UpdateChoice::Usual), fetch: true }).await,
        )??;
        let view =
            self.note("preview", "", app.preview(Preview { pull: pull(), refresh: Refresh::Remote }).await)?;
        self.world().merges.is_base_change_confirmed = view.former_base.is_some();
        let fragile = self.open((self.roll(2) == 0).then(|| self.roll(10)));
        if crashing(fragile.publish(Publish { pull: pull(), fingerprint: view.fingerprint.clone() }))
            .await
            .is_none()
        {
            self.world().happened("crash", "");
            self.note("resume", "", app.resume(OnPull { pull: pull() }).await);
        }
        Some(view)
    }
}
