//! What confining a program takes on Linux. The other systems have no confinement.

pub(crate) const CAN_CONFINE: bool = cfg!(target_os = "linux");

/// The system as a confined program sees it. A file is named apart from its folder where it is often a link
/// out of that folder.
pub(crate) const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/etc",
    "/etc/hosts",
    "/etc/resolv.conf",
    "/gnu/store",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/opt",
    "/run/current-system",
    "/sbin",
    "/snap",
    "/sys",
    "/usr",
    "/usr/local",
    "/var/lib/ca-certificates",
];
/// Folders that many people and programs share, and of which a confined program gets empty ones.
pub(crate) const SHARED_FOLDERS: &[&str] = &["/home", "/media", "/mnt", "/run", "/tmp", "/var/tmp"];
/// Each with the option of bubblewrap that makes a new one.
pub(crate) const KERNEL_FOLDERS: [(&str, &str); 2] = [("/dev", "--dev"), ("/proc", "--proc")];
/// Where Homebrew is unless its variable says otherwise.
pub(crate) const HOMEBREW: &str = "/home/linuxbrew/.linuxbrew";
/// Where an administrator's settings for Claude Code are.
pub(crate) const CLAUDE_MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};
/// Node itself, when it is installed as a snap.
pub(crate) const SNAP_NODE: &str = "/snap/node/current/bin";

pub(crate) const ALLOW_IN_APPARMOR: &str = "To let bubblewrap make user namespaces, save this as \
    /etc/apparmor.d/bwrap and reload AppArmor: `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) \
    { userns, }` In a terminal, run `sudo apparmor_parser -r /etc/apparmor.d/bwrap`.";
pub(crate) const ALLOW_IN_KERNEL: &str = "Allow user namespaces: set `user.max_user_namespaces` above 0 in \
    /etc/sysctl.d, and `kernel.unprivileged_userns_clone` to 1 if the system has it. A container has to be \
    started with leave to make them.";

pub(crate) use system::*;

#[cfg(target_os = "linux")]
mod system {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
    use std::path::Path;

    use landlock::{CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, Scope};

    pub(crate) fn is_root() -> bool {
        fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0)
    }

    /// Follows no link in the last place of the path, and does not wait for the writer of a pipe.
    pub(crate) fn open_untrusted(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
    }

    /// Makes `to` a tree of hard links to the files in `from`, without its entries `except`. It follows no symbolic
    /// link, whatever changes meanwhile, since it reaches each entry through the open folder that holds it.
    pub(crate) fn mirror(from: &Path, to: &Path, except: &[&str]) -> io::Result<()> {
        let folder =
            File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_DIRECTORY).open(from)?;
        fs::create_dir(to)?;
        for entry in fs::read_dir(format!("/proc/self/fd/{}", folder.as_raw_fd()))? {
            let entry = entry?;
            let (from, name) = (entry.path(), entry.file_name());
            if except.iter().any(|it| name == *it) {
                continue;
            }
            let to = to.join(name);
            let made = entry.file_type().and_then(|kind| match kind.is_dir() {
                true => mirror(&from, &to, &[]),
                false => fs::hard_link(&from, &to).or_else(|_| copy(&from, &to)),
            });
            // A build that is still running removes files as it goes.
            made.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }

    /// For a file system that has no hard links.
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        let mut file = open_untrusted(from)?;
        let mut copy = File::options().write(true).create_new(true).mode(file.metadata()?.mode()).open(to)?;
        io::copy(&mut file, &mut copy).map(drop)
    }

    pub(crate) fn can_close_abstract_sockets() -> bool {
        socket_scope().is_some()
    }

    /// Abstract sockets, such as an X server's, belong to the network and so are hidden by no mount. This keeps
    /// the calling thread and its children from those of other programs for good, if the kernel can.
    pub(crate) fn close_abstract_sockets() -> io::Result<()> {
        socket_scope().map_or(Ok(()), |scope| scope.restrict_self().map(drop).map_err(io::Error::other))
    }

    fn socket_scope() -> Option<RulesetCreated> {
        let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        rules.scope(Scope::AbstractUnixSocket).ok()?.create().ok()
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::path::Path;

    pub(crate) fn mirror(_from: &Path, _to: &Path, _except: &[&str]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn is_root() -> bool {
        false
    }

    pub(crate) fn open_untrusted(_path: &Path) -> io::Result<std::fs::File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn can_close_abstract_sockets() -> bool {
        false
    }

    pub(crate) fn close_abstract_sockets() -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
