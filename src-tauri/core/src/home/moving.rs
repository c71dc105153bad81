//! Moves the clones out of a data folder that roams, as the one on Windows does.
//!
//! The move is one rename. If that fails, as it does across disks or while an editor has a work tree open, the clones
//! are used where they are and the next start tries again.

use std::path::Path;

use crate::disk;
use crate::git::CloneFolder;
use crate::model::Result;
use crate::store::{Db, Lock, Paths};
use crate::trace::OrLog;

/// An empty file that moves with the clones, and stays until nothing names their old folder.
const UNFINISHED: &str = ".moving";

/// Leaves in `paths` the folder that holds the clones. They stay there for as long as the lock is held.
pub fn settle_clones(paths: &mut Paths, db: &Db) -> Result<Option<Lock>> {
    let old = paths.clones_in_data();
    if old == paths.clones || !(old.exists() || paths.clones.join(UNFINISHED).exists()) {
        return Ok(None);
    }
    let lock = paths.data.join("locks/clones-folder");
    if let Some(_alone) = Lock::try_take(&lock)? {
        move_clones(&old, &paths.clones, db).or_log();
    }
    let in_use = Lock::shared(&lock)?;
    if !paths.clones.exists() {
        paths.clones = old;
    }
    Ok(Some(in_use))
}

fn move_clones(old: &Path, new: &Path, db: &Db) -> Result<()> {
    if !new.exists() {
        disk::write(&old.join(UNFINISHED), "")?;
        disk::rename(old, new)?;
    }
    if !new.join(UNFINISHED).exists() {
        return Ok(());
    }
    db.move_work_trees(old, new)?;
    // The folders are those of the host, the owner and the repository.
    for clone in disk::entries(new).flat_map(|it| disk::entries(&it)).flat_map(|it| disk::entries(&it)) {
        let clone = CloneFolder(clone);
        clone.attach_editor_trees()?;
        // What a build leaves in it can hold the old path, so it is made afresh.
        disk::remove(&clone.check_tree())?;
    }
    disk::remove(&new.join(UNFINISHED))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;
    use crate::git::Repo;
    use crate::git::testing::{Rig, running, write};
    use crate::home::Home;
    use crate::model::{OpenTree, Patch};

    const CLONE: &str = "github.com/acme/shop";

    /// A clone in the data folder with a work tree for checks, and an editor's that holds an edit.
    async fn roaming() -> (Rig, Paths) {
        let rig = Rig::new(&[("a", "one\n")], &[("Add b", &[("b", "two\n")])]);
        let (paths, pull) = (Paths::under(&rig.home), rig.pull());
        let home = Home::open(rig.environment.clone(), paths.clone()).unwrap();
        let repo = repo(&rig, &paths.clones).await;
        let head = repo.fetch(&rig.remote(), &pull, &running()).await.unwrap().head;
        repo.checkout(&head, &running()).await.unwrap();
        let (path, from) = repo.open_work_tree("7-item", &head, &Patch::new(), &Patch::new()).await.unwrap();
        write(&path.join("b"), "edited\n");
        let open = Some(OpenTree { path, from, agreed: None, conflict: None });
        let keep = home.db.update_work(&pull.key, |work| {
            work.items.entry("item".into()).or_default().work_tree = open;
        });
        keep.unwrap();
        let clones = rig.home.join("local/clones");
        (rig, Paths { clones, ..paths })
    }

    async fn repo(rig: &Rig, clones: &Path) -> Repo {
        Repo::open(clones.join(CLONE), rig.environment.clone(), None).await.unwrap().for_pull(&rig.pull())
    }

    /// Starts Redress, and requires that it and plain git find the edit below `expected`.
    async fn start(rig: &Rig, paths: &Paths, expected: &Path) -> Home {
        let home = Home::open(rig.environment.clone(), paths.clone()).unwrap();
        assert_eq!(home.paths.clones, expected);
        let open =
            home.db.work(&rig.pull().key).unwrap().items.into_values().next().unwrap().work_tree.unwrap();
        assert!(open.path.starts_with(expected), "{open:?}");
        assert_eq!(rig.git_in(&open.path, &["status", "--porcelain"]), "M b");
        let repo = repo(rig, expected).await;
        assert_eq!(repo.work_tree_changes("7-item", &open.from).await.unwrap().len(), 1);
        let tree = repo.checkout(&rig.head(), &running()).await.unwrap();
        assert_eq!(rig.git_in(&tree, &["log", "-1", "--format=%s"]), "Add b");
        home
    }

    #[tokio::test]
    async fn clones_are_used_where_they_are_until_they_can_move() {
        let (rig, paths) = roaming().await;
        let (old, in_the_way) = (paths.clones_in_data(), rig.home.join("local"));
        write(&in_the_way, "");
        let first = start(&rig, &paths, &old).await;
        disk::remove(&in_the_way).unwrap();
        start(&rig, &paths, &old).await;
        drop(first);
        start(&rig, &paths, &paths.clones).await;
        assert!(!old.exists() && !paths.clones.join(UNFINISHED).exists());

        // A roaming profile can bring the old folder back from another machine.
        write(&old.join("theirs"), "");
        start(&rig, &paths, &paths.clones).await;
        assert!(old.join("theirs").exists());
    }

    #[tokio::test]
    async fn a_move_that_was_cut_off_is_finished() {
        let (rig, paths) = roaming().await;
        write(&paths.clones_in_data().join(UNFINISHED), "");
        disk::rename(&paths.clones_in_data(), &paths.clones).unwrap();
        start(&rig, &paths, &paths.clones).await;
    }
}
