use proptest::prelude::*;

use super::*;
use crate::model::{Author, Blob, Conflict, ConflictKind, Contents, FILE_MODE, FileVersion, Resolution};

/// Each word is a line.
fn file(words: &str) -> Option<Blob> {
    Some(Blob::file(String::from_iter(words.split_whitespace().map(|word| format!("{word}\n")))))
}

fn conflict(kind: ConflictKind, sides: [Option<Blob>; 3]) -> (Conflict, Contents) {
    let version =
        |file: &Blob| FileVersion { path: "a".into(), id: hex::encode(&file.bytes), mode: FILE_MODE };
    let [ancestor, mine, theirs] = sides.each_ref().map(|file| file.as_ref().map(version));
    let conflict = Conflict { path: "a".into(), kind, ancestor, mine, theirs };
    let [ancestor, mine, theirs] = sides;
    (conflict, Contents { ancestor, mine, theirs })
}

fn text(sides: [&str; 3]) -> (Conflict, Contents) {
    conflict(ConflictKind::Text, sides.map(file))
}

/// Line 3 conflicts. My first line, their deleted 5 and their new 8 do not.
const SIDES: [&str; 3] = ["1 2 3 4 5 6 7", "one 2 mine 4 5 6 7", "1 2 theirs 4 6 7 8"];

fn resolved(result: &str) -> Result<Resolution> {
    let (conflict, contents) = text(SIDES);
    Resolution::edited(&conflict, &contents, file(result))
}

#[test]
fn a_branch_is_rebased_only_where_that_is_its_habit_and_mine_to_do() {
    use {UpdateChoice as C, UpdateMethod::*};
    let person = |name: &str, email: &str| Identity { name: name.into(), email: email.into() };
    let me = person("Me", "me@example.com");
    let (on_the_web, colleague) =
        (person("M. E.", "7+me@users.noreply.github.com"), person("Co", "co@example.com"));
    for (owner, authors, choice, expected) in [
        ("me", Some(vec![me.clone(), on_the_web]), C::Usual, Some(Rebase)),
        ("me", Some(vec![me.clone()]), C::Merge, Some(Merge)),
        ("me", Some(vec![me.clone(), colleague.clone()]), C::Usual, Some(Merge)),
        ("me", Some(vec![colleague]), C::Rebase, Some(Rebase)),
        ("me", None, C::Usual, Some(Merge)),
        ("me", None, C::Rebase, None),
        ("co", Some(vec![me.clone()]), C::Usual, Some(Merge)),
        ("co", Some(vec![me.clone()]), C::Rebase, None),
    ] {
        let pull = Pull { author: Author::named(owner.into()), viewer: "me".into(), ..Pull::default() };
        let method = Shape { pull: &pull, me: &me, authors }.method(choice);
        assert_eq!(method.ok().map(|(method, _)| method), expected, "{owner} {choice:?}");
    }
}

#[test]
fn only_the_conflict_is_marked_and_a_side_keeps_the_others_clean_changes() {
    let (conflict, contents) = text(SIDES);
    let marked =
        "one\n2\n<<<<<<< mine\nmine\n||||||| ancestor\n3\n=======\ntheirs\n>>>>>>> theirs\n4\n6\n7\n8\n";
    assert_eq!(contents.unresolved(conflict.kind), Some(Blob::file(marked)));
    for (is_mine, expected) in [(true, "one 2 mine 4 6 7 8"), (false, "one 2 theirs 4 6 7 8")] {
        let resolution = Resolution::of_side(&conflict, &contents, is_mine).unwrap();
        assert_eq!(resolution.settle(&conflict, &contents), Some(("a".into(), file(expected))));
        assert_eq!(resolution.dropped(&conflict, &contents), None);
    }
}

#[test]
fn a_marker_is_refused_unless_a_side_wrote_it() {
    for marker in ["<<<<<<<", "|||||||", "=======", ">>>>>>>"] {
        let refusal = resolved(&format!("one 2 {marker} mine 4 6 7 8")).unwrap_err();
        assert_eq!(refusal.cause, "a still has a conflict marker, at line 3.");
    }
    let (conflict, contents) = text(["Title ======= 1", "Title ======= mine", "Title ======= theirs"]);
    assert_eq!(contents.three_way().unwrap().marker_size(), 8);
    assert!(Resolution::edited(&conflict, &contents, file("Title ======= both")).is_ok());
    assert!(Resolution::edited(&conflict, &contents, contents.unresolved(conflict.kind)).is_err());
}

#[test]
fn a_dropped_change_is_named() {
    for (result, expected) in [
        ("one 2 both and more 4 6 7 8", ""),
        ("one two 4 6 seven 8 9", ""),
        ("1 2 both 4 6 7 8", "-1 +one"),
        ("one 2 both 4 5 6 7 8", "-5"),
        ("one 2 both 4 6 7", "+8"),
        (SIDES[1], "-5 +8"),
    ] {
        assert_eq!(dropped(&resolved(result).unwrap(), &text(SIDES)), expected, "{result}");
    }
}

fn dropped(resolution: &Resolution, (conflict, contents): &(Conflict, Contents)) -> String {
    let diff = resolution.drops_unasked(conflict, contents).map(|it| it.diff).unwrap_or_default();
    let lines = diff.iter().flat_map(|file| file.hunks.iter().flatten());
    let changed = lines.filter(|line| line.old.is_none() || line.new.is_none());
    let shown = changed.map(|line| format!("{}{}", if line.old.is_some() { '-' } else { '+' }, line.text));
    Vec::from_iter(shown).join(" ")
}

#[test]
fn an_undone_swap_is_a_drop() {
    let now = text(["a x b c one two d", "a mine b c one two d", "a theirs b c two one d"]);
    let drops = |result| dropped(&Resolution::edited(&now.0, &now.1, file(result)).unwrap(), &now);
    assert!(["+two -two", "-one +one"].contains(&drops("a mine b c one two d").as_str()));
    assert_eq!(drops("a mine b c two one d"), "");
}

#[test]
fn a_change_that_no_longer_conflicts_is_a_drop_and_only_the_one_shown_is_allowed() {
    let sides = |mine, theirs| text(["1 2 3 4 5 6 7", mine, theirs]);
    let then = sides("m1 2 m3 4 m5 6 7", "t1 2 t3 4 t5 6 7");
    let choose = |is_mine| Resolution::of_side(&then.0, &then.1, is_mine).unwrap();
    assert_eq!(dropped(&choose(false), &sides("m1 2 m3 4 m5 6 7", "t1 2 3 4 t5 6 7")), "-3 +m3");

    let (mut mine, now) = (choose(true), sides("m1 2 3 4 m5 6 7", "t1 2 t3 4 t5 6 7"));
    assert_eq!(dropped(&mine, &now), "-3 +t3");
    mine.meant_drop = mine.dropped(&now.0, &now.1).map(|it| it.digest);
    assert_eq!(dropped(&mine, &sides("m1 2 3 4 m5 6 7", "t1 2 t3 4 t5 6 7 8")), "");
    assert_eq!(dropped(&mine, &sides("m1 2 3 4 5 6 7", "t1 2 t3 4 t5 6 7")), "-3 +t3 -5 +t5");
}

#[test]
fn a_resolution_does_not_settle_a_conflict_with_another_ancestor() {
    let (then, contents) = text(["1 2 3", "1 mine 3", "1 theirs 3"]);
    let (now, later) = text(["1 theirs 3", "1 mine 3", "1 later 3"]);
    assert_eq!(Resolution::of_side(&then, &contents, false).unwrap().settle(&now, &later), None);
}

#[test]
fn a_choice_of_names_drops_no_content_unasked() {
    let choose = |now: &(Conflict, Contents), is_mine| Resolution::of_side(&now.0, &now.1, is_mine).unwrap();
    let now = conflict(ConflictKind::Renamed, SIDES.map(file));
    assert_eq!(dropped(&choose(&now, true), &now), "-3 +theirs");
    assert_eq!(dropped(&choose(&now, false), &now), "-3 +mine");
    let now = conflict(ConflictKind::Renamed, ["\0old", "\0old", "\0new"].map(file));
    assert_eq!(choose(&now, true).settle(&now.0, &now.1), Some(("a".into(), file("\0new"))));
    for is_mine in [true, false] {
        assert_eq!(choose(&now, is_mine).dropped(&now.0, &now.1), None);
    }
    let now = conflict(ConflictKind::Renamed, ["\0old", "\0mine", "\0new"].map(file));
    assert!(choose(&now, true).dropped(&now.0, &now.1).is_some());
}

#[test]
fn a_resolution_follows_both_sides_until_one_changes_the_resolved_lines() {
    let resolution = resolved("one 2 both 4 6 7 8").unwrap();
    for (mine, theirs, expected) in [
        (SIDES[1], "1 2 theirs 4 6 7 8 9", file("one 2 both 4 6 7 8 9")),
        ("uno 2 mine 4 5 6 7", "1 2 theirs 4 6 7 8 9", file("uno 2 both 4 6 7 8 9")),
        (SIDES[1], "1 2 again 4 6 7 8", None),
        ("one 2 fixed 4 5 6 7", SIDES[2], None),
    ] {
        let (conflict, contents) = text([SIDES[0], mine, theirs]);
        assert_eq!(resolution.settle(&conflict, &contents).and_then(|(_, file)| file), expected);
    }
    let (conflict, contents) = text([SIDES[0], SIDES[1], "1 2 again 4 6 7 8"]);
    let rest = resolution.remaining(&conflict, &contents).unwrap();
    assert_eq!(Some(Blob::file(rest.three_way().unwrap().both())), file("one 2 both again 4 6 7 8"));
}

#[test]
fn a_choice_lapses_when_the_side_that_it_discards_changes() {
    let deleted = |mine| conflict(ConflictKind::Deleted, [file("1"), file(mine), None]);
    let ((then, contents), (now, changed)) = (deleted("2"), deleted("3"));
    let choose = |is_mine| Resolution::of_side(&then, &contents, is_mine).unwrap();
    assert_eq!(choose(true).settle(&now, &changed), Some(("a".into(), file("3"))));
    assert_eq!(choose(false).settle(&then, &contents), Some(("a".into(), None)));
    assert_eq!(choose(false).settle(&now, &changed), None);
    assert_eq!(in_passing(Some(&choose(false)), &now, &changed), ("a".into(), None));
}

proptest! {
    #[test]
    fn taking_both_sides_loses_no_line_and_drops_nothing(fates in prop::collection::vec((0..6, 0..6), 1..14)) {
        let side = |name: &str, pick: fn(&(i32, i32)) -> i32| -> String {
            let line = |(at, fate)| match pick(fate) {
                0 => String::new(),
                1 => format!("{name}{at} "),
                2 => format!("{name}{at} base{at} "),
                _ => format!("base{at} "),
            };
            fates.iter().enumerate().map(line).collect()
        };
        let sides = [side("", |_| 3), side("mine", |it| it.0), side("theirs", |it| it.1)];
        let (conflict, contents) = text(sides.each_ref().map(String::as_str));
        let both = Blob::file(contents.three_way().unwrap().both());
        for word in sides.iter().flat_map(|side| side.split_whitespace()).filter(|it| !it.starts_with("base")) {
            prop_assert!(both.lossy_text().lines().any(|line| line == word));
        }
        prop_assert!(Resolution::edited(&conflict, &contents, Some(both)).unwrap().dropped(&conflict, &contents).is_none());
        for is_mine in [true, false] {
            prop_assert!(Resolution::of_side(&conflict, &contents, is_mine).unwrap().dropped(&conflict, &contents).is_none());
        }
    }
}
