//! The requests that the shells make and the views that they get. The window's TypeScript is generated from these.

mod agents;
mod analysis;
mod branch;
mod check;
mod checkout;
mod desktop;
mod findings;
mod fixing;
mod health;
mod item;
mod merging;
mod overview;
mod proposal;
mod requests;
mod round;
mod triage;
mod update;
mod views;

pub use agents::*;
pub use analysis::*;
pub use branch::*;
pub use check::*;
pub use checkout::*;
pub use desktop::*;
pub use findings::*;
pub use fixing::*;
pub use health::*;
pub use item::*;
pub use merging::*;
pub use overview::*;
pub use proposal::*;
pub use requests::*;
pub use round::*;
pub use triage::*;
pub use update::*;
pub use views::*;
