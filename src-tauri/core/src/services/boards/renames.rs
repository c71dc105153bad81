//! Telling from ids that a repository has a new name, or that its name now belongs to another one.

use std::collections::{BTreeMap, BTreeSet};

use super::sync_records::cached;
use crate::forge::{Forge, PullHeader};
use crate::model::{NodeId, PullKey, Rename, Result, SyncRecord, digest};
use crate::store::Db;

/// The names, in lower case, on which the cache and this header disagree.
pub fn possibly_renamed<'a>(
    known: impl IntoIterator<Item = &'a SyncRecord>,
    header: &PullHeader,
) -> BTreeSet<String> {
    let disagrees = |known: &&SyncRecord| match known.key.repo.eq_ignore_ascii_case(&header.key.repo) {
        true => is_other_repo(known, header),
        false => known.id == header.id || is_same_repo(known, header),
    };
    known.into_iter().filter(disagrees).map(|known| name(&known.key)).collect()
}

/// What must move, in order, for the cache to agree with `seen`. `suspect` is a name to look into besides.
///
/// A header can be older than another process's work, so the forge is asked where each pull request is now.
pub async fn find(
    forge: &dyn Forge,
    db: &Db,
    host: &str,
    seen: &[PullHeader],
    suspect: Option<&PullKey>,
) -> Result<Vec<Rename>> {
    let mut rest: Vec<SyncRecord> = cached(db, host, &db.sync_records(host)?)?.into_values().collect();
    let mut names: BTreeSet<String> =
        seen.iter().flat_map(|header| possibly_renamed(&rest, header)).collect();
    names.extend(suspect.map(name));
    let (mut asked, mut located) = (Vec::new(), Vec::new());
    loop {
        let next: Vec<SyncRecord> = rest.extract_if(.., |it| names.contains(&name(&it.key))).collect();
        if next.is_empty() {
            break;
        }
        let wanted: Vec<(PullKey, NodeId)> = next.iter().map(|it| (it.key.clone(), it.id.clone())).collect();
        located.extend(forge.survey(false, &wanted).await?.others);
        // Whatever is cached under a new name may have to make room.
        names.extend(located.iter().map(|header| name(&header.key)));
        asked.extend(next);
    }
    // With today's ids in the cache, the same doubt does not arise again.
    for known in &asked {
        let Some(header) = place(known, &asked, &located) else { continue };
        if (&known.id, &known.repo_id) != (&header.id, &header.repo_id)
            && let Some(mut pull) = db.pull(&known.key)?
        {
            (pull.id, pull.repo_id) = (header.id.clone(), header.repo_id.clone());
            db.put_pull(&pull)?;
        }
    }
    Ok(in_order(renames(host, &asked, &located, seen)))
}

/// The header that the forge gave for `known`. GitHub has changed the form of its ids before, and answers an old id
/// with the new one, so a header with the same key and an id that nobody asked for counts too.
fn place<'a>(known: &SyncRecord, asked: &[SyncRecord], located: &'a [PullHeader]) -> Option<&'a PullHeader> {
    let is_respelt = |it: &&PullHeader| it.key == known.key && asked.iter().all(|other| other.id != it.id);
    located.iter().find(|it| it.id == known.id).or_else(|| located.iter().find(is_respelt))
}

fn renames(host: &str, asked: &[SyncRecord], located: &[PullHeader], seen: &[PullHeader]) -> Vec<Rename> {
    let all = || located.iter().chain(seen);
    let home = |known: &SyncRecord| {
        let found = place(known, asked, located).or_else(|| all().find(|it| is_same_repo(known, it)));
        let is_ousted = || all().any(|it| name(&it.key) == name(&known.key) && is_other_repo(known, it));
        let apart = || format!("{}.former-{}", known.key.repo, digest(&[known.repo_id.as_str()], 6));
        found.map(|it| (it.key.repo.clone(), false)).or_else(|| is_ousted().then(|| (apart(), true)))
    };
    let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for known in asked {
        by_name.entry(name(&known.key)).or_default().push((&known.key, home(known)));
    }
    let mut renames = Vec::new();
    for pulls in by_name.values() {
        let homes: BTreeSet<&(String, bool)> = pulls.iter().filter_map(|(_, home)| home.as_ref()).collect();
        let Some((key, _)) = pulls.first() else { continue };
        for home in homes.into_iter().filter(|(to, _)| !to.eq_ignore_ascii_case(&key.repo)) {
            // A pull request that the forge no longer shows goes with its neighbours.
            let others = pulls.iter().filter(|(_, other)| other.as_ref().is_some_and(|other| other != home));
            let (staying, (to, is_gone)) = (others.map(|(key, _)| key.number).collect(), home.clone());
            renames.push(Rename { host: host.to_owned(), from: key.repo.clone(), to, staying, is_gone });
        }
    }
    renames
}

/// A name is vacated before it is taken. Repositories that swapped names need a third in between.
fn in_order(mut left: Vec<Rename>) -> Vec<Rename> {
    let blocks = |first: &Rename, second: &Rename| first.from.eq_ignore_ascii_case(&second.to);
    let mut ordered = Vec::new();
    loop {
        if let Some(free) = left.iter().position(|it| !left.iter().any(|other| blocks(other, it))) {
            ordered.push(left.remove(free));
        } else if let Some(at) = left.iter().position(|it| left.iter().any(|other| blocks(it, other))) {
            let between = format!("{}.moving", left[at].from);
            ordered.push(Rename { to: between.clone(), ..left[at].clone() });
            left[at].from = between;
        } else {
            return ordered;
        }
    }
}

fn is_same_repo(known: &SyncRecord, header: &PullHeader) -> bool {
    !known.repo_id.as_str().is_empty() && known.repo_id == header.repo_id
}

/// Whether two repositories of one name differ. Without their ids, only pull requests of the same number can show it.
fn is_other_repo(known: &SyncRecord, header: &PullHeader) -> bool {
    match known.repo_id.as_str().is_empty() || header.repo_id.as_str().is_empty() {
        true => known.key.number == header.key.number && known.id != header.id,
        false => known.repo_id != header.repo_id,
    }
}

fn name(key: &PullKey) -> String {
    key.repo.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is written `owner/name#7 pull-id repo-id`.
    fn headers(texts: &[&str]) -> Vec<PullHeader> {
        let header = |text: &&str| {
            let words: Vec<&str> = text.split(' ').chain([""]).collect();
            let key = format!("host/{}", words[0]).parse().unwrap();
            PullHeader { key, id: words[1].into(), repo_id: words[2].into(), ..PullHeader::default() }
        };
        texts.iter().map(header).collect()
    }

    fn moves(cached: &[&str], located: &[&str], seen: &[&str]) -> Vec<String> {
        let known = |it: PullHeader| SyncRecord {
            key: it.key,
            id: it.id,
            repo_id: it.repo_id,
            ..SyncRecord::default()
        };
        let asked: Vec<SyncRecord> = headers(cached).into_iter().map(known).collect();
        let found = in_order(renames("host", &asked, &headers(located), &headers(seen)));
        found.iter().map(|it| format!("{} {} {:?}", it.from, it.to, it.staying)).collect()
    }

    #[test]
    fn a_name_is_vacated_before_it_is_taken() {
        let cached = ["o/a#1 P A", "o/b#1 Q B"];
        assert_eq!(moves(&cached, &["o/b#1 P A", "o/c#1 Q B"], &[]), ["o/b o/c []", "o/a o/b []"]);
        assert_eq!(
            moves(&cached, &["o/b#1 P A", "o/a#1 Q B"], &[]),
            ["o/a o/a.moving []", "o/b o/a []", "o/a.moving o/b []"]
        );
    }

    #[test]
    fn a_newcomer_that_was_cached_beside_the_renamed_repository_stays() {
        let cached = ["o/a#1 Q", "o/a#7 P", "o/a#8 deleted", "o/b#7 P"];
        assert_eq!(moves(&cached, &["o/a#1 Q B", "o/b#7 P A"], &[]), ["o/a o/b [1]"]);
    }

    #[test]
    fn another_letter_case_another_form_of_id_or_a_hidden_repository_moves_nothing() {
        for located in [&["O/A#1 P A"][..], &["o/a#1 new-P new-A"], &[]] {
            assert_eq!(moves(&["o/a#1 P A"], located, located), [""; 0]);
        }
    }
}
