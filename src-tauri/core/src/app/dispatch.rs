//! Turns a list of commands into methods, their dispatcher and their TypeScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{Problem, Result};

/// Calls the methods of `$target` by name, with JSON in and out.
macro_rules! dispatcher {
    ($target:ty: $($(#[doc = $doc:literal])* $name:ident($($request:ty)?) -> $answer:ty;)*) => {
        impl $target {
            /// None if there is no command of that name.
            pub(crate) async fn dispatch(
                &self,
                name: &str,
                request: &mut serde_json::Value,
            ) -> crate::model::Result<Option<String>> {
                $(if name == stringify!($name) {
                    let answer = self.$name($(crate::app::dispatch::read::<$request>(request.take())?)?).await?;
                    return crate::app::dispatch::answer::<$answer>(answer).map(Some);
                })*
                Ok(None)
            }

            #[cfg(test)]
            #[allow(unused_parens)]
            pub(crate) fn describe_commands(out: &mut crate::app::typescript::Bindings) {
                $(out.command::<($($request)?), $answer>(stringify!($name), &[$($doc),*]);)*
            }
        }
    };
}

/// Gives `App` a method for each command.
macro_rules! commands {
    ($($(#[doc = $doc:literal])* $owner:ident $by:tt $name:ident($($request:ty)?) -> $answer:ty;)*) => {
        impl crate::app::App {
            $(pub async fn $name(&self, $(request: $request)?) -> crate::model::Result<$answer> {
                // Unboxed, every command's future would lie on the dispatcher's stack at once in a debug build.
                Box::pin(crate::app::dispatch::call!(self, $owner $by $name($(request as $request)?))).await
            })*
        }
        dispatcher!(crate::app::App: $($(#[doc = $doc])* $name($($request)?) -> $answer;)*);
    };
}

/// Calls a function over the services, or a service's method.
macro_rules! call {
    ($app:ident, $module:ident::$name:ident($($argument:ident $(as $type:ty)?),*)) => {
        $module::$name(&$app.services, $($argument),*)
    };
    ($app:ident, $service:ident.$name:ident($($argument:ident $(as $type:ty)?),*)) => {
        $app.services.$service.$name($($argument),*)
    };
}

pub(crate) use {call, commands, dispatcher};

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
