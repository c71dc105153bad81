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
/// Node itself, when it is installed as a snap.
pub(crate) const SNAP_NODE: &str = "/snap/node/current/bin";

pub(crate) const ALLOW_IN_APPARMOR: &str = "Allow bubblewrap to make user namespaces: save \
    `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` as /etc/apparmor.d/bwrap, and \
    reload AppArmor. In a terminal, run `sudo apparmor_parser -r /etc/apparmor.d/bwrap`.";
pub(crate) const ALLOW_IN_KERNEL: &str = "Allow user namespaces: set `user.max_user_namespaces` above 0 in \
    /etc/sysctl.d, and `kernel.unprivileged_userns_clone` to 1 if the system has it. A container has to be \
    started with leave to make them.";

pub(crate) use system::*;

#[cfg(target_os = "linux")]
mod system {
    use std::fs::{self, File};
    use std::io;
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

    pub(crate) fn is_root() -> bool {
        false
    }

    pub(crate) fn open_untrusted(_path: &std::path::Path) -> io::Result<std::fs::File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn can_close_abstract_sockets() -> bool {
        false
    }

    pub(crate) fn close_abstract_sockets() -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
