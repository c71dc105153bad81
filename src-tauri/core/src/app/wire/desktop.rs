//! What the tray and notifications ask of the window.

commands! {}
