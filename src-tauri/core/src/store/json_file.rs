//! A value that is kept in a JSON file of its own, which several processes may change.

use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Lock, files};
use crate::disk;
use crate::model::{Problem, Result};

pub struct JsonFile<T>(PathBuf, PhantomData<T>);

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> JsonFile<T> {
    pub fn new(path: PathBuf) -> Self {
        Self(path, PhantomData)
    }

    /// A file that is absent or empty holds the default.
    pub fn read(&self) -> Result<T> {
        let source = files::read(&self.0)?.filter(|source| !source.trim().is_empty());
        let value = source.map(|source| serde_json::from_str(&source)).transpose();
        Ok(value.map_err(|error| Problem::malformed(&self.0, error))?.unwrap_or_default())
    }

    /// Holds a lock from the read to the write, and writes only if the value has changed.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let _lock = Lock::folder(disk::folder_of(&self.0))?;
        let before = self.read()?;
        let mut value = before.clone();
        let result = change(&mut value);
        if value != before {
            files::write(&self.0, &format!("{:#}\n", serde_json::json!(value)))?;
        }
        Ok(result)
    }
}
