//! The Agent Client Protocol, version 1. No other file names the crate, whose interface often changes.
//!
//! It does no I/O: lines go in through `receive`, and come out of `next` among the other events.

use std::future::{pending, poll_fn};
use std::io;
use std::path::{Path, PathBuf};
use std::task::Poll;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    CancelNotification, ContentBlock, Implementation, InitializeRequest, NewSessionRequest, PermissionOption,
    PermissionOptionKind, PromptRequest, RequestPermissionOutcome, RequestPermissionRequest,
    RequestPermissionResponse, SelectedPermissionOutcome, SessionId, SessionNotification, SessionUpdate,
    SetSessionModeRequest, StopReason, TextContent, ToolCallContent, ToolCallStatus, ToolCallUpdate,
    ToolKind,
};
use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{
    Agent, Client, Error, ErrorCode, JsonRpcRequest, Lines, UntypedMessage, on_receive_notification,
    on_receive_request,
};
use futures::channel::{mpsc, oneshot};
use futures::future::{Fuse, FusedFuture, LocalBoxFuture, ready};
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::failure::Failure;
use super::tool::{Kind, Tool};
use crate::trace::OrLog;

pub(super) enum Event {
    /// A line for the agent's input.
    Send(String),
    Said(String),
    Thought(String),
    /// The message so far broke off, and begins again.
    Retried,
    Tool(Tool),
    Usage(Usage),
    Asks(Tool, Box<PermissionRequest>),
    /// The connection cannot go on.
    Broken,
}

pub(super) struct Usage {
    /// The tokens in the context, and how many fit.
    pub used: u64,
    pub size: u64,
    /// The cost of the session so far, with its currency.
    pub cost: Option<(f64, String)>,
}

pub(super) type Answer<T> = LocalBoxFuture<'static, Result<T, Failure>>;

pub(super) struct Handshake {
    pub speaks_our_version: bool,
    /// The agent's name, with its version.
    pub name: Option<String>,
    pub how_to_sign_in: Option<String>,
}

pub(super) struct NewSession {
    pub session: String,
    pub modes: Vec<String>,
}

pub(super) enum Stop {
    Done,
    Cancelled,
    Declined,
    OutOfRoom,
}

pub(super) struct Link {
    connection: ConnectionTo<Agent>,
    driver: Fuse<LocalBoxFuture<'static, ()>>,
    incoming: mpsc::UnboundedSender<io::Result<String>>,
    events: mpsc::UnboundedReceiver<Event>,
}

impl Link {
    pub async fn new() -> Option<Self> {
        let (incoming, lines) = mpsc::unbounded();
        let (sender, events) = mpsc::unbounded();
        let (updates, questions) = (sender.clone(), sender.clone());
        let outgoing = sender.sink_map_err(io::Error::other).with(|line| ready(Ok(Event::Send(line))));
        let (hand_over, connection) = oneshot::channel();
        let client = Client
            .v1()
            // Agents send notifications from outside the stable protocol, so one that cannot be read is skipped.
            .on_receive_notification(
                async move |message: UntypedMessage, _| {
                    // Gemini marks its notice of a retry, and then the first words of the new answer.
                    if ["retry", "reset"].iter().any(|key| message.params["update"]["_meta"][key] == true) {
                        updates.unbounded_send(Event::Retried).or_log();
                    }
                    let read = serde_json::from_value::<SessionNotification>(message.params);
                    if let Some(event) = read.ok().and_then(|notification| event(notification.update)) {
                        updates.unbounded_send(event).or_log();
                    }
                    Ok(())
                },
                on_receive_notification!(),
            )
            .on_receive_request(
                async move |request: RequestPermissionRequest, responder, _| {
                    let question = Box::new(PermissionRequest { options: request.options, responder });
                    questions.unbounded_send(Event::Asks(tool(request.tool_call), question)).or_log();
                    Ok(())
                },
                on_receive_request!(),
            )
            // Redress offers no files and no terminal, and OpenCode asks for them all the same.
            .on_receive_request(
                async |_: UntypedMessage, responder, _| {
                    responder.respond_with_error(Error::method_not_found())
                },
                on_receive_request!(),
            );
        let connected = client.connect_with(Lines::new(outgoing, lines), async |connection| {
            hand_over.send(connection).or_log();
            pending::<Result<(), Error>>().await
        });
        let mut driver = connected.map(drop).boxed_local().fuse();
        let connection = tokio::select! {
            connection = connection => connection.ok()?,
            () = &mut driver => return None,
        };
        Some(Self { connection, driver, incoming, events })
    }

    /// False if the line is no message of the protocol.
    pub fn receive(&mut self, line: &str) -> bool {
        #[derive(Deserialize)]
        struct Envelope {
            jsonrpc: String,
        }
        serde_json::from_str::<Envelope>(line).is_ok_and(|envelope| envelope.jsonrpc == "2.0")
            && self.incoming.unbounded_send(Ok(line.to_owned())).is_ok()
    }

    /// Whatever came before an answer is ready here before that answer is.
    pub async fn next(&mut self) -> Event {
        poll_fn(|context| {
            if self.driver.is_terminated() || self.driver.poll_unpin(context).is_ready() {
                return Poll::Ready(Event::Broken);
            }
            self.events.poll_next_unpin(context).map(|event| event.unwrap_or(Event::Broken))
        })
        .await
    }

    pub fn initialize(&self) -> Answer<Handshake> {
        let client = Implementation::new("redress", env!("CARGO_PKG_VERSION"));
        self.request(InitializeRequest::new(ProtocolVersion::V1).client_info(client), |response| Handshake {
            speaks_our_version: response.protocol_version == ProtocolVersion::V1,
            name: response
                .agent_info
                .map(|info| format!("{} {}", info.title.unwrap_or(info.name), info.version)),
            how_to_sign_in: response.auth_methods.iter().find_map(|way| way.description()).map(str::to_owned),
        })
    }

    pub fn open(&self, dir: &Path, meta: Option<Map<String, Value>>) -> Answer<NewSession> {
        self.request(NewSessionRequest::new(dir).meta(meta), |response| {
            let modes = response.modes.into_iter().flat_map(|state| state.available_modes);
            NewSession {
                session: response.session_id.to_string(),
                modes: modes.map(|mode| mode.id.to_string()).collect(),
            }
        })
    }

    pub fn set_mode(&self, session: &str, mode: &str) -> Answer<()> {
        self.request(SetSessionModeRequest::new(SessionId::new(session), mode.to_owned()), drop)
    }

    pub fn prompt(&self, session: &str, text: &str) -> Answer<Stop> {
        let blocks = vec![ContentBlock::Text(TextContent::new(text))];
        self.request(PromptRequest::new(SessionId::new(session), blocks), |response| {
            match response.stop_reason {
                StopReason::Cancelled => Stop::Cancelled,
                StopReason::Refusal => Stop::Declined,
                StopReason::MaxTokens | StopReason::MaxTurnRequests => Stop::OutOfRoom,
                _ => Stop::Done,
            }
        })
    }

    pub fn cancel(&self, session: &str) {
        self.connection.send_notification(CancelNotification::new(SessionId::new(session))).or_log();
    }

    fn request<R: JsonRpcRequest, T: 'static>(&self, request: R, read: fn(R::Response) -> T) -> Answer<T> {
        let sent = self.connection.send_request(request).block_task();
        sent.map(move |response| response.map(read).map_err(failure)).boxed_local()
    }
}

/// A request for permission, which the agent waits on.
pub(super) struct PermissionRequest {
    options: Vec<PermissionOption>,
    responder: Responder<RequestPermissionResponse>,
}

impl PermissionRequest {
    /// It never picks "always", which an agent would store in the person's own configuration.
    pub fn answer(self, is_allowed: bool) {
        let kind =
            if is_allowed { PermissionOptionKind::AllowOnce } else { PermissionOptionKind::RejectOnce };
        let outcome = match self.options.into_iter().find(|option| option.kind == kind) {
            Some(option) => {
                RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(option.option_id))
            }
            None => RequestPermissionOutcome::Cancelled,
        };
        self.responder.respond(RequestPermissionResponse::new(outcome)).or_log();
    }
}

fn failure(error: Error) -> Failure {
    let data = error.data.unwrap_or_default();
    let detail = [&data, &data["message"], &data["details"]].into_iter().find_map(Value::as_str);
    let message = match detail.filter(|detail| !error.message.contains(detail)) {
        Some(detail) => format!("{}: {detail}", error.message),
        None => error.message,
    };
    if error.code == ErrorCode::AUTH_REQUIRED { Failure::SignedOut(message) } else { Failure::Error(message) }
}

fn event(update: SessionUpdate) -> Option<Event> {
    let text = |block| if let ContentBlock::Text(content) = block { Some(content.text) } else { None };
    match update {
        SessionUpdate::AgentMessageChunk(chunk) => text(chunk.content).map(Event::Said),
        SessionUpdate::AgentThoughtChunk(chunk) => text(chunk.content).map(Event::Thought),
        SessionUpdate::ToolCall(call) => Some(Event::Tool(tool(call.into()))),
        SessionUpdate::ToolCallUpdate(update) => Some(Event::Tool(tool(update))),
        SessionUpdate::UsageUpdate(usage) => {
            let cost = usage.cost.map(|cost| (cost.amount, cost.currency));
            Some(Event::Usage(Usage { used: usage.used, size: usage.size, cost }))
        }
        _ => None,
    }
}

fn tool(update: ToolCallUpdate) -> Tool {
    const PATH_KEYS: [&str; 5] = ["path", "file_path", "filePath", "filepath", "dir_path"];
    let fields = update.fields;
    let input = fields.raw_input.filter(|input| input.as_object().is_none_or(|keys| !keys.is_empty()));
    let given = input.as_ref().unwrap_or(&Value::Null);
    let has_failed = fields.status == Some(ToolCallStatus::Failed);
    let failure = has_failed
        .then(|| serde_json::json!([fields.content, fields.raw_output]).to_string().replace("\\n", "\n"));
    let mut paths: Vec<PathBuf> = fields.locations.into_iter().flatten().map(|place| place.path).collect();
    paths.extend(fields.content.into_iter().flatten().filter_map(|content| match content {
        ToolCallContent::Diff(diff) => Some(diff.path),
        _ => None,
    }));
    paths.extend(PATH_KEYS.iter().filter_map(|key| given[key].as_str()).map(PathBuf::from));
    let command = match &given["command"] {
        Value::String(line) => Some(line.clone()),
        Value::Array(words) => Some(shell_words::join(words.iter().filter_map(Value::as_str))),
        _ => None,
    };
    Tool {
        id: update.tool_call_id.to_string(),
        title: fields.title,
        kind: fields.kind.map(|kind| match kind {
            ToolKind::Read | ToolKind::Search => Kind::Read,
            ToolKind::Think => Kind::Think,
            ToolKind::Edit | ToolKind::Delete | ToolKind::Move => Kind::Edit,
            ToolKind::Execute => Kind::Execute,
            _ => Kind::Other,
        }),
        paths: paths.into_iter().collect(),
        command,
        input: input.map(|input| format!("{input:#}")),
        has_failed,
        failure,
    }
}
