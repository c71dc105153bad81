//! Lets two copies of Redress, each on a thread of its own, run one at a time, so that the seed alone orders them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Turn {
    /// There is no second copy, or it has ended.
    #[default]
    Alone,
    First,
    Second,
}

#[derive(Default)]
pub struct Turns {
    current: Mutex<Turn>,
    changed: Condvar,
}

impl Turns {
    pub fn current(&self) -> Turn {
        *self.current.lock().unwrap()
    }

    /// Stops this thread until the other one hands the turn back, or ends.
    pub fn hand_to(&self, other: Turn) {
        self.set(other);
        self.wait_while(other);
    }

    /// `first` begins. Whatever is left of `second` when `first` has ended runs then.
    pub fn run(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        self.set(Turn::First);
        let ended = std::thread::scope(|scope| {
            let second = scope.spawn(|| {
                self.wait_while(Turn::First);
                let ended = catch_unwind(AssertUnwindSafe(second));
                self.set(Turn::Alone);
                ended
            });
            let first = scope.spawn(first).join();
            while self.current() == Turn::First {
                self.hand_to(Turn::Second);
            }
            first.and(second.join().unwrap())
        });
        ended.unwrap_or_else(|panic| resume_unwind(panic));
    }

    fn set(&self, turn: Turn) {
        *self.current.lock().unwrap() = turn;
        self.changed.notify_all();
    }

    fn wait_while(&self, turn: Turn) {
        let mut current = self.current.lock().unwrap();
        while *current == turn {
            current = self.changed.wait(current).unwrap();
        }
    }
}
