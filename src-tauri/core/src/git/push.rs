//! Sends one hash to one ref, under a lease.

use super::fetch::heads_of;
use super::{Remote, Repo, failure, hash};
use crate::log::StepHandle;
use crate::model::{CommitId, ProblemCode, Result};
use crate::trace::OrLog;

impl Repo {
    /// Succeeds only if the branch is at `lease`, or at `tip` already. Even a fast-forward needs the lease:
    /// a plain push would restore what a colleague removed, and recreate a deleted branch.
    pub async fn push(
        &self,
        remote: &Remote,
        tip: &CommitId,
        lease: &CommitId,
        running: &StepHandle,
    ) -> Result<()> {
        let name = remote.branch_ref()?;
        let lease_option = format!("--force-with-lease={name}:{}", hash(lease.as_str())?);
        let refspec = format!("{}:{name}", hash(tip.as_str())?);
        self.require([tip])?;
        let config = self.config().await?;
        let route = self.route(remote, &config, true).await;
        self.pre_push(&config, &route, (tip, lease), running).await?;
        self.push_lfs(&route, (tip, lease), running).await?;

        let git = route.apply(self.git()).settings([("push.pushOption", ""), ("push.negotiate", "false")]);
        let git = git.args(["push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed"]);
        let git = git.args(["--recurse-submodules=no", &lease_option, "--", &route.url, &refspec]);
        let was_cancelled = running.cancel().is_cancelled();
        let output = match git.log(running).output().await {
            Err(problem) if problem.code == ProblemCode::Cancelled && !was_cancelled => {
                return Err(failure::unknown("it was cancelled on its way."));
            }
            output => output?,
        };
        if !output.succeeded() {
            return Err(failure::of_push(&route, &output));
        }
        // The push has happened, so a failure to note it must not be reported as a failed push.
        self.set_ref(&format!("{}/{tip}", heads_of(remote)), tip).await.or_log();
        Ok(())
    }
}
