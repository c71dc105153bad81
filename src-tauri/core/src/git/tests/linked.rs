//! Reading the person's clone.

use super::rig;
use crate::git::remote::Address;
use crate::git::{current_branch, verify_link};

#[test]
fn every_spelling_of_a_remote_is_read() {
    for (url, host) in [
        ("https://me:pw@GitHub.com/acme/shop.git/", "github.com"),
        ("http://127.0.0.1:4000/acme/shop", "127.0.0.1:4000"),
        ("git@github.com:acme/shop.git", "github.com"),
        ("github.com:/acme/shop", "github.com"),
        ("ssh://git@github.com:22/acme/shop.git", "github.com"),
        ("git+ssh://git@github.com/acme/shop", "github.com"),
        ("/srv/acme/shop.git", ""),
        (r"C:\git\acme\shop", ""),
    ] {
        let address = Address::parse(url).unwrap();
        assert_eq!((&*address.host, &*address.repo), (host, "acme/shop"), "{url}");
    }
    assert_eq!(
        ["origin", ".", "https://github.com/acme", "../shop"].map(Address::parse),
        [None, None, None, None]
    );
}

#[tokio::test]
async fn a_link_must_be_a_clone_of_the_repository() {
    let rig = rig();
    assert_eq!(verify_link(&rig.environment, &rig.clone, &["me/fork", "Acme/Shop"]).await, Ok(()));
    let other = verify_link(&rig.environment, &rig.clone, &["acme/app"]).await.unwrap_err();
    assert!(other.cause.ends_with("has no remote for acme/app; it has acme/shop."), "{other}");
    for path in [rig.home.clone(), rig.home.join("absent")] {
        let problem = verify_link(&rig.environment, path, &["acme/shop"]).await.unwrap_err();
        assert!(problem.cause.contains("is not a git clone"), "{problem}");
    }
}

#[tokio::test]
async fn the_current_branch_has_its_name_on_the_remote() {
    let rig = rig();
    rig.git(&["remote", "set-head", "origin", "main"]);
    rig.git(&["remote", "set-url", "origin", "https://github.com/acme/shop"]);
    rig.git(&["remote", "add", "fork", "git@github.com:me/shop-1.git"]);
    rig.git(&["branch", "-m", "local-name"]);
    rig.git(&["config", "branch.local-name.remote", "fork"]);
    let checkout = current_branch(&rig.environment, &rig.clone).await.unwrap();
    assert_eq!(checkout.branch, "feature");
    assert_eq!(
        checkout.remotes,
        ["me/shop-1", "acme/shop"].map(|name| ("github.com".to_owned(), name.to_owned()))
    );

    rig.git(&["checkout", "-q", "-b", "new", "origin/main"]);
    assert_eq!(current_branch(&rig.environment, &rig.clone).await.unwrap().branch, "new");
    rig.git(&["checkout", "-q", "--detach"]);
    assert!(current_branch(&rig.environment, &rig.clone).await.is_err());
    assert!(current_branch(&rig.environment, &rig.home).await.is_err());
}

#[tokio::test]
async fn only_commits_that_were_never_pushed_count() {
    let rig = rig();
    rig.git(&["branch", "-m", "local-name"]);
    let (repo, branch) = rig.fetched(true).await;
    assert_eq!(repo.unpushed(&rig.remote(), &branch.head).await, Ok(0));
    rig.commit("Mine", &[]);
    assert_eq!(repo.unpushed(&rig.remote(), &branch.head).await, Ok(1));

    // The branch is rewritten from here, and the person fetches that.
    let rewritten = super::fix(&repo, &branch.commits[0]).await;
    repo.push(&rig.remote(), &rewritten, &branch.head, &crate::git::testing::running()).await.unwrap();
    assert_eq!(repo.unpushed(&rig.remote(), &rewritten).await, Ok(1));
    rig.git(&["fetch", "-q"]);
    rig.git(&["reflog", "expire", "--expire=all", "--all"]);
    assert_eq!(repo.unpushed(&rig.remote(), &rewritten).await, Ok(1));
    assert_eq!(rig.repo(false).await.unpushed(&rig.remote(), &rewritten).await, Ok(0));
}
