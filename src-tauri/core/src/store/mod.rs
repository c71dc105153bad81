//! The files and the database that Redress keeps.
