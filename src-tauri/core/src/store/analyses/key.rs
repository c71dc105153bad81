//! The frontmatter's keys. Those that start with `redress_` are ours alone.

pub const ID: &str = "feedback_id";
pub const KIND: &str = "kind";
pub const HOST: &str = "host";
pub const REPO: &str = "repo";
pub const PR: &str = "pr";
pub const AUTHOR: &str = "author";
pub const CREATED_AT: &str = "created_at";
pub const HEAD: &str = "head_commit";
pub const OF_ITEM: [&str; 8] = [ID, KIND, HOST, REPO, PR, AUTHOR, CREATED_AT, HEAD];

pub const ANALYZED_AT: &str = "analyzed_at";
pub const RECOMMENDATION: &str = "recommendation";
pub const CONFIDENCE: &str = "confidence";
pub const CLASSIFICATION: &str = "classification";
pub const RULE: &str = "redress_rule";
pub const EVIDENCE: &str = "redress_evidence";
pub const JUDGEMENT: &str = "redress_judgement";
pub const PLAN: &str = "redress_plan";
pub const QUESTION: &str = "redress_question";
pub const EXACT_REPLY: &str = "redress_exact_reply";
pub const EXACT_DIFF: &str = "redress_exact_diff";
pub const JUDGED: &str = "redress_judged";
pub const ADVICE: &str = "redress_advice";
pub const OF_ADVICE: [&str; 13] = [
    ANALYZED_AT,
    JUDGED,
    RECOMMENDATION,
    CONFIDENCE,
    CLASSIFICATION,
    RULE,
    EVIDENCE,
    JUDGEMENT,
    PLAN,
    QUESTION,
    EXACT_REPLY,
    EXACT_DIFF,
    ADVICE,
];

pub const DECISION: &str = "decision";
pub const DECIDED_AT: &str = "decided_at";
pub const EXECUTED_AT: &str = "executed_at";
pub const DECISION_STAMP: &str = "redress_for";
pub const OUTCOME: &str = "redress_outcome";
pub const THUMBS_UP: &str = "redress_thumbs_up";
pub const REPLY: &str = "redress_reply";
pub const UNTIL: &str = "redress_until";
pub const FOLLOW_UP: &str = "redress_follow_up";
pub const SKIP_REPLY: &str = "redress_skip_reply";
pub const REQUEST: &str = "redress_request";
pub const FIX: &str = "redress_fix";
pub const OF_DECISION: [&str; 12] = [
    DECISION,
    DECIDED_AT,
    EXECUTED_AT,
    DECISION_STAMP,
    OUTCOME,
    THUMBS_UP,
    REPLY,
    UNTIL,
    FOLLOW_UP,
    SKIP_REPLY,
    REQUEST,
    FIX,
];
