//! Whether accounts, tools and files are in order, and cleaning up what is no longer needed.

pub mod cleaning;
pub mod confinement;
pub mod disk;
pub mod doctor;
pub mod logs;
pub mod queries;
pub mod report;
pub mod system;
