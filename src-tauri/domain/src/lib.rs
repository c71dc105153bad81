//! The rules of Redress, with no I/O: what waits, what each reply says, and what a round would send.
//!
//! Imports point down this list only.

pub mod round;

pub mod board;

pub mod wire;

pub mod ci_log;

pub mod rules;

pub mod reading;

pub mod model;
