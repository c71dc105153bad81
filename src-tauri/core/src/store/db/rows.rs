//! The tables, and values to rows and back.

use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::connection::Fault;
use crate::model::{Problem, ProblemCode, PullKey, PullWork, Result, Run};

/// `user_version` counts how many of these have run. Add to the end, and never change one.
pub const MIGRATIONS: &[&str] = &["
    CREATE TABLE work (id INTEGER PRIMARY KEY, pull TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY, pull TEXT NOT NULL, is_finished INTEGER NOT NULL,
        search TEXT NOT NULL, json TEXT NOT NULL
    );
    CREATE INDEX runs_by_pull ON runs (pull, is_finished);
    CREATE TABLE pulls (pull TEXT PRIMARY KEY, name TEXT NOT NULL, version TEXT NOT NULL, json TEXT NOT NULL);
    CREATE TABLE prepared (pull TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE checks (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, value TEXT NOT NULL);
    CREATE TABLE synced (host TEXT PRIMARY KEY, json TEXT NOT NULL);
"];

/// Caches that an older release can do without. As migrations they would lock it out of the file, and the window and
/// the command line are installed apart.
pub const CACHES: &str = "CREATE TABLE IF NOT EXISTS sightings (host TEXT PRIMARY KEY, json TEXT NOT NULL);";

pub fn key(key: &PullKey) -> String {
    key.to_string().to_lowercase()
}

pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| {
        Problem::new(
            ProblemCode::Storage,
            format!("A value could not be stored: {error}."),
            "Report this fault.",
        )
    })
}

/// SQLite does not notice damage inside a long value, so it shows here first.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T, Fault> {
    serde_json::from_str(json).map_err(|error| Fault::Damaged(format!("a row makes no sense: {error}")))
}

pub fn one<T: DeserializeOwned>(db: &Connection, sql: &str, params: impl Params) -> Result<Option<T>, Fault> {
    let json: Option<String> = db.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?;
    json.as_deref().map(decode).transpose()
}

pub fn work(db: &Connection, key: &str) -> Result<PullWork, Fault> {
    Ok(one(db, "SELECT json FROM work WHERE pull = ?1", [key])?.unwrap_or_default())
}

pub fn put_work(db: &Connection, key: &str, work: &PullWork) -> Result<(), Fault> {
    // An update keeps the row's id, so ids stay dense and recovery can try each one.
    let sql = "INSERT INTO work (pull, json) VALUES (?1, ?2) ON CONFLICT (pull) DO UPDATE SET json = ?2";
    db.execute(sql, [key, &encode(work)?])?;
    Ok(())
}

pub fn runs(db: &Connection, filter: &str, params: impl Params) -> Result<Vec<Run>, Fault> {
    let mut query = db.prepare_cached(&format!("SELECT id, json FROM runs WHERE {filter}"))?;
    let found = query.query_map(params, |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
    found
        .map(|row| {
            let (id, json) = row?;
            Ok(Run { id, ..decode(&json)? })
        })
        .collect()
}

/// Returns the run's id, which is a new one if none is given.
pub fn put_run(db: &Connection, id: Option<u32>, run: &Run) -> Result<u32, Fault> {
    db.execute(
        "REPLACE INTO runs (id, pull, is_finished, search, json) VALUES (?1, ?2, ?3, ?4, ?5)",
        params![id, key(&run.plan.pull), run.finished_at.is_some(), searchable(run), encode(run)?],
    )?;
    u32::try_from(db.last_insert_rowid()).map_err(|_| Fault::Damaged("a run's id is out of range".to_owned()))
}

/// Lower-cased here, because SQLite folds ASCII only.
fn searchable(run: &Run) -> String {
    let label = run.plan.pull.label();
    let mut parts = vec![&run.title, &label];
    for item in &run.plan.items {
        parts.push(&item.title);
        parts.extend(&item.reply);
    }
    for outcome in &run.outcomes {
        parts.push(&outcome.title);
        parts.extend(&outcome.draft);
        parts.extend(outcome.problem.as_ref().map(|problem| &problem.cause));
    }
    for step in &run.log {
        parts.push(&step.title);
        parts.extend(&step.output);
        parts.extend(step.problem.as_ref().map(|problem| &problem.cause));
    }
    parts.extend(run.problems.iter().map(|problem| &problem.cause));
    parts.into_iter().map(|part| part.to_lowercase() + "\n").collect()
}
