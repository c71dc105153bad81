//! Reads again without the optional fields that the server lacks or that the token is refused.

use serde_json::Value;

use super::Client;
use crate::forge::github::answer::{Answer, Failure, Fault};
use crate::forge::github::cutting::cut;
use crate::forge::github::pace::Pace;
use crate::log::locked;

impl Client {
    /// Each field that was left out has a fault in the answer, so that no caller takes it for an empty one.
    pub(super) async fn send_sparing(
        &self,
        pace: &mut Pace,
        operation: &str,
        query: &str,
        variables: &Value,
    ) -> Result<Answer, Failure> {
        let mut unwanted = locked(&self.absent).clone();
        let mut answer = Answer { data: Value::Null, faults: Vec::new() };
        loop {
            let (query, left_out) = without(query, &unwanted);
            let Answer { data, faults } = self.send(pace, operation, &query, variables).await?;
            let is_new = |fault: &&Fault| unwanted.iter().all(|known| known.optional != fault.optional);
            let harmful = faults.iter().filter(|fault| took_more(fault, &data));
            let new: Vec<Fault> = harmful.filter(is_new).cloned().collect();
            locked(&self.absent).extend(new.iter().filter(|fault| fault.is_absent).cloned());
            // A query that was not run at all also has errors that only follow from the missing field.
            if new.is_empty() || !data.is_null() {
                fill_in(&mut answer, data, faults);
            }
            if new.is_empty() {
                answer.faults.extend(left_out.into_iter().filter(|fault| fault.path.is_empty()));
                return Ok(answer);
            }
            unwanted.extend(new);
        }
    }

    /// A write is sent once, so it goes by what the reads before it have shown.
    pub(super) fn without_absent(&self, query: &str) -> String {
        without(query, &locked(&self.absent)).0
    }
}

/// The query without the fields of these faults, and the faults whose field it had.
fn without(query: &str, faults: &[Fault]) -> (String, Vec<Fault>) {
    let mut met = Vec::new();
    let query = cut(query, &mut |name, _| {
        let fault = faults.iter().find(|fault| fault.optional.is_some_and(|(field, _)| field == name))?;
        if met.iter().all(|known: &Fault| known.optional != fault.optional) {
            met.push(fault.clone());
        }
        fault.optional.map(|(_, feature)| feature.substitute())
    });
    (query, met)
}

/// An optional field that is unknown fails the whole query, and one that cannot be null takes its parent with it.
fn took_more(fault: &Fault, data: &Value) -> bool {
    let Some((field, _)) = fault.optional else { return false };
    let parent = &fault.path[..fault.path.iter().rposition(|step| step == field).unwrap_or_default()];
    first_null(data, parent).is_some()
}

/// Takes from a later answer only what a refusal took from the first, so other pull requests keep the field.
fn fill_in(answer: &mut Answer, mut data: Value, faults: Vec<Fault>) {
    if answer.data.is_null() {
        *answer = Answer { data, faults };
        return;
    }
    let taken = answer.faults.iter().filter(|fault| took_more(fault, &answer.data));
    let holes: Vec<String> = taken.filter_map(|fault| first_null(&answer.data, &fault.path)).collect();
    for pointer in holes {
        let (hole, found) = (answer.data.pointer_mut(&pointer), data.pointer_mut(&pointer));
        if let Some((hole, found)) = hole.filter(|it| it.is_null()).zip(found) {
            *hole = found.take();
        }
    }
    for fault in faults {
        if answer.faults.iter().all(|known| known.path != fault.path) {
            answer.faults.push(fault);
        }
    }
}

/// The pointer to the first null on the way down `path`.
fn first_null(data: &Value, path: &[Value]) -> Option<String> {
    let (mut pointer, mut steps) = (String::new(), path.iter());
    while data.pointer(&pointer).is_some_and(|value| !value.is_null()) {
        pointer = format!("{pointer}/{}", steps.next()?.to_string().trim_matches('"'));
    }
    Some(pointer)
}
