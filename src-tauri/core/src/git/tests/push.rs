//! Pushing: the lease, refusals, SSH remotes and LFS.

use std::fs;

use super::{Change, fix, read, rig, tree_with};
use crate::git::testing::{Rig, me, running, script, write};
use crate::model::{History, ProblemCode};

#[tokio::test]
async fn one_hash_goes_to_one_ref_whatever_the_settings() {
    let rig = rig();
    let (repo, branch) = rig.fetched(true).await;
    let tip = fix(&repo, &branch.head).await;
    rig.git_in(repo.bare(), &["tag", "-a", "-m", "Tag", "v1", tip.as_str()]);
    write(&rig.home.join(".gitconfig"), "[push]\nfollowTags\ngpgSign\ndefault=matching\npushOption=x\n");
    repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap();
    assert_eq!(rig.head(), tip);
    assert_eq!(rig.git_in(&rig.origin, &["for-each-ref", "--format=%(refname:short)"]), "feature\nmain");
    // A run that was killed after the push repeats it.
    assert_eq!(repo.push(&rig.remote(), &tip, &branch.head, &running()).await, Ok(()));

    let rewritten = fix(&repo, &branch.commits[0]).await;
    repo.push(&rig.remote(), &rewritten, &tip, &running()).await.unwrap();
    assert_eq!(rig.head(), rewritten);
}

#[tokio::test]
async fn the_lease_protects_whatever_happened_since_the_preview() {
    let changes: [Change; 3] = [
        |rig| {
            rig.commit("A colleague's", &[]);
            rig.push();
        },
        |rig| drop(rig.git(&["push", "-qf", "origin", "HEAD^:feature"])),
        |rig| drop(rig.git(&["push", "-q", "origin", ":feature"])),
    ];
    for change in changes {
        let rig = rig();
        let (repo, branch) = rig.fetched(false).await;
        let tip = fix(&repo, &branch.head).await;
        change(&rig);
        let before = rig.git_in(&rig.origin, &["for-each-ref"]);
        let problem = repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap_err();
        assert_eq!(problem.code, ProblemCode::BranchMoved, "{problem}");
        assert!(repo.push(&rig.remote(), &tip, &"".into(), &running()).await.is_err());
        assert!(repo.push(&rig.remote(), &"".into(), &branch.head, &running()).await.is_err());
        assert_eq!(rig.git_in(&rig.origin, &["for-each-ref"]), before);
    }
}

#[tokio::test]
async fn a_refusal_carries_the_remotes_reason() {
    let rig = rig();
    let (repo, branch) = rig.fetched(false).await;
    let tip = fix(&repo, &branch.head).await;
    let hook = rig.origin.join("hooks/pre-receive");
    for (reason, next_step) in [
        ("Frozen; rate limit error: 429", "Correct what the remote names"),
        ("error: GH006: Protected branch update failed", "The branch is protected"),
        ("refusing to update workflow ci.yml without `workflow` scope", "gh auth refresh --scopes workflow"),
    ] {
        script(&hook, &format!("echo '{reason}'; exit 1"));
        let problem = repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap_err();
        assert_eq!(problem.code, ProblemCode::Refused);
        assert!(problem.cause.contains(reason) && problem.next_step.contains(next_step), "{problem}");
    }
    assert_eq!(rig.head(), branch.head);

    // The branch moves between the remote's answer and its update.
    script(&hook, "unset GIT_QUARANTINE_PATH; git update-ref refs/heads/feature feature^");
    let problem = repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap_err();
    assert_eq!(problem.code, ProblemCode::BranchMoved, "{problem}");
}

#[tokio::test]
async fn a_fork_is_reached_by_the_linked_clones_ssh_remote() {
    let rig = rig();
    let (ssh, calls) = (rig.home.join("bin/ssh"), rig.home.join("calls"));
    let fork = rig.root.path().join("me/shop-1.git");
    rig.git(&["clone", "-q", "--bare", rig.origin.to_str().unwrap(), fork.to_str().unwrap()]);
    let resolve = r#"[ "$1" = -G ] && { [ "$3" = work ] && echo hostname forge.invalid; exit 0; }"#;
    let serve = r#"for last; do :; done; sh -c "$(echo "$last" | sed "s|'/|'|")""#;
    script(&ssh, &format!("{resolve}\necho \"$*\" >> ~/calls; cd ~/..; {serve}"));
    rig.git(&["config", "core.sshCommand", &format!("{} -i my-key", ssh.display())]);
    rig.git(&["config", "url.git@forge.invalid:.insteadOf", "short:"]);
    rig.git(&["remote", "add", "mirror", "git@elsewhere.invalid:me/shop-1.git"]);
    rig.git(&["remote", "add", "mine", "unset"]);
    let path = format!("{}:{}", rig.home.join("bin").display(), rig.environment.get("PATH").unwrap());
    let rig =
        Rig { environment: rig.environment.with("PATH", path).with("GIT_ALLOW_PROTOCOL", "ssh"), ..rig };

    let mut remote = rig.remote();
    remote.repo.name = "Me/Shop-1".to_owned();
    remote.repo.url = "https://forge.invalid/Me/Shop-1".to_owned();
    let repo = rig.repo(true).await;
    for (url, host) in [
        ("git@forge.invalid:me/shop-1.git", "git@forge.invalid"),
        ("ssh://git@forge.invalid:2222/me/shop-1", "-p 2222 git@forge.invalid"),
        ("short:me/shop-1", "git@forge.invalid"),
        ("work:me/shop-1.git", "work"),
    ] {
        write(&calls, "");
        rig.git(&["remote", "set-url", "mine", url]);
        let head = repo.fetch(&remote, &rig.pull(), &running()).await.unwrap().head;
        let tip = fix(&repo, &head).await;
        repo.push(&remote, &tip, &head, &running()).await.unwrap();
        assert_eq!(rig.git_in(&fork, &["rev-parse", "feature"]), tip.0);
        assert!(
            read(&calls).lines().all(|call| call.starts_with("-i my-key") && call.contains(host)),
            "{url}"
        );
    }
    assert_eq!(rig.head().0, rig.git(&["rev-parse", "HEAD"]));

    script(&ssh, &format!("{resolve}\necho 'git@work: Permission denied (publickey).' >&2; exit 255"));
    assert!(repo.remote_head(&remote).await.unwrap_err().next_step.contains("ssh-agent"));
}

pub(super) fn lfs_rig() -> Rig {
    let absent =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "a".repeat(64));
    let base = [(".gitattributes", "*.bin filter=lfs -text\n*.txt text\n"), ("old.bin", &absent)];
    let rig = Rig::new(&base, &[("Add a", &[("a.txt", "a\n")])]);
    rig.git(&["lfs", "install", "--skip-smudge"]);
    rig.git(&["config", "--global", "filter.lfs.process", "git-lfs filter-process"]);
    rig
}

#[tokio::test]
async fn lfs_content_becomes_a_pointer_and_arrives_with_the_push() {
    let rig = lfs_rig();
    let (repo, branch) = rig.fetched(true).await;
    let tree = repo.checkout(&branch.head, &running()).await.unwrap();
    assert!(read(tree.join("old.bin")).starts_with("version https://git-lfs"));
    assert_eq!(rig.git_in(&tree, &["status", "--porcelain"]), "");
    assert_eq!(repo.hooks(&branch.head).await.unwrap(), crate::git::Hooks::default());

    let pointer = repo.clean_blob("new.bin", "content", &branch.head).await.unwrap();
    assert_eq!(repo.clean_blob("new.bin", &pointer, &branch.head).await.unwrap(), pointer);
    assert_eq!(repo.clean_blob("-dir/c.txt", "c\r\n", &branch.head).await.unwrap(), b"c\n");
    assert_eq!(repo.clean_blob("c.rs", "c\r\n", &branch.head).await.unwrap(), b"c\r\n");
    for path in ["../out", "/out", ".git/config", ""] {
        assert_eq!(repo.clean_blob(path, "", &branch.head).await.unwrap_err().code, ProblemCode::Usage);
    }

    // The person's hook calls LFS too, which has no token there and must not try.
    rig.hook("pre-push", "echo checking; git lfs pre-push \"$@\"");
    let with_pointer = tree_with(&repo, &branch.head, "new.bin", &pointer);
    let tip = repo.commit_tree(&with_pointer, &branch.head, "Add new", &me()).await.unwrap();
    repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap();
    assert_eq!(repo.history().unwrap().file(&tip, "new.bin").unwrap().bytes.to_vec(), pointer);
    let id = "ed7002b439e9ac845f22357d822bac1444730fbdb6016d3ec9432297b9ec9f73";
    assert_eq!(read(rig.origin.join("lfs/objects/ed/70").join(id)), "content");
}

#[tokio::test]
async fn without_lfs_a_checkout_works_and_an_lfs_edit_is_refused() {
    let rig = lfs_rig();
    rig.fetched(false).await;
    let bin = rig.home.join("bin");
    fs::create_dir(&bin).unwrap();
    std::os::unix::fs::symlink(rig.environment.which("git").unwrap(), bin.join("git")).unwrap();
    let rig = Rig { environment: rig.environment.with("PATH", bin), ..rig };
    let repo = rig.repo(false).await;
    assert!(repo.checkout(&rig.head(), &running()).await.unwrap().join("old.bin").exists());
    let problem = repo.clean_blob("new.bin", "content", &rig.head()).await.unwrap_err();
    assert_eq!(problem.cause, "new.bin is stored with Git LFS, which is not installed.");
}
