//! The one face for both shells: requests in, views and events out.

pub mod wire;
