//! What a command answers with: a page for people, fields for programs, and how it went.

use redress_core::model::{Problem, ProblemCode, Result};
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
    /// What a person is told in place of `problems`, where the page has said some of them already.
    pub summary: Option<Vec<Problem>>,
}

impl Report {
    pub fn new(page: Page) -> Self {
        Self { page, ..Self::default() }
    }

    pub fn of(text: impl AsRef<str>) -> Self {
        Self::new(Page::of(text))
    }

    /// One report for several items. It has the fields of the first, and those of all in `each`.
    pub fn joined(reports: Vec<Self>) -> Self {
        let each = Vec::from_iter(reports.iter().map(|report| report.fields.clone()));
        let mut all = Self { fields: each.first().cloned().unwrap_or_default(), ..Self::default() };
        for report in reports {
            all.page.append(report.page);
            all = all.failing(report.problems, true);
        }
        all.with("each", each)
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        match as_json(name, value) {
            Ok(value) => drop(self.fields.insert(name.to_owned(), value)),
            Err(problem) => return self.failing([problem], false),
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

pub fn as_json(name: &str, value: impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(|error| {
        let cause = format!("The field {name} cannot be written as JSON: {error}.");
        Problem::new(ProblemCode::Storage, cause, "Use folders whose names are UTF-8.")
    })
}

impl From<Problem> for Report {
    fn from(problem: Problem) -> Self {
        Self::default().stopped_by(problem, false)
    }
}
