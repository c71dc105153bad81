use super::*;
use crate::model::{Author, Branch, Identity, MergeState, Parent, PullKey};

fn ids<T: FromIterator<CommitId>>(text: &str) -> T {
    text.split_whitespace().map(CommitId::from).collect()
}

/// `below` is whether #1 is merged, where the base is its branch.
fn child(base: &str, commits: &str, tip: &str, behind: u32, below: Option<bool>) -> Pull {
    let state = MergeState {
        base_tip: Some(tip.into()),
        behind: Some(behind),
        parent: below.map(|is_merged| Parent { number: 1, is_merged }),
        ..MergeState::default()
    };
    Pull { base_branch: base.to_owned(), commits: ids(commits), merge_state: Some(state), ..Pull::default() }
}

fn parent(state: PullState, commits: &str) -> Pull {
    Pull {
        key: PullKey { number: 1, ..PullKey::default() },
        head_branch: "parent".to_owned(),
        base_branch: "main".to_owned(),
        commits: ids(commits),
        state,
        ..Pull::default()
    }
}

fn sync(known: Option<BuiltOn>, pull: &Pull, parent: &Pull) -> Option<BuiltOn> {
    let read = parent_to_read(known.as_ref(), pull).map(|_| parent);
    let followed = follow(known, pull, read);
    assert_eq!(parent_to_read(followed.as_ref(), pull), None, "a second sync asks for nothing");
    assert_eq!(follow(followed.clone(), pull, None), followed, "a second sync changes nothing");
    followed
}

fn on_p2() -> Option<BuiltOn> {
    let pull = child("parent", "c1", "p2", 0, Some(false));
    assert_eq!(parent_to_read(None, &pull), None);
    follow(None, &pull, None)
}

fn old_base(known: Option<&BuiltOn>, base: &str, commits: &str) -> Option<CommitId> {
    known?.newest_in(&Branch { base: Some(base.into()), commits: ids(commits), ..Branch::default() }).cloned()
}

#[test]
fn a_child_outlasts_a_rewrite_of_its_parent() {
    let pull = child("parent", "p1 p2 c1", "q2", 2, Some(false));
    let known = sync(on_p2(), &pull, &parent(PullState::Open, "q1 q2"));
    assert!(known.as_ref().unwrap().is_carried_by(&pull));
    assert_eq!(old_base(known.as_ref(), "m", "p1 p2 c1"), Some("p2".into()));
    assert_eq!(old_base(known.as_ref(), "x", "d1"), None);
}

#[test]
fn a_child_that_is_first_seen_behind_its_parent_is_placed_by_the_parents_commits() {
    let pull = child("parent", "c1", "p3", 1, Some(false));
    let known = sync(None, &pull, &parent(PullState::Open, "p1 p2 p3"));
    assert!(!known.as_ref().unwrap().is_carried_by(&pull));
    assert_eq!(old_base(known.as_ref(), "m", "p1 p2 c1"), Some("p2".into()));
}

#[test]
fn a_commit_that_moved_from_the_parent_to_the_child_is_the_childs() {
    let known =
        sync(on_p2(), &child("parent", "p2 c1", "p1", 0, Some(false)), &parent(PullState::Open, "p1"));
    let pull = child("parent", "p2 c1", "p3", 1, Some(false));
    let known = sync(known, &pull, &parent(PullState::Open, "p1 p3"));
    assert_eq!(old_base(known.as_ref(), "p1", "p2 c1"), Some("p1".into()));
}

#[test]
fn a_child_that_is_first_seen_after_a_rewrite_gives_up_only_what_is_known_to_be_the_parents() {
    let (pull, parent) =
        (child("parent", "p1 p2 c1", "q2", 2, Some(false)), parent(PullState::Open, "q1 q2"));
    let push = |before, after: &str| ForcePush { before: ids(before), after: Some(after.into()) };
    let cases = [
        (vec![], vec![], ""),
        (vec![("p1", "q1"), ("p2", "q2")], vec![], "p1 p2"),
        // The parent has given up what became of p2.
        (vec![("p1", "q1"), ("p2", "x")], vec![], "p1"),
        (vec![], vec![push("p3 p2 p1 m", "o2"), push("o2 o1 m", "q2")], "p1 p2"),
        // It handed p2 over, and was rewritten afterwards.
        (vec![], vec![push("p2 p1 m", "p1"), push("p1 m", "q2")], "p1"),
        (vec![], vec![ForcePush { before: ids("p2 p1 m"), after: None }], ""),
    ];
    for (replaced, pushes, expected) in cases {
        let replaced =
            replaced.into_iter().map(|(old, new): (&str, &str)| (old.into(), new.into())).collect();
        assert_eq!(former_commits(&parent, &replaced, &pushes, &pull), ids::<Vec<_>>(expected));
    }
}

#[test]
fn a_merged_parent_names_the_new_base_until_the_child_holds_that() {
    let merged = parent(PullState::Merged, "p1 p2");
    let stranded = child("parent", "c1", "p2", 0, Some(true));
    let work = PullWork { built_on: sync(None, &stranded, &merged), ..PullWork::default() };
    assert_eq!(work.live_base(&stranded), "main");
    let revived = child("parent", "c1", "p3", 1, None);
    assert_eq!(sync(work.built_on.clone(), &revived, &merged).unwrap().merged_into, None);

    for known in [work.built_on, on_p2()] {
        let moved = child("main", "p1 p2 c1", "s", 1, None);
        let known = sync(known, &moved, &merged);
        assert!(known.as_ref().unwrap().is_carried_by(&moved));
        assert_eq!(sync(known, &child("main", "d1", "s", 0, None), &merged), None);
    }
}

#[test]
fn a_child_that_was_given_another_base_keeps_the_parents_commits() {
    for (state, base) in
        [(PullState::Open, "main"), (PullState::Closed, "main"), (PullState::Merged, "release")]
    {
        assert_eq!(sync(on_p2(), &child(base, "p1 p2 c1", "m", 1, None), &parent(state, "p1 p2")), None);
    }
}

#[test]
fn only_a_rewrite_carries_a_child_along_unasked() {
    let mut work = PullWork { restack: [(2, false), (3, true)].into(), ..PullWork::default() };
    let chosen = |work: &PullWork, is_rewrite| [2, 3, 4].map(|number| is_chosen(work, number, is_rewrite));
    assert_eq!([chosen(&work, true), chosen(&work, false)], [[false, true, true], [false, true, false]]);
    work.restack_all = Some(false);
    assert_eq!(chosen(&work, true), [false; 3]);
}

#[test]
fn only_one_line_of_my_own_commits_in_my_own_pull_request_is_restacked() {
    let [me, other] =
        ["me", "other"].map(|name| Identity { name: name.into(), email: format!("{name}@a.b") });
    let may = |owner: &str, authors| {
        let pull = Pull { author: Author::named(owner.into()), viewer: "me".into(), ..Pull::default() };
        check_restackable(&Shape { pull: &pull, me: &me, authors }).is_ok()
    };
    assert!(may("me", Some(vec![me.clone()])));
    assert!(!may("other", Some(vec![me.clone()])));
    assert!(!may("me", Some(vec![me.clone(), other])));
    assert!(!may("me", None));
}
