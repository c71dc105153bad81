//! Identity and signing, with throwaway keys.

use super::{fix, read, rig, tree_with};
use crate::git::Repo;
use crate::git::testing::{Rig, me, running, write};
use crate::model::{CommitId, Identity};

fn run(rig: &Rig, program: &str, args: &[&str]) {
    let output = rig.command(program, &rig.clone).args(args).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Signs a commit of someone else's and a fixup that names it by hash, and has git verify both.
async fn assert_signs(rig: &Rig, repo: &Repo, head: &CommitId) {
    let author = Identity { name: "reviewer-ä".to_owned(), email: "reviewer-a@example.com".to_owned() };
    let tree = tree_with(repo, head, "a.txt", b"fixed\n");
    let first = repo.commit_tree(&tree, head, "Fix  \n\n# Why\n", &author).await.unwrap();
    let second = repo.commit_tree(&tree, &first, &format!("fixup! {first}"), &me()).await.unwrap();
    let signed = repo.sign(&[first.clone(), second], &running()).await.unwrap();

    let show = |format: &str, id: &CommitId| {
        rig.git_in(repo.bare(), &["log", "-1", "--date=raw", format, id.as_str()])
    };
    let all = "--format=%T %P %an %ae %ad %cn %ce %cd %B.";
    assert_eq!(show(all, &signed[0]), show(all, &first));
    assert_eq!(show("--format=%P %s", &signed[1]), format!("{0} fixup! {0}", signed[0]));
    for id in &signed {
        rig.git_in(repo.bare(), &["verify-commit", id.as_str()]);
    }
}

#[tokio::test]
async fn identity_comes_from_the_clone_then_the_global_settings_then_the_account() {
    let rig = rig();
    let (linked, alone) = (rig.repo(true).await, rig.repo(false).await);
    // A check can store anything in Redress's clone.
    rig.git_in(alone.bare(), &["config", "user.name", "test"]);
    assert_eq!(alone.identity(&me()).await.unwrap(), me());

    write(&rig.home.join("work"), "[user]\nemail = work@example.com\n");
    let global = "[user]\nname = Me\nemail = home@example.com\n[includeIf \"gitdir:clone/\"]\npath = work\n";
    write(&rig.home.join(".gitconfig"), global);
    assert_eq!(alone.identity(&me()).await.unwrap().email, "home@example.com");
    let expected = Identity { name: "Me".to_owned(), email: "work@example.com".to_owned() };
    assert_eq!(linked.identity(&me()).await.unwrap(), expected);

    std::fs::remove_dir_all(&rig.clone).unwrap();
    assert!(linked.identity(&me()).await.unwrap_err().next_step.contains("`clone` setting"));
}

#[tokio::test]
async fn ssh_signing_follows_the_linked_clone_and_stops_when_it_fails() {
    let rig = rig();
    let (repo, branch) = rig.fetched(true).await;
    let unsigned = [fix(&repo, &branch.head).await];
    assert_eq!(repo.sign(&unsigned, &running()).await.unwrap(), unsigned);

    for (key, value) in [("commit.gpgSign", "yes"), ("gpg.format", "ssh"), ("user.signingKey", ".git/key")] {
        rig.git(&["config", key, value]);
    }
    let problem = repo.sign(&unsigned, &running()).await.unwrap_err();
    assert!(problem.cause.contains("signing failed") && problem.cause.contains(".git/key"), "{problem}");

    run(&rig, "ssh-keygen", &["-q", "-t", "ed25519", "-N", "", "-C", "me", "-f", ".git/key"]);
    write(&rig.home.join("signers"), &format!("* {}", read(rig.clone.join(".git/key.pub"))));
    rig.git(&["config", "--global", "gpg.ssh.allowedSignersFile", "~/signers"]);
    assert_signs(&rig, &repo, &branch.head).await;
}

#[tokio::test]
async fn gpg_signing_follows_the_global_settings() {
    let rig = rig();
    let (repo, branch) = rig.fetched(false).await;
    // The agent that gpg starts ends by itself when this home is removed.
    run(
        &rig,
        "gpg",
        &["--batch", "--passphrase", "", "--quick-generate-key", "me <me@example.com>", "ed25519"],
    );
    write(&rig.home.join(".gitconfig"), "[commit]\ngpgSign\n[user]\nsigningKey = me@example.com\n");
    assert_signs(&rig, &repo, &branch.head).await;
}
