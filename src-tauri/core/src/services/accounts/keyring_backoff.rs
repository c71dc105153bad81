//! A keyring that has refused is not read again, since each read would bring its prompt back.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::log::locked;
use crate::model::{Problem, Result};

/// A keyring that took longer than this to fail was showing a prompt, or hanging.
const SLOW: Duration = Duration::from_secs(1);
/// How long such a keyring is left alone, so that its wait is not paid for each account and each item.
const REST: Duration = Duration::from_secs(60);

/// The problem, and the time until which the keyring is asked nothing at all.
#[derive(Default)]
pub struct KeyringBackoff(Mutex<Option<(Problem, Instant)>>);

impl KeyringBackoff {
    /// After a refusal, `read` runs only if `is_open` finds that it would show no prompt.
    pub async fn unless_refused<T>(
        &self,
        is_open: impl Future<Output = bool>,
        read: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (began, refused) = (Instant::now(), locked(&self.0).clone());
        let result = match refused {
            Some((problem, until)) if began < until => return Err(problem),
            Some((problem, _)) => match is_open.await {
                true => read.await,
                false => Err(problem),
            },
            None => read.await,
        };
        let rest = if began.elapsed() > SLOW { REST } else { Duration::ZERO };
        *locked(&self.0) = result.as_ref().err().map(|problem| (problem.clone(), Instant::now() + rest));
        result
    }

    pub fn forget(&self) {
        locked(&self.0).take();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::model::ProblemCode;

    #[test]
    fn a_locked_keyring_prompts_once_for_each_act_and_is_read_once_it_is_open() {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let (refusal, prompts) = (KeyringBackoff::default(), Cell::new(0));
        let poll = |is_open: bool| {
            let read = async {
                prompts.set(prompts.get() + u32::from(!is_open));
                if is_open { Ok(()) } else { Err(Problem::new(ProblemCode::Keyring, "Locked.", "")) }
            };
            (runtime.block_on(refusal.unless_refused(async { is_open }, read)).is_ok(), prompts.get())
        };
        assert_eq!([poll(false), poll(false), poll(false)], [(false, 1); 3]);
        refusal.forget();
        assert_eq!([poll(false), poll(false)], [(false, 2); 2]);
        assert_eq!(poll(true), (true, 2));
    }
}
