//! Rows that another build wrote: the first release's, and a later one's.

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::connection::beside;
use super::*;
use crate::model::{Plan, Work};

fn key() -> PullKey {
    PullKey { host: "github.com".into(), repo: "acme/shop".into(), number: 7 }
}

fn holding(work: &Value) -> (tempfile::TempDir, PathBuf, Db) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("redress.db");
    let db = Db::open(&path).unwrap();
    db.put("INSERT INTO work (pull, json) VALUES (?1, ?2)", &key().canonical(), work).unwrap();
    (dir, path, db)
}

fn stored(path: &Path, table: &str) -> Value {
    let sql = format!("SELECT json FROM {table} ORDER BY id");
    let json: String = Connection::open(path).unwrap().query_row(&sql, [], |row| row.get(0)).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn work_of_an_unknown_kind_is_refused_and_outlives_a_write_and_a_rebuild() {
    let later = json!({ "items": { "a": { "fix": { "kind": "from_the_future" } } } });
    let (_dir, path, db) = holding(&later);
    assert!(db.work(&key()).unwrap_err().to_string().contains("Update Redress"));
    assert!(db.update_work(&key(), |work| work.fold = true).is_err());
    assert_eq!((stored(&path, "work"), db.take_notice()), (later.clone(), None));

    drop(db);
    let mut bytes = fs::read(&path).unwrap();
    bytes[..16].fill(0xa5);
    fs::write(&path, bytes).unwrap();
    assert!(Db::open(&path).unwrap().take_notice().is_some());
    assert_eq!(stored(&path, "work"), later);
}

#[test]
fn unknown_fields_outlive_a_write() {
    let items =
        json!({ "a": { "subject": "Old", "mood": 1 }, "b": { "mood": 2 }, "c": { "subject": "Done" } });
    let (_dir, path, db) = holding(&json!({ "weather": [1], "items": items }));
    db.update_work(&key(), |work| {
        work.items.get_mut("a").unwrap().subject = Some("New".into());
        work.items.get_mut("c").unwrap().subject = None;
        work.items.retain(|_, work| *work != Work::default());
    })
    .unwrap();
    let after = stored(&path, "work");
    let items = &after["items"];
    assert_eq!(
        json!([after["weather"], items["a"]["subject"], items["a"]["mood"], items["b"]["mood"], items["c"]]),
        json!([[1], "New", 1, 2, null])
    );
}

#[test]
fn an_unknown_run_hides_no_other_and_an_unknown_cache_counts_as_empty() {
    let (_dir, path, db) = holding(&json!({}));
    for _ in 0..2 {
        db.add_run(&mut Run { plan: Plan { pull: key(), ..Plan::default() }, ..Run::default() }).unwrap();
    }
    db.put_pull(&Pull { key: key(), ..Pull::default() }).unwrap();
    let later = "UPDATE runs SET json = json_set(json, '$.journal.push', 'queued') WHERE id = 2;
                 UPDATE runs SET json = json_set(json, '$.plan.mood', 1) WHERE id = 1;
                 UPDATE pulls SET json = json_set(json, '$.state', 'queued');";
    Connection::open(&path).unwrap().execute_batch(later).unwrap();

    assert_eq!((db.pull(&key()), db.take_notice()), (Ok(None), None));
    assert!(db.unfinished_run(&key()).unwrap_err().cause.contains("run 2"));
    let known = db.runs("", 9).unwrap();
    assert_eq!(known.iter().map(|run| run.id).collect::<Vec<_>>(), [1]);
    assert!(db.take_notice().unwrap().cause.contains("run 2"));
    db.put_run(&Run { title: "Changed".into(), ..known[0].clone() }).unwrap();
    assert_eq!(stored(&path, "runs")["plan"]["mood"], 1);
}

/// The paths of the values that `old` has and `new` lacks.
fn lost(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match old {
        Value::Object(fields) => {
            // Some types now keep a `decision` as their `outcome`, which has the same values and more.
            let read = |name: &str| match new.get(name) {
                None if name == "decision" => &new["outcome"],
                _ => &new[name],
            };
            // What a built fix changes is read from its commits.
            let kept = fields.iter().filter(|(name, _)| *name != "patch" || old["kind"] != "committed");
            kept.flat_map(|(name, old)| lost(old, read(name), &format!("{path}.{name}"))).collect()
        }
        Value::Array(values) => values
            .iter()
            .enumerate()
            .flat_map(|(at, old)| lost(old, &new[at], &format!("{path}.{at}")))
            .collect(),
        Value::Null => Vec::new(),
        _ => Vec::from_iter((old != new).then(|| path.to_owned())),
    }
}

#[test]
fn every_value_that_release_0_1_stored_is_read_and_that_release_is_then_shut_out() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("redress.db");
    let old = Connection::open(&path).unwrap();
    old.execute_batch(include_str!("release-0.1.sql")).unwrap();
    let db = Db::open(&path).unwrap();

    for table in ["work", "runs", "pulls", "prepared"] {
        let mut query = old.prepare(&format!("SELECT rowid, pull, json FROM {table}")).unwrap();
        let rows = query.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?))).unwrap();
        let rows: Vec<(u32, String, String)> = rows.map(Result::unwrap).collect();
        assert!(!rows.is_empty(), "{table}");
        for (id, key, json) in rows {
            let key: PullKey = key.parse().unwrap();
            let read = match table {
                "work" => json!(db.work(&key).unwrap()),
                "runs" => json!(db.run(id).unwrap()),
                "pulls" => json!(db.pull(&key).unwrap()),
                _ => json!(db.prepared(&key).unwrap()),
            };
            assert_eq!(lost(&serde_json::from_str(&json).unwrap(), &read, table), [""; 0]);
        }
    }
    assert_eq!(db.take_notice(), None);
    // That release refuses any later version, and opens the file again when the lock's length has changed.
    assert!(old.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0)).unwrap() > 1);
    assert!(fs::metadata(beside(&path, ".lock")).unwrap().len() > 0);
}
