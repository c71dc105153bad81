//! Whether accounts, tools and files are in order, and what to do if not.

mod accounts;
mod cleaning;
mod disk;
mod doctor;
mod refusal;
mod report;
mod system;

use std::collections::HashMap;
use std::sync::Mutex;

use crate::model::Problem;

#[derive(Default)]
pub(super) struct Memory {
    /// What each host's last sync or check met. A host that has had neither is absent.
    problems: Mutex<HashMap<String, Vec<Problem>>>,
    keyring: refusal::Refusal,
}
