//! Every read that Redress sends to GitHub, what it is for, and why a trial may have nothing to try it on.

use crate::forge::github::features::Feature::{self, *};

pub const NO_PULL: &str = "no open pull request was found";
const NO_THREAD: &str = "no review thread was found";
const NO_FAILURE: &str = "no failed check was found";
const NO_RUN: &str = "no run of Actions was found";

pub const QUERIES: [(&str, Feature, &str); 34] = [
    ("Viewer", Feedback, NO_PULL),
    ("Headers", Feedback, NO_PULL),
    ("WholePulls", Feedback, NO_PULL),
    ("OnePull", Feedback, NO_PULL),
    ("MoreThreadStates", Feedback, NO_PULL),
    ("MoreCommits", Feedback, NO_PULL),
    ("MoreThreads", Feedback, NO_PULL),
    ("MoreReviews", Feedback, NO_PULL),
    ("MoreComments", Feedback, NO_PULL),
    ("OneThread", Feedback, NO_THREAD),
    ("MoreThreadComments", Feedback, NO_THREAD),
    ("Stamps", Feedback, NO_THREAD),
    ("MyReactions", Reactions, NO_THREAD),
    ("Status", Approvals, NO_PULL),
    ("Checks", Checks, NO_PULL),
    ("BaseChecks", Checks, NO_PULL),
    ("CheckDetails", Checks, NO_FAILURE),
    ("MergeStates", Merging, NO_PULL),
    ("MergeDetails", Merging, NO_PULL),
    ("NativeStack", Stacks, "this server has no stacks of GitHub's own"),
    ("BaseForcePushes", Stacks, NO_PULL),
    ("PullsFrom", Stacks, NO_PULL),
    ("PullsOnto", Stacks, NO_PULL),
    ("MyIssues", Issues, NO_PULL),
    ("RepositoryId", Issues, NO_PULL),
    ("ClosingIssues", Issues, NO_PULL),
    ("OneIssue", Issues, NO_PULL),
    ("Runs", Actions, NO_PULL),
    ("Run", Actions, NO_RUN),
    ("Jobs", Actions, NO_RUN),
    ("Job", Actions, NO_RUN),
    ("JobLog", Logs, "no failed job with a log was found"),
    ("Tree", Files, NO_PULL),
    ("File", Files, "no file was listed"),
];
