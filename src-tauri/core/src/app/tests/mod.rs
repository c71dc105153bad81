//! A seeded simulation of the promises about publishing, with real git, SQLite and analysis files.
//!
//! `person` uses the app, `world` is everyone else, `faults` stands between the two, and `oracle` judges.
//! Time and the order of the two apps (`turns`) come from the seed too, so a seed always tells the same story.
//! `REDRESS_SEEDS` is a number of seeds or a range, as in `1000` or `41..42`.

#[cfg(unix)]
mod branches;
mod chains;
mod ci;
mod decisions;
mod faults;
mod ledger;
mod merging;
mod oracle;
mod person;
mod polling;
mod turns;
mod updates;
mod world;

use std::ops::Range;
use std::sync::Mutex;

use crate::log::locked;
use person::Person;

const QUICK: Range<u64> = 0..24;

#[test]
fn promises_hold_in_simulated_stories() {
    simulate(
        QUICK,
        async |person| person.live().await,
        &[
            "push",
            "reply",
            "comment",
            "resolve",
            "issue",
            "thumbs-up",
            "re-run",
            "crash",
            "lost answer",
            "force push",
            "second Redress",
            "rebase",
            "merged base",
            "resolved conflict",
        ],
    );
}

#[test]
fn nothing_unconfirmed_is_merged_in_simulated_stories() {
    let expected = ["own merge", "retarget", "wait", "crash", "lost answer", "force push", "new feedback"];
    simulate(0..40, async |person| person.live_to_merge().await, &expected);
}

#[test]
fn no_commit_is_lost_in_simulated_chains() {
    let expected = ["restack", "update above", "squash", "crash", "force push", "give up"];
    simulate(0..16, async |person| person.live_in_a_chain().await, &expected);
}

/// Tells a story for each seed. Each of `expected` must happen in some story.
fn simulate(quick: Range<u64>, live: impl AsyncFn(&Person) + Sync, expected: &[&str]) {
    let seeds = seeds(quick.clone());
    let (next, failures) = (Mutex::new(seeds.clone()), Mutex::new(Vec::new()));
    let tally = Mutex::new(oracle::Tally::new());
    let work = || {
        while let Some(seed) = Some(&next).and_then(|next| locked(next).next()) {
            let person = Person::new(seed);
            let lived = block_on(faults::surviving(live(&person)));
            let mut world = person.world();
            world.require(lived.is_some(), "The story ends without a panic");
            world.tally.iter().for_each(|(what, n)| *locked(&tally).entry(what).or_default() += n);
            if !world.broken.is_empty() {
                let again = format!("REDRESS_SEEDS={seed}..{}", seed + 1);
                println!("Seed {seed} ({again}):\n  {}\n", world.story.join("\n  "));
                locked(&failures).push(format!("seed {seed}: {}", world.broken[0]));
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(2, usize::from) {
            scope.spawn(work);
        }
    });
    let (failures, tally) = (locked(&failures), locked(&tally));
    println!("Seeds {seeds:?}: {tally:?}");
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    // Stories in which nothing goes out, or nothing goes wrong, would keep every promise.
    for what in expected {
        assert!(tally.contains_key(what) || seeds.end - seeds.start < quick.end, "No story had a {what}.");
    }
}

#[test]
fn a_seed_tells_the_same_story_and_sends_the_same_writes_each_time() {
    let live = |seed| {
        let person = Person::new(seed);
        block_on(person.live());
        let world = person.world();
        let root = world.root.path().display().to_string();
        let story: Vec<String> = world.story.iter().map(|line| line.replace(&root, "")).collect();
        (story, world.sent.clone(), world.branch())
    };
    for seed in seeds(0..4) {
        let (first, second) = (live(seed), live(seed));
        assert_eq!(first.0.iter().zip(&second.0).find(|(one, other)| one != other), None, "seed {seed}");
        assert_eq!(first, second, "seed {seed}");
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(Box::pin(future))
}

fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("REDRESS_SEEDS") else { return default };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    let number =
        |text: &str| text.trim().parse().expect("REDRESS_SEEDS is a number, or a range as in 41..42");
    number(start)..number(end)
}

/// SplitMix64, so that a seed means the same with every version of every library.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())].clone()
    }
}
