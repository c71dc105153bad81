//! Making a resolution, and carrying it to the versions that a conflict has now or had in an earlier commit.

use crate::model::{
    Blob, Conflict, ConflictKind, Contents, Dropped, FILE_MODE, FileEdit, Problem, Resolution, Result, Way,
};
use crate::rules::code::{self, ThreeWay, changed_side};

/// A path, and the file that a resolution leaves there. Every other path of its conflict is left empty.
pub type Settled = (String, Option<Blob>);

impl Contents {
    /// Absent unless both sides have a text.
    pub fn three_way(&self) -> Option<ThreeWay<'_>> {
        let (mine, theirs) = (self.mine.as_ref()?, self.theirs.as_ref()?);
        let ancestor = self.ancestor.as_ref().map_or(&[][..], |file| &file.bytes[..]);
        let are_texts = self.ancestor.iter().chain([mine, theirs]).all(Blob::is_text_file);
        are_texts.then(|| ThreeWay::new(ancestor, &mine.bytes, &theirs.bytes))
    }

    /// A file of these bytes, in the mode that merging gives it.
    pub fn file(&self, bytes: Vec<u8>) -> Blob {
        let [ancestor, mine, theirs] =
            [&self.ancestor, &self.mine, &self.theirs].map(|it| Some(it.as_ref()?.mode));
        Blob::new(bytes, changed_side(ancestor, mine, theirs).flatten().or(mine).unwrap_or(FILE_MODE))
    }

    /// What git's own merge leaves for a person to resolve.
    pub fn unresolved(&self, kind: ConflictKind) -> Option<Blob> {
        match self.three_way().filter(|_| kind == ConflictKind::Text) {
            Some(merge) => Some(self.file(merge.marked())),
            None => self.mine.clone().or_else(|| self.theirs.clone()),
        }
    }

    /// What an editor starts from: the file with as much of the resolution as still fits, and the size of its markers.
    pub fn editable(&self, conflict: &Conflict, stored: Option<&Resolution>) -> (Option<Blob>, usize) {
        let rest = stored.and_then(|it| it.remaining(conflict, self));
        let rest = rest.as_ref().unwrap_or(self);
        let settled = stored.filter(|it| it.way != Way::Setup).and_then(|it| it.settle(conflict, self));
        let file = settled.map_or_else(|| rest.unresolved(conflict.kind), |(_, file)| file);
        (file, rest.three_way().map_or(0, |merge| merge.marker_size()))
    }

    /// One side wins each conflict. The other's changes stay wherever they do not conflict.
    fn side(&self, conflict: &Conflict, is_mine: bool) -> Settled {
        let (version, whole) =
            if is_mine { (&conflict.mine, &self.mine) } else { (&conflict.theirs, &self.theirs) };
        let named = version.as_ref().filter(|_| conflict.kind == ConflictKind::Renamed);
        let file = match self.three_way().filter(|_| conflict.kind != ConflictKind::Binary) {
            Some(merge) => {
                Some(self.file(merge.text(|it| if is_mine { it.mine } else { it.theirs }.to_vec())))
            }
            // A choice of names leaves the content to whichever side changed it.
            None if named.is_some() => {
                changed_side(&self.ancestor, &self.mine, &self.theirs).unwrap_or(whole).clone()
            }
            None => whole.clone(),
        };
        (named.map_or(&conflict.path, |version| &version.path).clone(), file)
    }
}

impl Resolution {
    /// For a text, the choice is kept as its result, which can be carried further than a choice could.
    pub fn of_side(conflict: &Conflict, contents: &Contents, is_mine: bool) -> Result<Self> {
        match conflict.kind {
            ConflictKind::Text => Self::edited(conflict, contents, contents.side(conflict, is_mine).1),
            _ => Ok(Self::of(conflict, if is_mine { Way::Mine } else { Way::Theirs })),
        }
    }

    /// Refuses a result that still holds markers.
    pub fn edited(conflict: &Conflict, contents: &Contents, result: Option<Blob>) -> Result<Self> {
        let (path, bytes) = (&conflict.path, result.as_ref().map_or(&[][..], |file| &file.bytes[..]));
        let merge = contents.three_way().filter(|_| conflict.kind == ConflictKind::Text);
        let start = contents.unresolved(conflict.kind).map(|file| file.bytes).unwrap_or_default();
        let marker = match &merge {
            Some(merge) => merge.marker_in(bytes),
            None => ThreeWay::new(&start, &start, &start).marker_in(bytes),
        };
        if let Some(line) = marker {
            let cause = format!("{path} still has a conflict marker, at line {line}.");
            return Err(Problem::blocked(cause, "Keep what is right of both sides, and remove the markers."));
        }
        let from = if merge.is_some() { contents.clone() } else { Contents::default() };
        Ok(Self::of(conflict, Way::Edited { from, result }))
    }

    /// What an edited text changes in git's own merge, as the conflict was when it was resolved.
    pub fn change(&self) -> Option<FileEdit> {
        let Way::Edited { from, result } = &self.way else { return None };
        let Conflict { path, kind, .. } = &self.conflict;
        Some(FileEdit { path: path.clone(), before: from.unresolved(*kind), after: result.clone() })
    }

    /// With another ancestor it is another conflict, though in the same file.
    pub fn is_about(&self, conflict: &Conflict) -> bool {
        self.conflict.ancestor == conflict.ancestor
    }

    /// Judged on the conflict as it is now, since a change that conflicted when this was made may no longer do so.
    pub fn dropped(&self, conflict: &Conflict, contents: &Contents) -> Option<Dropped> {
        let (path, result) = self.settle(conflict, contents).filter(|_| self.way != Way::Setup)?;
        let is_mine = self.way == Way::Mine;
        let (before, after) = match (conflict.kind, contents.three_way()) {
            (ConflictKind::Text, Some(merge)) => {
                let (before, after) = merge.dropped(&result.map(|file| file.bytes).unwrap_or_default());
                (Blob::file(before), Blob::file(after))
            }
            // The person chose a name, and was not asked about what the file holds.
            (ConflictKind::Renamed, Some(merge)) => (
                Blob::file(merge.text(|it| it.ancestor.to_vec())),
                Blob::file(merge.text(|it| if is_mine { it.theirs } else { it.mine }.to_vec())),
            ),
            (ConflictKind::Renamed, None) => {
                let other = if is_mine { &contents.theirs } else { &contents.mine };
                (contents.ancestor.clone()?, other.clone().filter(|_| *other != result)?)
            }
            _ => return None,
        };
        if before == after {
            return None;
        }
        let digest = code::change_digest(&before.bytes, &after.bytes);
        let mut diff = code::diff(&[FileEdit { path, before: Some(before), after: Some(after) }]);
        // No commit has that file, so there are no lines to show around the hunks.
        diff.iter_mut().for_each(|file| file.length = 0);
        Some(Dropped { diff, digest })
    }

    /// What it drops, unless the person has said that they mean just that.
    pub fn drops_unasked(&self, conflict: &Conflict, contents: &Contents) -> Option<Dropped> {
        self.dropped(conflict, contents).filter(|dropped| !self.may_drop(&dropped.digest))
    }

    /// Absent where a side has since changed what this decided about.
    pub fn settle(&self, conflict: &Conflict, contents: &Contents) -> Option<Settled> {
        let (then, path) = (&self.conflict, conflict.path.clone());
        let is_alike = then.kind == conflict.kind && self.is_about(conflict);
        match &self.way {
            Way::Mine => (is_alike && then.theirs == conflict.theirs).then(|| contents.side(conflict, true)),
            Way::Theirs => (is_alike && then.mine == conflict.mine).then(|| contents.side(conflict, false)),
            Way::Setup => is_alike.then(|| (path, contents.theirs.clone())),
            Way::Edited { result, .. } if then == conflict => Some((path, result.clone())),
            Way::Edited { .. } => {
                let rest = self.remaining(conflict, contents)?;
                Some((path, Some(contents.file(rest.three_way()?.clean()?))))
            }
        }
    }

    /// What is left to merge once the resolution has taken in one side's later changes. Only new conflicts show in it.
    pub fn remaining(&self, conflict: &Conflict, now: &Contents) -> Option<Contents> {
        let (Way::Edited { from, result }, ConflictKind::Text) = (&self.way, conflict.kind) else {
            return None;
        };
        let three = |ancestor: &Option<Blob>, mine: &Option<Blob>, theirs: &Option<Blob>| Contents {
            ancestor: ancestor.clone(),
            mine: mine.clone(),
            theirs: theirs.clone(),
        };
        let merged = |contents: Contents| Some(contents.file(contents.three_way()?.clean()?));
        from.three_way().filter(|_| self.is_about(conflict))?;
        if let found @ Some(_) = merged(three(&from.mine, &now.mine, result)) {
            return Some(three(&from.theirs, &found, &now.theirs));
        }
        let found = merged(three(&from.theirs, result, &now.theirs))?;
        Some(three(&from.mine, &now.mine, &Some(found)))
    }

    /// What was chosen, as a sentence.
    pub fn summary(&self, base_branch: &str) -> String {
        let Conflict { kind, mine, theirs, .. } = &self.conflict;
        let (version, whose) = match &self.way {
            Way::Setup => return format!("It is the file of {base_branch}, as the setup command leaves it."),
            Way::Edited { result: None, .. } => return "The file is deleted.".to_owned(),
            Way::Edited { .. } if self.agent_summary.is_some() => return "The agent resolved it.".to_owned(),
            Way::Edited { .. } => return "You resolved it.".to_owned(),
            Way::Mine => (mine, "your branch"),
            Way::Theirs => (theirs, base_branch),
        };
        match version {
            None => format!("The file is deleted, as on {whose}."),
            Some(version) if *kind == ConflictKind::Renamed => {
                format!("It is {}, as on {whose}.", version.path)
            }
            Some(_) => format!("It stays as it is on {whose}."),
        }
    }
}

/// A conflict in a commit that a rebase passes on its way. Nobody is asked about it: the commit keeps its own lines
/// where the resolution does not fit yet, and a later one brings the resolution.
pub fn in_passing(resolution: Option<&Resolution>, conflict: &Conflict, contents: &Contents) -> Settled {
    resolution.and_then(|it| it.settle(conflict, contents)).unwrap_or_else(|| {
        match resolution.map(|it| &it.way) {
            Some(Way::Theirs) => contents.side(conflict, false),
            Some(Way::Edited { from, result }) if from.mine.is_none() => {
                (conflict.path.clone(), result.clone())
            }
            Some(_) | None => contents.side(conflict, true),
        }
    })
}

/// What happened to the file, as a sentence.
pub fn describe(conflict: &Conflict, base: &str) -> String {
    let Conflict { path, ancestor, mine, theirs, .. } = conflict;
    let name =
        |version: &Option<crate::model::FileVersion>| version.as_ref().map_or(path, |it| &it.path).clone();
    let did = if name(ancestor) == *path { "changed it".to_owned() } else { format!("renamed it to {path}") };
    match conflict.kind {
        ConflictKind::Deleted if mine.is_none() => {
            format!("You deleted {}, and {base} {did}.", name(ancestor))
        }
        ConflictKind::Deleted => format!("{} is deleted on {base}, and you {did}.", name(ancestor)),
        ConflictKind::Renamed if ancestor.is_none() => format!(
            "One side added a file to a folder that the other moved. It is {} by your branch, and {} by {base}.",
            name(mine),
            name(theirs)
        ),
        ConflictKind::Renamed => {
            format!(
                "You renamed {} to {}, and {base} renamed it to {}.",
                name(ancestor),
                name(mine),
                name(theirs)
            )
        }
        ConflictKind::Submodule => format!("You and {base} point the submodule {path} at different commits."),
        _ if ancestor.is_none() => format!("You and {base} both added {path}, and not alike."),
        ConflictKind::Binary => format!("You and {base} both changed {path}, which has no lines to merge."),
        ConflictKind::Text => format!("You and {base} changed the same lines of {path}."),
    }
}
