//! From the paths that a confined program needs to the mounts that make its world, which starts out empty.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// How a path appears. Of two for the same path, the earlier one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    /// Hidden, also inside a folder that is shown. Only what is named inside it shows.
    Hidden,
    Write,
    Read,
    /// As `Read`, for a path that nobody chose for the purpose, such as one on `PATH`. It is left out if it
    /// holds the home folder or anything else that is hidden or emptied.
    Found,
    /// An empty folder that lasts as long as the program.
    Empty,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Seen(Sight),
    /// As `Sight::Empty`, but it is this folder outside.
    Backed(PathBuf),
    /// A file to read, but it is this one outside.
    Copy(PathBuf),
    /// Made by this option.
    Kernel(&'static str),
    /// To this target.
    Link(PathBuf),
}

impl Kind {
    /// Whether the path itself shows, and not something in its place.
    fn shows(&self) -> bool {
        matches!(self, Self::Seen(Sight::Write | Sight::Read | Sight::Found))
    }

    fn rank(&self) -> (Sight, bool) {
        match self {
            Self::Seen(sight) => (*sight, true),
            Self::Backed(_) | Self::Copy(_) | Self::Kernel(_) | Self::Link(_) => (Sight::Empty, false),
        }
    }
}

/// Where a path really leads, and through which links.
#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    pub real: PathBuf,
    /// Each link's own real path, and its target.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub exists: bool,
}

impl Route {
    pub fn to(path: &Path) -> Self {
        let mut route = Self::default();
        route.follow(path);
        route.exists = route.real.exists();
        route
    }

    fn follow(&mut self, path: &Path) {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = self.real.pop(),
                Component::Prefix(_) | Component::RootDir => self.real.push(part),
                Component::Normal(name) => match fs::read_link(self.real.join(name)) {
                    Ok(target) if self.links.len() < MOST_LINKS => {
                        self.links.push((self.real.join(name), target.clone()));
                        self.follow(&target);
                    }
                    Ok(_) | Err(_) => self.real.push(name),
                },
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mount {
    path: PathBuf,
    kind: Kind,
}

impl Mount {
    pub fn in_place_of(path: PathBuf, copy: PathBuf) -> Self {
        Self { path, kind: Kind::Copy(copy) }
    }

    pub fn options(&self) -> Vec<OsString> {
        let (option, source) = match &self.kind {
            Kind::Seen(Sight::Write) => ("--bind", Some(&self.path)),
            Kind::Seen(Sight::Read | Sight::Found) => ("--ro-bind", Some(&self.path)),
            Kind::Seen(Sight::Hidden | Sight::Empty) => ("--tmpfs", None),
            Kind::Backed(folder) => ("--bind", Some(folder)),
            Kind::Copy(file) => ("--ro-bind", Some(file)),
            Kind::Kernel(option) => (*option, None),
            Kind::Link(target) => ("--symlink", Some(target)),
        };
        [option.into()].into_iter().chain(source.into_iter().chain([&self.path]).map(Into::into)).collect()
    }
}

/// Everything is mounted at its real path, outer folders first, and the links that lead there are made again.
pub(super) fn mounts(mut wanted: Vec<(Route, Kind)>) -> Vec<Mount> {
    wanted.retain(|(route, kind)| route.real.has_root() && (route.exists || !kind.shows()));
    let real_paths = |is_wanted: fn(&Kind) -> bool| -> Vec<PathBuf> {
        wanted.iter().filter(|(_, kind)| is_wanted(kind)).map(|(route, _)| route.real.clone()).collect()
    };
    let (covered, writable) =
        (real_paths(|kind| !kind.shows()), real_paths(|kind| *kind == Kind::Seen(Sight::Write)));
    wanted.retain(|(route, kind)| {
        let is_too_wide = || covered.iter().any(|path| path.starts_with(&route.real));
        // The program may have made such a link in an earlier run, to be shown its target in this one.
        let is_planted = || route.links.iter().any(|(at, _)| writable.iter().any(|it| at.starts_with(it)));
        *kind != Kind::Seen(Sight::Found) || !(is_too_wide() || is_planted())
    });
    wanted.sort_by_key(|(route, kind)| (route.real.clone(), kind.rank()));
    let links: Vec<_> = (wanted.iter().filter(|(_, kind)| *kind != Kind::Seen(Sight::Hidden)))
        .flat_map(|(route, _)| route.links.clone())
        .collect();
    wanted.dedup_by(|later, earlier| later.0.real == earlier.0.real);

    let mut mounts: Vec<Mount> = Vec::new();
    for (Route { real: path, exists, .. }, kind) in wanted {
        let shown_as = around(&mounts, &path).filter(|outer| outer.shows());
        let is_needed = match (&kind, shown_as) {
            (Kind::Seen(Sight::Hidden), None) => false,
            (_, None) => true,
            (Kind::Seen(Sight::Write), Some(outer)) => *outer != kind,
            // A folder that is shown gets no new one to mount on.
            (_, Some(_)) => exists && !kind.shows(),
        };
        if is_needed {
            mounts.push(Mount { path, kind });
        }
    }
    for (path, target) in links {
        let is_there = |outer: &Kind| outer.shows() || matches!(outer, Kind::Link(_));
        if !around(&mounts, &path).is_some_and(is_there) {
            mounts.push(Mount { path, kind: Kind::Link(target) });
        }
    }
    mounts
}

/// Whether the program finds nothing at this real path.
pub(super) fn hides(mounts: &[Mount], path: &Path) -> bool {
    let is_there = |kind: &Kind| kind.shows() || matches!(kind, Kind::Kernel(_));
    !around(mounts, path).is_some_and(is_there) && !mounts.iter().any(|mount| mount.path.starts_with(path))
}

/// The innermost mount that holds the path.
fn around<'a>(mounts: &'a [Mount], path: &Path) -> Option<&'a Kind> {
    mounts.iter().rfind(|mount| path.starts_with(&mount.path)).map(|mount| &mount.kind)
}
