//! Git LFS: work trees hold pointers, edits become pointers, and their content is pushed first.

use std::collections::BTreeSet;

use git2::{ObjectType, Oid};

use super::{Git, Repo, Route, failure, unreadable};
use crate::log::StepHandle;
use crate::model::{CommitId, Problem, ProblemCode, Result, is_hex};

const POINTER_START: &str = "version https://git-lfs.github.com/spec/";
const POINTER_BYTES: usize = 1024;

impl Repo {
    /// The filter never downloads, since a checkout has no token.
    pub(super) fn with_lfs<'a>(&self, git: Git<'a>) -> Git<'a> {
        git.env("GIT_LFS_SKIP_SMUDGE", "1").settings(self.lfs_settings())
    }

    /// Sets the filter whether or not the person has.
    pub(super) fn lfs_settings(&self) -> [(&str, &str); 4] {
        let (process, required) =
            if self.has_lfs() { ("git-lfs filter-process", "true") } else { ("", "false") };
        [
            ("filter.lfs.process", process),
            ("filter.lfs.required", required),
            ("filter.lfs.clean", ""),
            ("filter.lfs.smudge", ""),
        ]
    }

    /// Without the program, git would store the content itself where a pointer belongs.
    pub(super) async fn require_lfs_for(&self, paths: &[&str], git: Git<'_>) -> Result<()> {
        if self.has_lfs() {
            return Ok(());
        }
        let paths: String = paths.iter().flat_map(|path| [*path, "\0"]).collect();
        let git = git.args(["check-attr", "-z", "--stdin", "filter"]).stdin(paths);
        let answer = git.text("read the attributes").await?;
        let fields: Vec<&str> = answer.split('\0').collect();
        let Some([path, ..]) = fields.as_chunks().0.iter().find(|[_, _, filter]| *filter == "lfs") else {
            return Ok(());
        };
        let cause = format!("{path} is stored with Git LFS, which is not installed.");
        Err(Problem::new(ProblemCode::Program, cause, "Install it from https://git-lfs.com and try again."))
    }

    /// Uploads the content of the pointers that were made here. Any other came from the remote.
    pub(super) async fn push_lfs(
        &self,
        route: &Route,
        (tip, lease): (&CommitId, &CommitId),
        running: &StepHandle,
    ) -> Result<()> {
        let store = self.bare.join("lfs/objects");
        if !store.is_dir() {
            return Ok(());
        }
        let git = self.git().args(["rev-list", "--objects", "--no-object-names", "--ignore-missing"]);
        let listed = git.args([tip.as_str(), "--not", lease.as_str()]).text("list the new files").await?;
        let pointers = self.read(move |repository| {
            let objects = repository.odb().map_err(unreadable)?;
            Ok(listed.lines().filter_map(|line| pointed_at(&objects, Oid::from_str(line).ok()?)).collect())
        });
        let mut contents: BTreeSet<String> = pointers.await?;
        contents.retain(|id| store.join(&id[..2]).join(&id[2..4]).join(id).is_file());
        if contents.is_empty() {
            return Ok(());
        }
        let git = route.apply(self.with_lfs(self.git()));
        let git = git.settings([("remote.redress.url", route.url.as_str()), ("lfs.locksverify", "false")]);
        let output =
            git.args(["lfs", "push", "--object-id", "redress"]).args(&contents).log(running).output().await?;
        if output.succeeded() {
            Ok(())
        } else {
            Err(failure::of_read("upload the LFS files", route, &output))
        }
    }

    fn has_lfs(&self) -> bool {
        self.environment.which("git-lfs").is_some()
    }
}

/// The 64 hex digits that name the content, if the object is a pointer.
fn pointed_at(objects: &git2::Odb, id: Oid) -> Option<String> {
    objects.read_header(id).ok().filter(|(size, kind)| *kind == ObjectType::Blob && *size < POINTER_BYTES)?;
    let object = objects.read(id).ok()?;
    let text = str::from_utf8(object.data()).ok().filter(|text| text.starts_with(POINTER_START))?;
    let content = text.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    (content.len() == 64 && is_hex(content)).then(|| content.to_owned())
}

/// Whether a hook is only the stub that LFS installs, which executes nothing of the tree.
pub(super) fn is_stub(script: &str) -> bool {
    let mut commands =
        script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    script.contains("git lfs ")
        && commands.all(|line| line.starts_with("command -v git-lfs ") || line.starts_with("git lfs "))
}
