//! Moves a repository's rows to its new name, or work trees to a new folder, all in one transaction.

use std::path::Path;

use rusqlite::{Connection, params};

use super::connection::Fault;
use super::{Db, rows};
use crate::model::{Pull, PullKey, PullWork, Rename, Result, digest};

const KEYS: &str = "
    SELECT pull FROM pulls UNION SELECT pull FROM work
    UNION SELECT pull FROM prepared UNION SELECT pull FROM runs";

impl Db {
    /// `editor_trees` is the folder that holds the open work trees from now on.
    pub fn rename(&self, rename: &Rename, editor_trees: &Path) -> Result<()> {
        self.write(|db| {
            let keys: Vec<String> =
                db.prepare(KEYS)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for old in keys {
                let Some(key) = old.parse().ok().and_then(|key| rename.of(&key)) else { continue };
                move_work(db, &old, &key.canonical(), editor_trees)?;
                move_cache(db, &old, &key, rename)?;
                for run in rows::runs(db, "pull = ?1", [&old])? {
                    let mut run = run?;
                    run.plan.pull = key.clone();
                    rows::put_run(db, Some(run.id), &run)?;
                }
            }
            Ok(())
        })
    }

    /// The open work trees that were below `from` are below `to` from now on.
    pub fn move_work_trees(&self, from: &Path, to: &Path) -> Result<()> {
        self.write(|db| {
            let sql = "SELECT pull FROM work WHERE instr(json, '\"work_tree\":{') > 0";
            let keys: Vec<String> =
                db.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for key in keys {
                let mut work = rows::work(db, &key)?;
                for open in work.items.values_mut().filter_map(|work| work.work_tree.as_mut()) {
                    if let Ok(rest) = open.path.strip_prefix(from) {
                        open.path = to.join(rest);
                    }
                }
                rows::put_work(db, &key, &work)?;
            }
            Ok(())
        })
    }
}

fn move_work(db: &Connection, old: &str, new: &str, editor_trees: &Path) -> Result<(), Fault> {
    let mut earlier = rows::work(db, old)?;
    for open in earlier.items.values_mut().filter_map(|work| work.work_tree.as_mut()) {
        open.path = editor_trees.join(open.path.file_name().unwrap_or_default());
    }
    let mut work = rows::work(db, new)?;
    if work == PullWork::default() {
        // Taking one of two copies out of the inbox did not mean the pull request itself.
        let is_twice = db.prepare("SELECT 1 FROM pulls WHERE pull = ?1")?.exists([new])?;
        work = PullWork { is_removed: earlier.is_removed && !is_twice, ..earlier };
    } else {
        work.absorb(earlier);
    }
    // The row itself moves where it can, which keeps any values that only another build knows.
    db.execute("UPDATE OR IGNORE work SET pull = ?2 WHERE pull = ?1", [old, new])?;
    db.execute("DELETE FROM work WHERE pull = ?1", [old])?;
    rows::put_work(db, new, &work)
}

/// What is cached under the new name is the newer.
fn move_cache(db: &Connection, old: &str, key: &PullKey, rename: &Rename) -> Result<(), Fault> {
    let new = key.canonical();
    if let Some(mut pull) = rows::cached::<Pull>(db, "SELECT json FROM pulls WHERE pull = ?1", old)? {
        rename.apply(&mut pull);
        let json = rows::encode(&pull)?;
        db.execute(
            "INSERT OR IGNORE INTO pulls (pull, name, version, json) VALUES (?1, ?2, ?3, ?4)",
            params![new, key.to_string(), digest(&[&json], 16), json],
        )?;
    }
    db.execute("UPDATE OR IGNORE prepared SET pull = ?2 WHERE pull = ?1", [old, &new])?;
    db.execute("DELETE FROM prepared WHERE pull = ?1", [old])?;
    db.execute("DELETE FROM pulls WHERE pull = ?1", [old])?;
    Ok(())
}
