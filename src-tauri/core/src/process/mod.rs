//! Starts every child program: its environment, time limit, cancelling and output.

mod clock;
pub mod confinement;
mod duplex;
mod environment;
mod group;
mod login_shell;
mod output;
mod program;
mod secrets;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod typed;
mod withheld;

pub use clock::Clock;
pub use duplex::{Duplex, Received};
pub use environment::Environment;
pub use login_shell::Origin;
pub use output::{Output, clean_line};
pub use program::Program;
pub(crate) use program::cancelled;
pub use withheld::Withheld;
