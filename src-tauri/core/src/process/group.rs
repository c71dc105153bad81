//! A child together with everything that it starts, so that they all end as one.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{Child, Command};

use crate::platform;
use crate::trace::OrLog;

/// Dropping it kills every process that is left.
pub(super) struct Group {
    pub child: Box<dyn ChildWrapper>,
    watcher: Option<Child>,
}

impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        platform::group(&mut command);
        Ok(Self { child: command.spawn()?, watcher: None })
    }

    /// Ends the group even if Redress is killed outright.
    pub fn end_with_redress(&mut self) {
        self.watcher = self.child.id().and_then(platform::watch_group);
    }

    /// Waits for the child alone, since what it left in the background may never end.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// Gives the child a moment to remove its lock files before the group is killed.
    pub async fn stop(&mut self) {
        if platform::ask_to_stop(self.child.as_ref()) {
            tokio::time::timeout(Duration::from_secs(1), self.wait()).await.or_log();
        }
    }

    pub fn kill(&mut self) {
        if let Err(error) = self.child.start_kill() {
            tracing::trace!(os_error = error.raw_os_error(), "found nothing left to kill");
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.watcher.take();
        self.kill();
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_group_ends_when_our_end_of_the_pipe_closes() {
        let mut command = Command::new("sleep");
        command.arg("600");
        let mut group = Group::spawn(command).unwrap();
        group.end_with_redress();
        // The system does this when Redress is killed.
        drop(group.watcher.as_mut().unwrap().stdin.take());
        assert_eq!(group.wait().await.unwrap().code(), None);
    }
}
