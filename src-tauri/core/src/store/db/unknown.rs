//! Carries the fields that this build does not know from a stored value into the one that replaces it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The JSON of `after`, with whatever `stored` holds beyond `before`, which is what was read from it.
pub fn kept<T: Serialize + DeserializeOwned>(stored: &Value, before: &T, after: &T) -> Value {
    let after = json!(after);
    let merged = merge(stored, &json!(before), &after);
    // A field that is read under an older name looks unknown, and must not stand beside its successor.
    let reads_the_same = T::deserialize(&merged).is_ok_and(|read| json!(read) == after);
    if reads_the_same { merged } else { after }
}

fn merge(stored: &Value, before: &Value, after: &Value) -> Value {
    match (stored, before, after) {
        // Another kind of value has no use for the old kind's fields.
        (Value::Object(stored), Value::Object(before), Value::Object(after))
            if before.get("kind") == after.get("kind") =>
        {
            let known = after.iter().map(|(name, new)| match stored.get(name).zip(before.get(name)) {
                Some((stored, before)) => (name.clone(), merge(stored, before, new)),
                None => (name.clone(), new.clone()),
            });
            let is_unknown = |name: &String| !before.contains_key(name) && !after.contains_key(name);
            known.chain(stored.clone().into_iter().filter(|(name, _)| is_unknown(name))).collect()
        }
        (Value::Array(stored), Value::Array(before), Value::Array(after)) if stored != before => {
            let merged = after.iter().map(|new| {
                let is_it =
                    |old: &Value| old == new || old.get("id").is_some_and(|id| new.get("id") == Some(id));
                let found = stored.iter().zip(before).find(|(_, old)| is_it(old));
                found.map_or_else(|| new.clone(), |(stored, before)| merge(stored, before, new))
            });
            merged.collect()
        }
        _ => after.clone(),
    }
}
