//! Stores a file's bytes as hex digits. It makes no copy on the way, since every view reads a fix's files.

use std::sync::Arc;
use std::{fmt, iter};

use hex::{FromHex, FromHexError};
use serde::{Deserializer, Serializer};

pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&fmt::from_fn(|out| {
        bytes.chunks(4096).try_for_each(|part| out.write_str(&hex::encode(part)))
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[u8]>, D::Error> {
    hex::deserialize(from).map(|Decoded(bytes)| bytes)
}

struct Decoded(Arc<[u8]>);

impl FromHex for Decoded {
    type Error = FromHexError;

    fn from_hex<T: AsRef<[u8]>>(digits: T) -> Result<Self, FromHexError> {
        let mut bytes: Arc<[u8]> = iter::repeat_n(0, digits.as_ref().len() / 2).collect();
        hex::decode_to_slice(digits, Arc::make_mut(&mut bytes))?;
        Ok(Self(bytes))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::model::Blob;

    #[test]
    fn a_file_of_any_length_is_stored_as_plain_hex_and_read_back() {
        for length in [0, 1, 4095, 4096, 4097, 10_000] {
            let blob = Blob::file(Vec::from_iter((0..=255).cycle().take(length)));
            let text = serde_json::to_string(&blob).unwrap();
            assert_eq!(text, json!({ "bytes": hex::encode(&blob.bytes), "mode": blob.mode }).to_string());
            assert_eq!(serde_json::from_str::<Blob>(&text).unwrap(), blob);
        }
    }

    #[test]
    fn damaged_digits_are_refused() {
        for digits in ["a", "abc", "zz"] {
            assert!(
                serde_json::from_value::<Blob>(json!({ "bytes": digits, "mode": 0 })).is_err(),
                "{digits}"
            );
        }
    }
}
