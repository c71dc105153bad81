//! Actions cancels a job that reaches its time limit, and also the siblings of one that fails. This tells them apart.

use crate::model::diagnosis::{Diagnosis, Trouble, TroubleKind, Verdict};
use crate::model::{CheckFailure, LogState};

/// Actions can name the limit in an annotation alone, while the log only says that the job was cancelled.
pub fn note_time_limit(failure: &mut CheckFailure) {
    let mut lines = failure.annotations.iter().flat_map(|it| it.message.lines());
    if let Some(line) = lines.find(|line| line.contains("exceeded the maximum execution time")) {
        let trouble = Trouble { kind: TroubleKind::TimedOut, proof: line.to_owned(), log_line: 0 };
        failure.diagnosis.trouble = Some(trouble);
    }
}

/// What is kept of a cancelled job whose run has a failed one. A job that was only stopped has no cause of its own.
pub fn unless_timed_out(failure: CheckFailure) -> CheckFailure {
    if failure.diagnosis.trouble.as_ref().is_some_and(|it| it.kind == TroubleKind::TimedOut) {
        return failure;
    }
    CheckFailure {
        needs_retry: matches!(
            failure.log,
            LogState::Unfinished | LogState::NotFetched | LogState::Failed { .. }
        ),
        log: failure.log,
        diagnosis: Diagnosis { verdict: Verdict::Cancelled, ..Diagnosis::default() },
        ..CheckFailure::default()
    }
}
