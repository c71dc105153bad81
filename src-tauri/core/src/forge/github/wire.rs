//! The shapes of `graphql/fragments.graphql`, and how each becomes a model type.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, de};

use crate::forge;
use crate::model::{self, Author, CommitId, Host, LineRange, NodeId, PullKey, PullState, ReviewState, Role};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub page_info: PageInfo,
    pub nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    pub has_next_page: bool,
    pub end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Viewer {
    login: String,
    name: Option<String>,
    database_id: Option<u64>,
}

impl From<Viewer> for model::Viewer {
    fn from(viewer: Viewer) -> Self {
        let name = viewer.name.filter(|name| !name.trim().is_empty());
        Self { login: viewer.login, name, number: viewer.database_id.map(|id| id.to_string()) }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    #[serde(rename = "__typename")]
    kind: String,
    login: String,
    id: Option<NodeId>,
    database_id: Option<u64>,
}

pub fn author(actor: Option<Actor>) -> Author {
    actor.map_or_else(Author::default, |actor| Author {
        login: actor.login,
        is_bot: actor.kind == "Bot",
        id: actor.id,
        number: actor.database_id.map(|id| id.to_string()),
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ids {
    id: NodeId,
    /// Text, or a number where an older server answers with `databaseId`.
    #[serde(default)]
    full_database_id: serde_json::Value,
}

impl Ids {
    /// This ends up in a file's name.
    fn number(&self) -> String {
        let older = self.full_database_id.as_u64().map(|number| number.to_string());
        let text = self
            .full_database_id
            .as_str()
            .or(older.as_deref())
            .filter(|id| !id.is_empty())
            .unwrap_or(self.id.as_str());
        text.chars().filter(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')).collect()
    }
}

#[derive(Deserialize)]
pub struct Commit {
    #[serde(deserialize_with = "hash")]
    pub oid: CommitId,
    #[serde(default, rename = "messageHeadline")]
    pub subject: String,
    pub parents: Option<Parents>,
}

#[derive(Deserialize)]
pub struct Parents {
    #[serde(rename = "totalCount")]
    pub count: u32,
}

#[derive(Deserialize)]
pub struct PullCommit {
    pub commit: Commit,
}

/// A thread's comment, a conversation comment or a review. Each lacks some of the optional fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    #[serde(flatten)]
    ids: Ids,
    author: Option<Actor>,
    author_association: Option<String>,
    body: String,
    url: String,
    created_at: Timestamp,
    submitted_at: Option<Timestamp>,
    last_edited_at: Option<Timestamp>,
    #[serde(default)]
    is_minimized: bool,
    minimized_reason: Option<String>,
    state: Option<String>,
    pull_request_review: Option<Ids>,
    commit: Option<Commit>,
    original_commit: Option<Commit>,
    diff_hunk: Option<String>,
}

impl From<Comment> for model::Comment {
    fn from(comment: Comment) -> Self {
        Self {
            number: comment.ids.number(),
            id: comment.ids.id,
            author: author(comment.author),
            is_by_collaborator: matches!(
                comment.author_association.as_deref(),
                Some("OWNER" | "MEMBER" | "COLLABORATOR")
            ),
            body: comment.body,
            url: comment.url,
            created_at: comment.submitted_at.unwrap_or(comment.created_at),
            edited_at: comment.last_edited_at,
            minimized: minimized(comment.is_minimized, comment.minimized_reason),
            is_pending: comment.state.as_deref() == Some("PENDING"),
            review: comment.pull_request_review.as_ref().map(Ids::number),
        }
    }
}

fn minimized(is_minimized: bool, reason: Option<String>) -> Option<String> {
    let reason = reason.filter(|reason| !reason.is_empty());
    is_minimized
        .then(|| reason.map_or_else(|| "hidden".to_owned(), |why| why.to_lowercase().replace('_', "-")))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommentVersion {
    id: NodeId,
    last_edited_at: Option<Timestamp>,
    #[serde(default)]
    is_minimized: bool,
    minimized_reason: Option<String>,
    #[serde(alias = "commentState")]
    state: Option<String>,
}

impl From<CommentVersion> for forge::CommentVersion {
    fn from(version: CommentVersion) -> Self {
        Self {
            id: version.id,
            edited_at: version.last_edited_at,
            minimized: minimized(version.is_minimized, version.minimized_reason),
            state: review_state(version.state.as_deref()),
        }
    }
}

impl From<Comment> for model::Review {
    fn from(mut review: Comment) -> Self {
        let state = review_state(review.state.as_deref());
        Self { state, commit: review.commit.take().map(|commit| commit.oid), comment: review.into() }
    }
}

pub fn review_state(state: Option<&str>) -> ReviewState {
    match state {
        Some("PENDING") => ReviewState::Pending,
        Some("APPROVED") => ReviewState::Approved,
        Some("CHANGES_REQUESTED") => ReviewState::ChangesRequested,
        Some("DISMISSED") => ReviewState::Dismissed,
        _ => ReviewState::Commented,
    }
}

pub fn review_decision(decision: Option<&str>) -> Option<model::ReviewDecision> {
    match decision? {
        "APPROVED" => Some(model::ReviewDecision::Approved),
        "CHANGES_REQUESTED" => Some(model::ReviewDecision::ChangesRequested),
        "REVIEW_REQUIRED" => Some(model::ReviewDecision::ReviewRequired),
        _ => None,
    }
}

pub fn mergeable(state: Option<&str>) -> model::Mergeable {
    match state {
        Some("MERGEABLE") => model::Mergeable::Clean,
        Some("CONFLICTING") => model::Mergeable::Conflicting,
        _ => model::Mergeable::Unknown,
    }
}

#[derive(Deserialize)]
pub struct Thread {
    #[serde(flatten)]
    pub facts: ThreadFacts,
    pub comments: Page<Comment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadFacts {
    pub id: NodeId,
    path: String,
    subject_type: Option<String>,
    line: Option<i64>,
    start_line: Option<i64>,
    original_line: Option<i64>,
    original_start_line: Option<i64>,
    diff_side: Option<String>,
    start_diff_side: Option<String>,
    is_outdated: bool,
    is_resolved: bool,
    viewer_can_reply: bool,
    viewer_can_resolve: bool,
}

impl ThreadFacts {
    pub fn with(self, mut comments: Vec<Comment>) -> model::Thread {
        let (diff_hunk, commit) =
            comments.first_mut().map(|first| (first.diff_hunk.take(), first.original_commit.take())).unzip();
        let on_lines = self.subject_type.as_deref() != Some("FILE");
        let place = model::Place {
            path: self.path,
            lines: range(self.start_line, self.line).filter(|_| on_lines),
            original_lines: range(self.original_start_line, self.original_line).filter(|_| on_lines),
            original_commit: commit.flatten().map(|commit| commit.oid),
            on_old_side: on_lines
                && [self.diff_side, self.start_diff_side].contains(&Some("LEFT".to_owned())),
            is_outdated: self.is_outdated,
            diff_hunk: diff_hunk.flatten().unwrap_or_default(),
            follow_up_commit: None,
        };
        model::Thread {
            id: self.id,
            place,
            is_resolved: self.is_resolved,
            can_reply: self.viewer_can_reply,
            can_resolve: self.viewer_can_resolve,
            comments: comments.into_iter().map(Into::into).collect(),
        }
    }
}

/// A range whose ends lie on two sides of the diff can start after its end.
fn range(start: Option<i64>, end: Option<i64>) -> Option<LineRange> {
    let line = |number: Option<i64>| u32::try_from(number?).ok().filter(|line| *line > 0);
    let end = line(end)?;
    Some(LineRange { start: line(start).map_or(end, |start| start.min(end)), end })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pull {
    #[serde(flatten)]
    pub facts: PullFacts,
    pub commits: Page<PullCommit>,
    pub review_threads: Page<Thread>,
    pub reviews: Page<Comment>,
    pub comments: Page<Comment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullFacts {
    id: NodeId,
    number: u64,
    title: String,
    body: String,
    url: String,
    state: String,
    is_draft: bool,
    created_at: Option<Timestamp>,
    closed_at: Option<Timestamp>,
    author: Option<Actor>,
    repository: Repository,
    #[serde(deserialize_with = "hash")]
    head_ref_oid: CommitId,
    #[serde(deserialize_with = "branch")]
    head_ref_name: String,
    head_repository: Option<Repository>,
    maintainer_can_modify: bool,
    #[serde(deserialize_with = "branch")]
    base_ref_name: String,
    auto_merge_request: Option<de::IgnoredAny>,
    #[serde(default)]
    locked: bool,
    assignees: Option<Assignees>,
}

#[derive(Deserialize)]
struct Assignees {
    nodes: Vec<Option<Login>>,
}

#[derive(Deserialize)]
struct Login {
    login: String,
}

/// What an answer says beside its pull requests.
pub struct Reader {
    pub login: String,
    pub can_ask_copilot: bool,
}

impl Reader {
    pub fn of(data: &serde_json::Value) -> Option<Self> {
        let login = data["viewer"]["login"].as_str()?.to_owned();
        Some(Self { login, can_ask_copilot: data["copilot"].is_object() })
    }
}

impl PullFacts {
    /// The pull request without its commits and feedback.
    pub fn seen_by(self, reader: &Reader, host: &Host) -> model::Pull {
        let access = model::Access {
            role: self.repository.role(),
            is_archived: self.repository.is_archived,
            is_head_archived: self.head_repository.as_ref().is_some_and(|repo| repo.is_archived),
            is_locked: self.locked,
            has_no_issues: self.repository.has_issues_enabled == Some(false),
        };
        let as_maintainer = self.maintainer_can_modify && access.role == Role::Write;
        let mut assignees = self.assignees.into_iter().flat_map(|page| page.nodes).flatten();
        model::Pull {
            key: PullKey {
                host: host.name.clone(),
                repo: self.repository.name_with_owner,
                number: self.number,
            },
            id: self.id,
            title: self.title,
            body: self.body,
            url: self.url,
            state: match self.state.as_str() {
                "OPEN" => PullState::Open,
                "MERGED" => PullState::Merged,
                _ => PullState::Closed,
            },
            is_draft: self.is_draft,
            opened_at: self.created_at,
            closed_at: self.closed_at,
            author: author(self.author),
            viewer: reader.login.clone(),
            is_assigned: assignees.any(|it| it.login.eq_ignore_ascii_case(&reader.login)),
            head: self.head_ref_oid,
            head_branch: self.head_ref_name,
            head_repo: self.head_repository.map(|repo| model::HeadRepo {
                can_push: as_maintainer || repo.role() == Role::Write,
                name: repo.name_with_owner,
                url: repo.url,
            }),
            base_branch: self.base_ref_name,
            default_branch: self.repository.default_branch_ref.map(|it| it.name).unwrap_or_default(),
            repo_url: self.repository.url,
            repo_id: self.repository.id,
            requires_sign_off: self.repository.web_commit_signoff_required,
            access,
            can_ask_copilot: reader.can_ask_copilot,
            auto_merge: self.auto_merge_request.is_some(),
            ..model::Pull::default()
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Repository {
    #[serde(default)]
    id: NodeId,
    #[serde(deserialize_with = "repo_name")]
    name_with_owner: String,
    #[serde(deserialize_with = "git_url")]
    url: String,
    viewer_permission: Option<String>,
    default_branch_ref: Option<BranchRef>,
    #[serde(default)]
    is_archived: bool,
    has_issues_enabled: Option<bool>,
    #[serde(default)]
    web_commit_signoff_required: bool,
}

#[derive(Deserialize)]
struct BranchRef {
    #[serde(deserialize_with = "branch")]
    name: String,
}

impl Repository {
    fn role(&self) -> Role {
        match self.viewer_permission.as_deref() {
            // An app's token has no permission to show, and then only the write can tell.
            None | Some("WRITE" | "MAINTAIN" | "ADMIN") => Role::Write,
            Some("READ") => Role::Read,
            // TRIAGE, TRIAGE_PLUS and MODERATE, and whichever role GitHub adds next.
            Some(_) => Role::Triage,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullHeader {
    pub id: NodeId,
    #[serde(flatten)]
    pub key: Key,
    pub review_threads: Page<ThreadState>,
}

#[derive(Deserialize)]
pub struct Found {
    pub id: NodeId,
    #[serde(flatten)]
    pub key: Key,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopilotRequest {
    pub success: Option<bool>,
    pub failure_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadState {
    pub is_resolved: bool,
    pub is_outdated: bool,
}

#[derive(Deserialize)]
pub struct Key {
    number: u64,
    repository: RepositoryName,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RepositoryName {
    #[serde(default)]
    id: NodeId,
    #[serde(deserialize_with = "repo_name")]
    name_with_owner: String,
}

impl Key {
    pub fn repo_id(&self) -> NodeId {
        self.repository.id.clone()
    }

    pub fn label(&self) -> String {
        format!("{}#{}", self.repository.name_with_owner, self.number)
    }

    pub fn on(self, host: &Host) -> PullKey {
        PullKey { host: host.name.clone(), repo: self.repository.name_with_owner, number: self.number }
    }
}

/// These values become folder names and git's arguments, so nothing else may pass for one.
fn checked<'de, D: Deserializer<'de>>(from: D, kind: &str, is: fn(&str) -> bool) -> Result<String, D::Error> {
    let text = String::deserialize(from)?;
    if is(&text) { Ok(text) } else { Err(de::Error::custom(format!("{text:?} is not {kind}"))) }
}

fn hash<'de, D: Deserializer<'de>>(from: D) -> Result<CommitId, D::Error> {
    let is_hash =
        |text: &str| matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    checked(from, "a commit hash", is_hash).map(CommitId)
}

fn repo_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(from, "a repository's name", model::is_repo_name)
}

fn branch<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(from, "a branch's name", |name| git2::Reference::is_valid_name(&format!("refs/heads/{name}")))
}

fn git_url<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(from, "an https URL", |url| {
        url.starts_with("http") && url.contains("://") && Host::parse(url).is_ok()
    })
}
