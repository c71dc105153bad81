//! A child together with everything that it starts, so that they all end as one.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{Child, Command};

/// Dropping it kills every process that is left.
pub(super) struct Group {
    pub child: Box<dyn ChildWrapper>,
    watcher: Option<Child>,
}

impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        // A session of its own has no terminal, so nothing in it can wait at a prompt.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        Ok(Self { child: command.spawn()?, watcher: None })
    }

    /// Ends the group even if Redress is killed outright: a shell waits for our end of a pipe to close.
    /// On Windows the job object does the same.
    pub fn end_with_redress(&mut self) {
        #[cfg(unix)]
        if let Some(id) = self.child.id() {
            use std::process::Stdio;
            const WATCH: &str = r#"read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0""#;
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCH, &id.to_string()]).env_clear();
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            self.watcher = shell.process_group(0).kill_on_drop(true).spawn().ok();
        }
    }

    /// Waits for the child alone, since what it left in the background may never end.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// Gives the child a moment to remove its lock files before the group is killed.
    pub async fn stop(&mut self) {
        #[cfg(unix)]
        {
            const SIGTERM: i32 = 15;
            if self.child.signal(SIGTERM).is_ok() {
                let _ = tokio::time::timeout(std::time::Duration::from_secs(1), self.wait()).await;
            }
        }
    }

    pub fn kill(&mut self) {
        // It fails only when nothing is left to kill.
        let _ = self.child.start_kill();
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
