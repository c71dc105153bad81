//! Turns a list of commands into their dispatcher and their TypeScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{Problem, Result};

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $owner:ident.$name:ident($($request:ty)?) -> $answer:ty;)*) => {
        /// None if the command is not in this list.
        #[allow(unused_variables)]
        pub(super) async fn run_command(
            session: &crate::app::Session,
            name: &str,
            request: &mut serde_json::Value,
        ) -> crate::model::Result<Option<String>> {
            $(if name == stringify!($name) {
                let answer = owner!($owner, session)
                    .$name($(crate::app::wire::commands::read::<$request>(request.take())?)?)
                    .await?;
                return crate::app::wire::commands::answer::<$answer>(answer).map(Some);
            })*
            Ok(None)
        }

        #[cfg(test)]
        #[allow(unused_parens)]
        pub(super) fn describe_commands(out: &mut crate::app::wire::typescript::Bindings) {
            $(out.command::<($($request)?), $answer>(stringify!($name), &[$($doc),*]);)*
        }
    };
}

macro_rules! owner {
    (session, $session:ident) => {
        $session
    };
    (app, $session:ident) => {
        $session.app()
    };
}

pub fn read<T: DeserializeOwned>(request: Value) -> Result<T> {
    serde_json::from_value(request).map_err(mismatch)
}

/// Straight to text, because a tree of values takes ten times the memory.
pub fn answer<T: Serialize>(answer: T) -> Result<String> {
    serde_json::to_string(&answer).map_err(mismatch)
}

pub fn mismatch(reason: impl std::fmt::Display) -> Problem {
    Problem::usage(format!("The request cannot be read: {reason}."), "Check what you entered, and try again.")
}
