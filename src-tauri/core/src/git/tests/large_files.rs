//! A file that is too large to show is known by its header alone.

use std::fs;

use crate::git::objects::{Objects, Oid, commit_id};
use crate::git::testing::Rig;
use crate::model::{Blob, History, MAX_READ_BYTES};
use crate::rules::code::diff;

#[tokio::test]
async fn a_large_file_is_shown_compared_and_followed_without_being_read() {
    let rig = Rig::new(&[("old.txt", "old\n")], &[("Add a", &[("a.txt", "a\nb\nc\nd\n")])]);
    rig.push();
    let (repo, branch) = rig.fetched(true).await;
    let (objects, clone) =
        (Objects::open(repo.bare()).unwrap(), git2::Repository::open(repo.bare()).unwrap());
    let commit = |parent: Oid, files: &[(&str, Option<Blob>)]| {
        let files = Vec::from_iter(files.iter().map(|(path, file)| ((*path).to_owned(), file.clone())));
        let (parent, author) =
            (clone.find_commit(parent).unwrap(), git2::Signature::now("a", "a@a").unwrap());
        let tree = clone.find_tree(objects.with_files(parent.tree_id(), &files).unwrap().unwrap()).unwrap();
        clone.commit(None, &author, &author, "Change", &tree, &[&parent]).unwrap()
    };
    let whole = Blob::file(vec![b'x'; MAX_READ_BYTES as usize + 1]);
    let added = commit(branch.head.as_str().parse().unwrap(), &[("large", Some(whole.clone()))]);
    let history = repo.history().unwrap();
    assert!(history.whole_file(&commit_id(added), "large") == Some(whole));

    // With its end cut off, any attempt to read the object fails.
    let unread = history.file(&commit_id(added), "large").unwrap();
    let (folder, name) = unread.unread_id().unwrap().split_at(2);
    let object = repo.bare().join("objects").join(folder).join(name);
    let start = fs::read(&object).unwrap()[..2000].to_vec();
    fs::remove_file(&object).unwrap();
    fs::write(&object, start).unwrap();

    let edited = Some(Blob::file("a\nb\nc\nd\ne\n"));
    let moves = [("large", None), ("moved", Some(unread.clone())), ("a.txt", None), ("b.txt", edited)];
    let (moved, added) = (commit_id(commit(added, &moves)), commit_id(added));
    let history = repo.history().unwrap();
    assert_eq!(history.file(&moved, "moved"), Some(unread));
    assert_eq!(history.renamed(&added, &moved, "large").as_deref(), Some("moved"));
    assert_eq!(history.renamed(&added, &moved, "a.txt").as_deref(), Some("b.txt"));
    let shown = diff(&Objects::open(repo.bare()).unwrap().commit_patch(&added).unwrap().unwrap());
    assert_eq!(shown[0].note.as_deref(), Some("New file. This file is too large to show (16 MB)."));
    assert!(history.whole_file(&moved, "moved").is_none());
}
