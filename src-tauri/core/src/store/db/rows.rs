//! The tables, and values to rows and back.

use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::connection::Fault;
use super::unknown;
use crate::model::{Problem, ProblemCode, PullWork, Result, Run, Work};

/// `user_version` counts how many of these have run. Add to the end, and never change one.
/// A release that stores new values adds one too, even an empty one, so that older releases refuse the file.
pub const MIGRATIONS: &[&str] = &[
    "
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
",
    "
    CREATE TABLE IF NOT EXISTS sightings (host TEXT PRIMARY KEY, json TEXT NOT NULL);
",
    // Outcomes, shared fixes and checks are new values in the same tables.
    "",
    // The index lists the cache without reading a page of each pull request.
    "
    CREATE TABLE IF NOT EXISTS resting (
        pull TEXT PRIMARY KEY, version TEXT NOT NULL, closed_at INTEGER NOT NULL,
        folders INTEGER NOT NULL, files INTEGER NOT NULL, declined TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS pull_versions ON pulls (pull, name, version);
",
];

pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| {
        let cause = format!("A value could not be stored: {error}.");
        Problem::new(ProblemCode::Storage, cause, "Report this fault.")
    })
}

pub fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// SQLite does not notice damage inside a long value, so it shows here first, as text that is not JSON.
/// Sound JSON that this build cannot decode was written by another build.
fn decode<T: DeserializeOwned>(json: &str, what: &str) -> Result<T, Fault> {
    serde_json::from_str(json).map_err(|error| match is_json(json) {
        true => Fault::Unknown(format!("{what} holds a value that this Redress does not know ({error})")),
        false => Fault::Damaged(format!("a row makes no sense: {error}")),
    })
}

pub fn text(db: &Connection, sql: &str, params: impl Params) -> Result<Option<String>, Fault> {
    Ok(db.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?)
}

/// Lends the JSON where SQLite holds it, because a row with fixes can have megabytes.
fn read_row<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<Option<T>, Fault> {
    let mut query = db.prepare_cached(sql)?;
    let mut found = query.query(params)?;
    let Some(row) = found.next()? else { return Ok(None) };
    let not_text = |error| Fault::Damaged(format!("a row is not text: {error}"));
    read(row.get_ref(0)?.as_str().map_err(not_text)?).map(Some)
}

/// The row as it is stored, and as this build reads it. Absent if reading it loses nothing.
fn partly_unknown<T: Serialize + DeserializeOwned>(
    json: &str,
    what: &str,
) -> Result<Option<(Value, T)>, Fault> {
    let read = decode(json, what)?;
    Ok(if encode(&read)? == json { None } else { Some((decode(json, what)?, read)) })
}

/// A value that can be fetched or worked out again, so one that cannot be decoded counts as absent.
pub fn cached<T: DeserializeOwned>(db: &Connection, sql: &str, key: &str) -> Result<Option<T>, Fault> {
    match read_row(db, sql, [key], |json| decode(json, "the cache")) {
        Err(Fault::Unknown(_)) => Ok(None),
        found => found,
    }
}

const WORK: &str = "SELECT json FROM work WHERE pull = ?1";

pub fn work(db: &Connection, key: &str) -> Result<PullWork, Fault> {
    let what = format!("the unpublished work on {key}");
    Ok(read_row(db, WORK, [key], |json| decode(json, &what))?.unwrap_or_default())
}

pub fn put_work(db: &Connection, key: &str, work: &PullWork) -> Result<(), Fault> {
    let what = format!("the unpublished work on {key}");
    let json = match read_row(db, WORK, [key], |json| partly_unknown::<PullWork>(json, &what))?.flatten() {
        None => encode(work)?,
        Some((stored, before)) => {
            let (mut work, empty) = (work.clone(), json!(Work::default()));
            // An item whose work is all unknown looks empty, and empty ones get tidied away.
            for (name, _) in before.items.iter().filter(|(_, item)| **item == Work::default()) {
                let mut fields = stored["items"][name].as_object().into_iter().flatten();
                if fields.any(|(field, _)| empty.get(field).is_none()) {
                    work.items.entry(name.clone()).or_default();
                }
            }
            unknown::kept(&stored, &before, &work).to_string()
        }
    };
    // An update keeps the row's id, so ids stay dense and recovery can try each one.
    let sql = "INSERT INTO work (pull, json) VALUES (?1, ?2) ON CONFLICT (pull) DO UPDATE SET json = ?2";
    db.execute(sql, [key, &json])?;
    end_rest(db, key)
}

pub fn end_rest(db: &Connection, key: &str) -> Result<(), Fault> {
    Ok(db.execute("DELETE FROM resting WHERE pull = ?1", [key]).map(drop)?)
}

/// Each run is decoded apart, so that one from another build hides no other.
pub fn runs(db: &Connection, filter: &str, params: impl Params) -> Result<Vec<Result<Run, Fault>>, Fault> {
    let mut query = db.prepare_cached(&format!("SELECT id, json FROM runs WHERE {filter}"))?;
    let found = query.query_map(params, |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
    found
        .map(|row| {
            let (id, json) = row?;
            Ok(decode(&json, &format!("run {id}")).map(|run| Run { id, ..run }))
        })
        .collect()
}

/// Returns the run's id, which is a new one if none is given.
pub fn put_run(db: &Connection, id: Option<u32>, run: &Run) -> Result<u32, Fault> {
    let sql = "SELECT json FROM runs WHERE id = ?1";
    let json = match read_row(db, sql, [id], |json| partly_unknown(json, "a run"))?.flatten() {
        Some((stored, before)) => unknown::kept(&stored, &before, run).to_string(),
        None => encode(run)?,
    };
    db.execute(
        "REPLACE INTO runs (id, pull, is_finished, search, json) VALUES (?1, ?2, ?3, ?4, ?5)",
        params![id, run.plan.pull.canonical(), run.finished_at.is_some(), searchable(run), json],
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
