//! Pure decisions about feedback and code. Nothing here reads a file or the network.

pub mod chain;
pub mod checks;
pub mod code;
pub mod credentials;
pub mod insights;
pub mod queue;
pub mod reply;
pub mod review_round;
pub mod sign_off;
pub mod standing;
pub mod subject;
pub mod update;
pub mod verdict;
