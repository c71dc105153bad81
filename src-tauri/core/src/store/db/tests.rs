//! The database in a real file: shared, damaged and full.

use std::fs;
use std::path::Path;

use super::connection::beside;
use super::*;
use crate::log::Log;
use crate::model::{Blob, Decision, FileEdit, Fix, ItemResult, Phase, Plan, ProblemCode, Work};

const PAGE: usize = 4096;

fn fresh() -> (tempfile::TempDir, PathBuf, Db) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("data/redress.db");
    let db = Db::open(&path).unwrap();
    (dir, path, db)
}

fn key(number: u64) -> PullKey {
    PullKey { host: "github.com".into(), repo: "Acme/Shop".into(), number }
}

fn pull(number: u64, body: &str) -> Pull {
    Pull { key: key(number), body: body.into(), ..Pull::default() }
}

fn draft(text: &str) -> PullWork {
    let work = Work { drafts: [(Decision::Decline, text.to_owned())].into(), ..Work::default() };
    PullWork { items: [("thread".to_owned(), work)].into(), ..PullWork::default() }
}

fn put_draft(db: &Db, number: u64, text: &str) -> Result<()> {
    db.update_work(&key(number), |work| *work = draft(text))
}

fn add_run(db: &Db, title: &str) -> Run {
    let mut run =
        Run { title: title.into(), plan: Plan { pull: key(7), ..Plan::default() }, ..Run::default() };
    db.add_run(&mut run).unwrap();
    run
}

/// Overwrites the page that holds `text`, and returns the damaged file.
fn damage_page_with(path: &Path, text: &str) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    let holds = |page: &&mut [u8]| page.windows(text.len()).any(|window| window == text.as_bytes());
    bytes.chunks_mut(PAGE).filter(holds).for_each(|page| page.fill(0xa5));
    fs::write(path, &bytes).unwrap();
    bytes
}

fn kept_files(path: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(path.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let mut kept: Vec<_> = files.filter(|file| file.to_string_lossy().contains(".damaged-")).collect();
    kept.sort();
    kept
}

#[test]
fn the_cache_knows_what_changed_and_forgetting_it_keeps_the_work() {
    let (_dir, _, db) = fresh();
    assert!(db.put_pull(&pull(7, "one")).unwrap());
    let first = db.pull_versions().unwrap();
    assert!(!db.put_pull(&pull(7, "one")).unwrap());
    assert!(db.put_pull(&pull(7, "two")).unwrap());
    let second = db.pull_versions().unwrap();
    assert_eq!((second.len(), &second[0].0), (1, &key(7)));
    assert_ne!(first, second);
    let lower = "github.com/acme/shop#7".parse().unwrap();
    assert_eq!(db.pull(&lower), Ok(Some(pull(7, "two"))));

    let prepared = Prepared { inputs: "digest".into(), ..Prepared::default() };
    db.put_prepared(&key(7), &prepared).unwrap();
    assert_eq!(db.prepared(&lower), Ok(prepared));
    put_draft(&db, 7, "No.").unwrap();
    assert_eq!(db.work(&lower), Ok(draft("No.")));

    db.set_synced_at("GitHub.com", Timestamp::UNIX_EPOCH).unwrap();
    assert_eq!(
        (db.synced_at("github.com"), db.synced_at("other")),
        (Ok(Some(Timestamp::UNIX_EPOCH)), Ok(None))
    );
}

#[test]
fn only_the_newest_checks_are_kept() {
    let (_dir, _, db) = fresh();
    db.call(|db| Ok(db.pragma_update(None, "synchronous", "OFF")?)).unwrap();
    for number in (0..KEPT_CHECKS).chain([0, KEPT_CHECKS]) {
        db.put_check(&number.to_string(), "passed").unwrap();
    }
    let kept = ["0", "1", "2"].map(|key| db.check(key).unwrap());
    assert_eq!(kept, [Some("passed".to_owned()), None, Some("passed".to_owned())]);
}

#[test]
fn runs_are_found_by_literal_text_in_any_case() {
    let (_dir, _, db) = fresh();
    let (mut first, second) = (add_run(&db, "Éclair 100% ΟΔΟΣ İzmir ışık"), add_run(&db, "Other"));
    assert_eq!(db.unfinished_run(&key(7)), Ok(Some(second.clone())));
    let log = Log::silent();
    log.begin(Phase::Publish, "Push", None).output("remote: \"Denied\"");
    first.log = log.steps();
    first.outcomes.push(ItemResult::new(&"comment-1".into(), "Round once", Decision::Decline.into()));
    db.put_run(&first).unwrap();
    db.put_run(&Run { finished_at: Some(Timestamp::UNIX_EPOCH), ..second }).unwrap();
    assert_eq!(db.unfinished_run(&key(7)), Ok(Some(first.clone())));
    assert_eq!((db.run(1), db.run(3)), (Ok(Some(first)), Ok(None)));
    let found = |search, limit| db.runs(search, limit).unwrap().iter().map(|run| run.id).collect::<Vec<_>>();
    for search in ["éCLAIR", "οδοσ", "ΟΔΟΣ", "izmir", "IŞIK", "%", "\"denied\"", "round ONCE"] {
        assert_eq!(found(search, 9), [1], "{search}");
    }
    assert_eq!([found("shop#7", 9), found("", 1), found("_", 9)], [vec![2, 1], vec![2], vec![]]);
}

#[test]
fn a_change_to_long_work_is_seen_whichever_process_made_it() {
    let (_dir, path, db) = fresh();
    let other = Db::open(path).unwrap();
    let mut fingerprints = std::collections::HashSet::new();
    // Each is as long as the one before, and differs from it in a single byte.
    for (writer, pull, at) in [(&db, 7, 0), (&other, 7, 99_999), (&db, 8, 50_000), (&db, 7, 8192)] {
        let mut bytes = vec![b'a'; 100_000];
        bytes[at] = b'b';
        let patch = vec![FileEdit { path: "a".into(), before: None, after: Some(Blob::file(bytes)) }];
        let fix = Some(Fix::Edit { patch });
        writer
            .update_work(&key(pull), |work| work.items.entry("one".into()).or_default().fix = fix.clone())
            .unwrap();
        for _ in 0..2 {
            assert!(db.work(&key(pull)).unwrap().items["one"].fix == fix, "byte {at}");
        }
        assert!(fingerprints.insert(db.work_fingerprints(&[&key(pull)]).unwrap()));
    }
}

#[test]
fn a_row_that_cannot_be_fingerprinted_is_damage() {
    let (_dir, path, db) = fresh();
    db.update_work(&key(8), |work| *work = draft("Kept")).unwrap();
    drop(db);
    let run = |sql: &str| Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    run("DROP TABLE prepared; CREATE TABLE prepared (pull TEXT PRIMARY KEY, json TEXT)");
    run(&format!("INSERT INTO prepared VALUES ('{}', NULL)", key(7).canonical()));
    let db = Db::open(&path).unwrap();
    assert_eq!(db.take_notice(), None);
    assert_eq!(db.work_fingerprints(&[&key(7)]).unwrap().len(), 1);
    assert!(db.take_notice().is_some());
    assert_eq!(db.work(&key(8)), Ok(draft("Kept")));
}

#[test]
fn connections_that_start_together_lose_no_update() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("redress.db");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let db = Db::open(&path).unwrap();
                for _ in 0..10 {
                    let add = |work: &mut PullWork| {
                        work.items.insert(work.items.len().to_string(), Work::default())
                    };
                    db.update_work(&key(7), add).unwrap();
                }
            });
        }
    });
    assert_eq!(Db::open(&path).unwrap().work(&key(7)).unwrap().items.len(), 40);
}

/// The tables of the first release, with a row in each.
fn first_release() -> (tempfile::TempDir, PathBuf, Run) {
    let (dir, path, db) = fresh();
    db.put_pull(&pull(7, &"cached".repeat(PAGE))).unwrap();
    db.put_prepared(&key(7), &Prepared { inputs: "digest".into(), ..Prepared::default() }).unwrap();
    db.put_check("tree", "passed").unwrap();
    db.set_synced_at("github.com", Timestamp::UNIX_EPOCH).unwrap();
    put_draft(&db, 7, "No.").unwrap();
    let run = add_run(&db, "First");
    drop(db);
    let old_path = dir.path().join("old.db");
    let old = rusqlite::Connection::open(&old_path).unwrap();
    old.execute_batch(&format!("{} PRAGMA user_version = 1;", rows::MIGRATIONS[0])).unwrap();
    old.execute("ATTACH ?1 AS filled", [path.to_str().unwrap()]).unwrap();
    for table in ["work", "runs", "pulls", "prepared", "checks", "synced"] {
        old.execute(&format!("INSERT INTO main.{table} SELECT * FROM filled.{table}"), []).unwrap();
    }
    drop(old);
    (dir, old_path, run)
}

#[test]
fn a_database_of_the_first_release_opens_whole() {
    let (_dir, path, run) = first_release();
    let db = Db::open(&path).unwrap();
    assert_eq!(db.pull(&key(7)), Ok(Some(pull(7, &"cached".repeat(PAGE)))));
    assert_eq!((db.work(&key(7)), db.run(1)), (Ok(draft("No.")), Ok(Some(run))));
    assert_eq!(db.prepared(&key(7)).unwrap().inputs, "digest");
    assert!(db.check("tree").unwrap().is_some() && db.synced_at("github.com").unwrap().is_some());
    assert_eq!(db.sync_records("github.com"), Ok(SyncRecords::default()));
    let version = db.call(|db| Ok(db.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))?));
    assert_eq!(version, Ok(4), "the first release would rebuild it at the first value that it does not know");
    assert_eq!(db.rests(), Ok(Default::default()));
    let sync_records = SyncRecords { checked_at: Timestamp::now(), ..SyncRecords::default() };
    db.put_sync_records("GitHub.com", &sync_records).unwrap();
    assert_eq!((db.sync_records("github.com"), db.take_notice()), (Ok(sync_records), None));
}

#[test]
fn a_rest_does_not_outlast_a_change_of_the_work_or_hide_an_unfinished_run() {
    let (_dir, _path, db) = fresh();
    let rest = Rest { folders: u64::MAX, ..Rest::default() };
    let put = |work| {
        db.put_rests(&[NewRest { key: key(7), rest: rest.clone(), work, declined: "[]".into() }]).unwrap();
    };
    let kept = || db.rests().unwrap().remove(&key(7).canonical());
    put(PullWork::default());
    assert_eq!(kept(), Some(rest.clone()));
    put_draft(&db, 7, "No.").unwrap();
    assert_eq!(kept(), None);
    put(PullWork::default());
    assert_eq!(kept(), None, "the draft was written after the work was read");
    put(draft("No."));
    assert_eq!(kept(), Some(rest.clone()));
    db.add_run(&mut Run { plan: Plan { pull: key(7), ..Plan::default() }, ..Run::default() }).unwrap();
    assert_eq!(kept(), None);
}

#[test]
fn a_damaged_header_keeps_the_work_before_and_after_a_migration() {
    for is_migrated in [false, true] {
        let (_dir, path, run) = first_release();
        if is_migrated {
            drop(Db::open(&path).unwrap());
        }
        damage_page_with(&path, "SQLite format 3");
        let db = Db::open(&path).unwrap();
        assert!(db.take_notice().is_some());
        assert_eq!((db.work(&key(7)), db.run(1)), (Ok(draft("No.")), Ok(Some(run))));
    }
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let (_dir, path, db) = fresh();
    db.call(|db| Ok(db.pragma_update(None, "user_version", 99)?)).unwrap();
    drop(db);
    let before = fs::read(&path).unwrap();
    assert!(Db::open(&path).unwrap_err().cause.contains("newer Redress"));
    assert_eq!((fs::read(&path).unwrap(), kept_files(&path)), (before, vec![]));
}

#[test]
fn a_damaged_header_loses_only_the_cache() {
    let (_dir, path, db) = fresh();
    db.put_pull(&pull(7, "cached")).unwrap();
    put_draft(&db, 7, "No.").unwrap();
    add_run(&db, "First");
    let run = add_run(&db, "Second");
    drop(db);
    let damaged = damage_page_with(&path, "SQLite format 3");
    let db = Db::open(&path).unwrap();
    let kept = &kept_files(&path)[0];
    assert!(db.take_notice().unwrap().cause.contains(kept.to_str().unwrap()));
    assert_eq!(db.take_notice(), None);
    assert_eq!(fs::read(kept).unwrap(), damaged);
    assert_eq!((db.pull(&key(7)), db.work(&key(7)), db.run(2)), (Ok(None), Ok(draft("No.")), Ok(Some(run))));
}

#[test]
fn a_file_that_is_no_database_is_replaced() {
    let (_dir, path, db) = fresh();
    drop(db);
    fs::write(&path, "not a database, and longer than nothing".repeat(9)).unwrap();
    let db = Db::open(&path).unwrap();
    assert!(db.take_notice().is_some() && db.put_pull(&pull(7, "")).unwrap());
}

#[test]
fn a_damaged_page_is_found_later_and_every_connection_moves_to_the_new_file() {
    let (_dir, path, db) = fresh();
    let text = |number| format!("<{number}>{}", "x".repeat(2500));
    (1..=9).for_each(|number| put_draft(&db, number, &text(number)).unwrap());
    drop(db);
    damage_page_with(&path, "<5>");
    let (db, other) = (Db::open(&path).unwrap(), Db::open(&path).unwrap());
    let only_in_the_log = add_run(&other, "Logged");
    assert_eq!(db.take_notice(), None);

    assert_eq!(
        db.update_work(&key(5), |work| std::mem::replace(work, draft("Again."))),
        Ok(PullWork::default())
    );
    assert!(db.take_notice().is_some());
    let kept = kept_files(&path);
    assert_eq!(kept[1..], [beside(&kept[0], "-wal")]);
    for number in [1, 2, 3, 4, 6, 7, 8, 9] {
        assert_eq!(db.work(&key(number)), Ok(draft(&text(number))));
    }
    assert_eq!(db.run(1), Ok(Some(only_in_the_log)));
    put_draft(&other, 10, "After.").unwrap();
    assert_eq!((db.work(&key(10)), other.work(&key(5))), (Ok(draft("After.")), Ok(draft("Again."))));
}

#[test]
fn damage_inside_a_long_value_or_a_cut_file_keeps_the_work() {
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.truncate(bytes.len() - 2 * PAGE),
        |bytes| bytes.iter_mut().rev().take(PAGE + 99).skip(PAGE).for_each(|byte| *byte = 1),
    ];
    for damage in damages {
        let (_dir, path, db) = fresh();
        put_draft(&db, 7, "No.").unwrap();
        db.put_pull(&pull(7, &"x".repeat(9 * PAGE))).unwrap();
        drop(db);
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        let db = Db::open(&path).unwrap();
        assert_eq!((db.pull(&key(7)), db.work(&key(7))), (Ok(None), Ok(draft("No."))));
        assert!(db.take_notice().is_some());
    }
}

#[test]
fn a_full_disk_is_not_damage() {
    let (_dir, path, db) = fresh();
    put_draft(&db, 7, "No.").unwrap();
    let limit = |pages: u32| db.call(|db| Ok(db.pragma_update(None, "max_page_count", pages)?)).unwrap();
    limit(1);
    let long = "x".repeat(9 * PAGE);
    let problem = put_draft(&db, 7, &long).unwrap_err();
    assert_eq!(
        (problem.code, problem.next_step.as_str()),
        (ProblemCode::Storage, "Free some disk space and try again.")
    );
    assert_eq!((db.work(&key(7)), db.take_notice(), kept_files(&path)), (Ok(draft("No.")), None, vec![]));
    limit(1000);
    put_draft(&db, 7, &long).unwrap();
}
