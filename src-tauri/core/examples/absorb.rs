//! Benchmark: where Redress and git-absorb aim the same edits, on generated histories whose owners are known.
//!
//! `cargo run --example absorb [HISTORIES]`. docs/performance.md has the method and the figures.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::process::{Command, ExitCode};

use redress_core::git::objects::{Objects, Split, Trials};
use redress_core::model::{Branch, CommitId, Problem};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn text(&mut self) -> String {
        format!("let v{:06x} = {};", self.below(1 << 24), self.below(1 << 30))
    }
}

/// Commits count from 0, and `None` is the base.
#[derive(Clone)]
struct Line {
    text: String,
    writer: Option<usize>,
    /// The last commit that changed this line or the place just above or below it.
    toucher: Option<usize>,
}

/// The text that an edit adds, and the commit that it belongs in.
struct Edit {
    text: String,
    owner: Option<usize>,
}

struct History {
    dir: tempfile::TempDir,
    dice: Dice,
    files: Vec<(String, Vec<Line>)>,
}

impl History {
    fn git(&self, args: &[&str]) -> Result<String> {
        let mut git = Command::new("git");
        git.args(args).current_dir(self.dir.path()).env_clear().env("HOME", self.dir.path());
        // Debian installs git-absorb in a folder that only Debian's own git searches.
        git.env("PATH", format!("{}:/usr/lib/git-core", std::env::var("PATH")?));
        let output = git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_EDITOR", "true").output()?;
        if !output.status.success() {
            return Err(format!("git {}: {}", args.join(" "), String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    fn lines(&mut self, count: usize, writer: Option<usize>) -> Vec<Line> {
        (0..count).map(|_| Line { text: self.dice.text(), writer, toucher: writer }).collect()
    }

    fn stage(&self) -> Result<()> {
        for (name, lines) in &self.files {
            fs::write(
                self.dir.path().join(name),
                lines.iter().map(|line| line.text.clone() + "\n").collect::<String>(),
            )?;
        }
        self.git(&["add", "."]).map(drop)
    }

    fn commit(&self, subject: &str) -> Result<CommitId> {
        self.git(&["commit", "--allow-empty", "-qm", subject])?;
        Ok(CommitId(self.git(&["rev-parse", "HEAD"])?))
    }

    fn generate(seed: u64) -> Result<(Self, Branch)> {
        let mut history = Self { dir: tempfile::tempdir()?, dice: Dice(seed), files: Vec::new() };
        history.git(&["init", "-q"])?;
        history.git(&["config", "user.name", "me"])?;
        history.git(&["config", "user.email", "me@example.com"])?;
        history.files = (0..3).map(|file| (format!("base-{file}"), history.lines(40, None))).collect();
        history.stage()?;
        let mut branch = Branch { base: Some(history.commit("Base")?), ..Branch::default() };
        for commit in 0..2 + history.dice.below(6) {
            for step in 0..1 + history.dice.below(3) {
                history.change(commit, step)?;
            }
            history.stage()?;
            let subject = if history.dice.below(4) == 0 { "wip".into() } else { format!("Step {commit}") };
            branch.head = history.commit(&subject)?;
            branch.commits.push(branch.head.clone());
        }
        Ok((history, branch))
    }

    /// Creates or renames a file, or inserts, replaces or deletes some lines.
    fn change(&mut self, commit: usize, step: usize) -> Result<()> {
        let (file, name) = (self.dice.below(self.files.len()), format!("file-{commit}-{step}"));
        match self.dice.below(10) {
            0 => {
                let lines = self.lines(30, Some(commit));
                self.files.push((name, lines));
            }
            1 if step == 0 => {
                fs::remove_file(self.dir.path().join(std::mem::replace(&mut self.files[file].0, name)))?
            }
            _ => {
                let (removed, added) = (self.dice.below(3), self.dice.below(6));
                let new = self.lines(if removed == 0 { added + 1 } else { added }, Some(commit));
                let lines = &mut self.files[file].1;
                let at = 1 + self.dice.below(lines.len() - removed - 1);
                lines[at - 1].toucher = Some(commit);
                lines[at + removed].toucher = Some(commit);
                lines.splice(at..at + removed, new);
            }
        }
        Ok(())
    }

    /// Stages one to three edits, well apart.
    fn fix(&mut self) -> Result<Vec<Edit>> {
        let mut edits = BTreeMap::<(usize, usize), (bool, Edit)>::new();
        let wanted = 1 + self.dice.below(3);
        for _ in 0..1000 {
            let file = self.dice.below(self.files.len());
            let lines = &self.files[file].1;
            let at = self.dice.below(lines.len() - 1);
            let (line, next) = (&lines[at], &lines[at + 1]);
            // An old line next to a new one has no right answer. Most edits are of the pull request's lines.
            let is_fit = line.writer.is_some() || (line.toucher.is_none() && self.dice.below(25) == 0);
            if edits.len() < wanted
                && is_fit
                && edits.keys().all(|&(other, near)| other != file || near.abs_diff(at) > 3)
            {
                let is_inside =
                    line.writer.is_some() && [line.toucher, next.writer, next.toucher] == [line.writer; 3];
                let inserts = is_inside && self.dice.below(3) == 0;
                edits.insert((file, at), (inserts, Edit { text: self.dice.text(), owner: line.toucher }));
            }
        }
        for (&(file, at), (inserts, edit)) in edits.iter().rev() {
            let line = Line { text: edit.text.clone(), writer: None, toucher: None };
            self.files[file].1.splice(at + usize::from(*inserts)..at + 1, [line]);
        }
        self.stage()?;
        Ok(edits.into_values().map(|(_, edit)| edit).collect())
    }

    fn redress(&self, branch: &Branch, tree: &str) -> Result<()> {
        let objects = Objects::open(&self.dir.path().join(".git")).map_err(Problem::from)?;
        let series = objects.series(branch).map_err(Problem::from)?;
        for piece in objects
            .aim(&series, tree.parse()?, None, Split::Allowed, Trials::Always)
            .map_err(Problem::from)?
        {
            if let Some(target) = piece.target {
                self.git(&["read-tree", &piece.tree.to_string()])?;
                self.commit(&format!("fixup! {}", series.name(target)))?;
            }
        }
        self.git(&["read-tree", "--reset", "-u", tree]).map(drop)
    }

    /// Squashes a tool's fixups with git itself, and looks for the commit where each edit then first appears.
    fn score(&self, branch: &Branch, tree: &str, edits: &[Edit], score: &mut Score) -> Result<()> {
        let base = branch.base.clone().unwrap_or_default();
        self.commit("What was not placed")?;
        let squashed = self.git(&["rebase", "-i", "--autosquash", base.as_str()]).is_ok();
        if !squashed {
            self.git(&["rebase", "--abort"])?;
        }
        let is_sound = squashed && self.git(&["rev-parse", "HEAD^{tree}"])? == tree;
        score.unsound += usize::from(!is_sound);
        let range = format!("{base}..");
        let commits = self.git(&["rev-list", "--reverse", &range])?;
        for edit in edits {
            let holder = self.git(&["log", "--format=%H", "-S", &edit.text, &range])?;
            let found = commits.lines().position(|id| Some(id) == holder.lines().last());
            match found.filter(|&index| index < branch.commits.len()) {
                found if !is_sound || (found.is_some() && found != edit.owner) => score.misplaced += 1,
                Some(_) => score.placed += 1,
                None if edit.owner.is_some() => score.missed += 1,
                None => score.left += 1,
            }
        }
        self.git(&["reset", "--hard", branch.head.as_str()])?;
        self.git(&["read-tree", "--reset", "-u", tree]).map(drop)
    }
}

#[derive(Default)]
struct Score {
    placed: usize,
    misplaced: usize,
    /// It had an owner, and no fixup was made.
    missed: usize,
    /// It had no owner, and no fixup was made.
    left: usize,
    /// Histories whose autosquash stopped or ended on another tree. All their edits count as misplaced.
    unsound: usize,
}

fn main() -> Result<ExitCode> {
    let count = std::env::args().nth(1).map_or(Ok(200), |count| count.parse())?;
    let (mut ours, mut theirs) = (Score::default(), Score::default());
    for seed in 0..count {
        let (mut history, branch) = History::generate(seed)?;
        let edits = history.fix()?;
        let tree = history.git(&["write-tree"])?;
        history.redress(&branch, &tree)?;
        history.score(&branch, &tree, &edits, &mut ours)?;
        history.git(&["absorb", "--base", branch.base.clone().unwrap_or_default().as_str()])?;
        history.score(&branch, &tree, &edits, &mut theirs)?;
    }
    println!(
        "{:12}{:>8}{:>11}{:>8}{:>14}{:>19}",
        "", "placed", "misplaced", "missed", "rightly left", "failed autosquash"
    );
    for (name, score) in [("Redress", &ours), ("git-absorb", &theirs)] {
        println!(
            "{name:12}{:8}{:11}{:8}{:14}{:19}",
            score.placed, score.misplaced, score.missed, score.left, score.unsound
        );
    }
    Ok(if ours.placed >= theirs.placed && ours.misplaced == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
