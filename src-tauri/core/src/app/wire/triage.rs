//! Deciding many items at once, and finding an item by its address.

commands! {}
