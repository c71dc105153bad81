//! Redress's own clone of a repository, and the person's clone that is linked to it.
//!
//! The `git` program fetches, checks out, commits and pushes; git2 reads. Whatever changes the clone runs under a
//! `TreeLock` or a `FetchLock` of the clones service, and so may take any of git's lock files as left by a kill.

mod apply;
mod base;
mod check_tree;
mod command;
mod commit;
mod config;
mod damage;
mod editing;
mod failure;
mod fetch;
mod folder;
mod graph;
mod history;
mod hook_folder;
mod hooks;
mod layered;
mod lending;
mod lfs;
mod linked;
mod local;
pub mod objects;
mod push;
mod remote;
mod remotes;
mod renaming;
mod repo;
mod signing;
mod stash;
mod throwaway;
mod tracking;
mod unpublished;
mod update;
mod withholding;
mod work_tree;

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
#[cfg(unix)]
mod tests;

pub use base::BaseTip;
pub use command::{find, require_for_branches, version};
pub use folder::CloneFolder;
pub use history::Reader;
pub use hooks::{Committed, Hooks};
pub use linked::{Checkout, current_branch, remote_repositories, verify_link};
pub use local::{ChangedFile, LocalCommit, LocalRepo, Range};
pub use remote::Remote;
pub use repo::Repo;
pub use signing::signing;
pub use stash::{Stashed, restore_stashed, stashed};
pub use throwaway::Throwaway;
pub use unpublished::Unpublished;
pub use update::Updated;

// Most modules here need these, and take them from this one place.
use command::{Git, failed, hash, said};
use config::{Config, Setting};
use graph::Graph;
use remote::{Address, Route};
use repo::{oid, open_bare, unreadable};
