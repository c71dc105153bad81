//! Whether accounts, tools and files are in order, and what to do if not.

mod accounts;
mod cleaning;
mod disk;
mod doctor;
mod report;
mod system;

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use crate::model::Problem;

#[derive(Default)]
pub(super) struct Memory {
    /// What each host's last sync or check met. A host that has had neither is absent.
    problems: Mutex<HashMap<String, Vec<Problem>>>,
    /// When the keyring last kept us waiting in vain.
    keyring_wait: Mutex<Option<(Instant, Problem)>>,
}
