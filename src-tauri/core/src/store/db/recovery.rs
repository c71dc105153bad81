//! Replaces a damaged database with a fresh one that holds what could still be read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::connection::{Fault, beside, connect};
use super::rows;
use crate::disk::{self, if_present};
use crate::model::{Problem, ProblemCode, Timestamp};
use crate::store::files;
use crate::trace::OrLog;

/// The highest row id that is tried in a table whose own highest cannot be read or believed.
const LAST_ID: u32 = 50_000;

/// Nothing is moved until the fresh file is complete, so a full disk leaves all as it was.
/// Returns the notice for the person.
pub fn rebuild(path: &Path, reason: &str) -> Result<Problem, Fault> {
    let failed = |error: io::Error| Problem::io("rebuild the damaged database", path, &error);
    let folder = disk::folder_of(path);
    let scratch = tempfile::Builder::new().prefix(".rebuild-").tempdir_in(folder).map_err(failed)?;
    let fresh_path = scratch.path().join("fresh");
    close(connect(&fresh_path, || Ok(()))?)?;
    let first_page = first_page(&fresh_path).map_err(failed)?;

    let mut fresh = connect(&fresh_path, || Ok(()))?;
    let transaction = fresh.transaction()?;
    // The first page lists the tables. Those that are carried over start on the same pages in every file.
    for (name, first_page) in [("mended", first_page.as_slice()), ("unchanged", &[])] {
        let copy = scratch.path().join(name);
        copy_with(first_page, path, &copy).map_err(failed)?;
        if let Ok(damaged) = Connection::open(&copy) {
            carry_over(&damaged, &transaction)?;
        }
    }
    let count = |table| transaction.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0));
    let (work, runs): (u32, u32) = (count("work")?, count("runs")?);
    transaction.commit()?;
    close(fresh)?;

    let kept = unused_name(path);
    if_present(fs::rename(beside(path, "-wal"), beside(&kept, "-wal"))).map_err(failed)?;
    if_present(fs::remove_file(beside(path, "-shm"))).map_err(failed)?;
    // A link leaves no moment at which there is no database.
    fs::hard_link(path, &kept).or_else(|_| fs::rename(path, &kept)).map_err(failed)?;
    fs::rename(&fresh_path, path).map_err(failed)?;
    files::sync_folder(folder);

    let cause = format!(
        "The database was damaged ({reason}), so Redress made a new one and kept the old as {}. \
         Your decisions are safe in their files. Pull requests whose work was carried over: {work}. Runs: {runs}.",
        kept.display()
    );
    Ok(Problem::new(
        ProblemCode::Storage,
        cause,
        "Sync again, and look over your unpublished fixes and drafts.",
    ))
}

/// Closing folds the log into the file.
fn close(connection: Connection) -> Result<(), Fault> {
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(connection.close().map_err(|(_, error)| error)?)
}

fn first_page(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = fs::read(path)?;
    let header = bytes.first_chunk_mut::<100>().ok_or(io::ErrorKind::UnexpectedEof)?;
    // With no page count in the header, SQLite goes by the file's length.
    header[28..32].fill(0);
    let page_size = u16::from_be_bytes([header[16], header[17]]);
    bytes.truncate(page_size.into());
    Ok(bytes)
}

/// Reading can write, so it is done on a copy.
fn copy_with(first_page: &[u8], from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    if_present(fs::copy(beside(from, "-wal"), beside(to, "-wal")))?;
    File::options().write(true).open(to)?.write_all(first_page)
}

/// Rows are copied as they are, so those that only another build can decode come along too.
fn carry_over(damaged: &Connection, fresh: &Connection) -> Result<(), Fault> {
    // This makes SQLite put up with a file that is shorter than its header says.
    damaged.pragma_update(None, "writable_schema", true).or_log();
    for (table, columns) in [("work", "json, id, pull"), ("runs", "json, id, pull, is_finished, search")] {
        for row in readable(damaged, table, columns) {
            let sql =
                format!("REPLACE INTO {table} ({columns}) VALUES ({})", vec!["?"; row.len()].join(", "));
            fresh.execute(&sql, params_from_iter(row))?;
        }
    }
    Ok(())
}

/// Asks for each row by its id, because a scan would stop at the first bad page. The first column is the JSON.
fn readable(damaged: &Connection, table: &str, columns: &str) -> Vec<Vec<Value>> {
    let Ok(mut query) = damaged.prepare(&format!("SELECT {columns} FROM {table} WHERE id = ?1")) else {
        return Vec::new();
    };
    let width = query.column_count();
    let last = damaged.query_row(&format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| row.get(0));
    (1..=last.ok().filter(|last| *last < 100 * LAST_ID).unwrap_or(LAST_ID))
        .filter_map(|id| query.query_row([id], |row| (0..width).map(|at| column(row, at)).collect()).ok())
        .filter(|row: &Vec<Value>| matches!(row.first(), Some(Value::Text(json)) if rows::is_json(json)))
        .collect()
}

/// Text is read as a string, which fails where damage has left bytes that are not UTF-8.
fn column(row: &rusqlite::Row<'_>, at: usize) -> rusqlite::Result<Value> {
    row.get(at).map(Value::Integer).or_else(|_| row.get(at).map(Value::Text))
}

fn unused_name(path: &Path) -> PathBuf {
    let mut name = beside(path, &format!(".damaged-{}", Timestamp::now().strftime("%Y%m%dT%H%M%SZ")));
    while name.exists() {
        name = beside(&name, "+");
    }
    name
}
