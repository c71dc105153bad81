//! What a command answers with: a page for people, fields for programs, and how it went.

use redress_core::model::{Problem, ProblemCode};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Page;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Ok,
    Partial,
    Failed,
    /// Wrong arguments, or a confirmation that nobody can give.
    Usage,
}

#[derive(Default)]
pub struct Report {
    pub status: Status,
    pub page: Page,
    pub fields: Map<String, Value>,
    /// Empty exactly when the status is `Ok`.
    pub problems: Vec<Problem>,
}

impl Report {
    pub fn new(page: Page) -> Self {
        Self { page, ..Self::default() }
    }

    pub fn of(text: impl AsRef<str>) -> Self {
        Self::new(Page::of(text))
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(value) => drop(self.fields.insert(name.to_owned(), value)),
            Err(error) => {
                let cause = format!("The field {name} cannot be written as JSON: {error}.");
                let problem = Problem::new(ProblemCode::Storage, cause, "Use folders whose names are UTF-8.");
                return self.failing([problem], false);
            }
        }
        self
    }

    /// With no problems the report stays as it is.
    pub fn failing(mut self, problems: impl IntoIterator<Item = Problem>, did_part: bool) -> Self {
        for problem in problems {
            self.status = if did_part { Status::Partial } else { Status::Failed };
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
        self
    }

    /// For the problem that ended the command.
    pub fn stopped_by(self, problem: Problem, did_part: bool) -> Self {
        let is_usage = problem.code == ProblemCode::Usage;
        let report = self.failing([problem], did_part);
        if is_usage { Self { status: Status::Usage, ..report } } else { report }
    }
}

impl From<Problem> for Report {
    fn from(problem: Problem) -> Self {
        Self::default().stopped_by(problem, false)
    }
}
