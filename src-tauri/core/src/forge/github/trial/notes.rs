//! What a trial has sent, and how the answers differed from what Redress expects.

use serde_json::Value;

use super::queries::QUERIES;
use super::shape::misshapen;
use crate::forge::github::answer::{Answer, Fault};
use crate::forge::github::features::Feature;
use crate::forge::{Difference, Trial};
use crate::model::{Problem, ProblemCode, and_list};

const UPGRADE: &str = "Ask its administrator to upgrade the server, and then restart Redress.";
const REPORT: &str = "Copy this report, and send it to Redress's makers as a fault.";

#[derive(Default)]
pub struct Notes {
    tried: Vec<String>,
    /// The queries that met a difference.
    differing: Vec<String>,
    differences: Vec<(Feature, Problem, Vec<String>)>,
}

impl Notes {
    pub fn has_tried(&self, query: &str) -> bool {
        self.tried.iter().any(|it| it == query)
    }

    pub fn tried(&mut self, query: &str) {
        self.tried.push(query.to_owned());
    }

    pub fn answered(&mut self, host: &str, query: &str, Answer { data, faults }: &Answer) {
        self.tried(query);
        // An unknown field brings errors about the variables and fragments that only it uses.
        let is_invalid = faults.iter().any(|fault| fault.is_absent && fault.optional.is_none());
        for fault in faults.iter().filter(|fault| fault.is_absent || !is_invalid) {
            let problem = match fault.is_absent {
                true => refusal(format!("The schema of {host} lacks what Redress asks for."), UPGRADE),
                false => fault.problem.clone(),
            };
            self.add(query, feature_of(fault, query), problem, fault.field.as_slice());
        }
        let mut fields = Vec::new();
        misshapen(data, &mut fields);
        if !fields.is_empty() {
            let problem =
                refusal(format!("{host} answered in a shape that Redress does not expect."), REPORT);
            self.add(query, feature_of_query(query), problem, &fields);
        }
    }

    /// A failure that follows from a difference that is noted already is not noted again.
    pub fn failed(&mut self, query: &str, problem: Problem) {
        self.tried(query);
        let feature = feature_of_query(query);
        let is_explained = self.differing.iter().any(|it| it == query)
            && self.differences.iter().any(|(known, ..)| *known == feature);
        if !is_explained {
            self.add(query, feature, problem, &[]);
        }
    }

    fn add(&mut self, query: &str, feature: Feature, problem: Problem, fields: &[String]) {
        self.differing.push(query.to_owned());
        let known = self.differences.iter().position(|it| (it.0, &it.1) == (feature, &problem));
        let index = known.unwrap_or_else(|| {
            self.differences.push((feature, problem, Vec::new()));
            self.differences.len() - 1
        });
        let named = &mut self.differences[index].2;
        for field in fields.iter().map(|field| format!("`{field}`")) {
            if !named.contains(&field) {
                named.push(field);
            }
        }
    }

    /// `why_not` completes "Not tried, because …" for every query, where one reason held them all up.
    pub fn finish(self, trial: &mut Trial, why_not: Option<&'static str>) {
        for (query, feature, need) in QUERIES {
            if self.has_tried(query) {
                trial.sound += usize::from(self.differing.iter().all(|it| it != query));
                continue;
            }
            let (reason, name) = (why_not.unwrap_or(need), feature.words().0.to_owned());
            match trial.untried.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name),
                None => trial.untried.push((reason, vec![name])),
            }
        }
        for (feature, mut problem, fields) in self.differences {
            if problem.needs.is_none() && problem.cause.contains("not accessible") {
                let or = feature.permission().map(|it| format!(", or give a fine-grained token {it}"));
                problem.next_step = format!(
                    "Sign in with a classic token that has the repo scope{}.",
                    or.unwrap_or_default()
                );
            }
            let (name, loss) = feature.words();
            let fields = Some(and_list(&fields)).filter(|it| !it.is_empty());
            trial.differences.push(Difference {
                name,
                fields,
                loss,
                problem,
                is_vital: feature == Feature::Feedback,
            });
        }
    }
}

fn refusal(cause: String, next_step: &str) -> Problem {
    Problem::new(ProblemCode::Refused, cause, next_step)
}

fn feature_of_query(query: &str) -> Feature {
    QUERIES.iter().find(|(name, ..)| *name == query).map_or(Feature::Feedback, |(_, feature, _)| *feature)
}

fn feature_of(fault: &Fault, query: &str) -> Feature {
    let of_step = |step: &Value| match step.as_str()? {
        "assigned" => Some(Feature::Assigned),
        "checks" | "baseChecks" => Some(Feature::Checks),
        "base" | "awaited" => Some(Feature::Merging),
        "headRef" | "headRepository" | "originalCommit" => Some(Feature::Details),
        "workflowRun" => Some(Feature::Workflows),
        _ => None,
    };
    let of_path = fault.path.iter().find_map(of_step);
    fault.feature().or(of_path).unwrap_or_else(|| feature_of_query(query))
}
