//! What an agent says and does, as lines of the log and as the text of its reply.

use std::collections::HashMap;
use std::path::Path;

use super::acp::Usage;
use super::tool::Tool;
use crate::log::StepHandle;
use crate::process::clean_line;

const LOG_LINES: usize = 5000;
const LINE_CHARS: usize = 2000;

pub(super) struct Transcript<'a> {
    step: &'a StepHandle,
    /// Left out of the log, where it would lead every path.
    checkout: String,
    lines: usize,
    /// The unfinished line, and whether it is a thought.
    open: (String, bool),
    reply: String,
    /// Where in the reply its last message begins.
    message_start: usize,
    /// The length of this turn's messages and thoughts.
    pub bytes: usize,
    /// Each call of this turn, and whether it is in the log.
    tools: HashMap<String, (Tool, bool)>,
    usage: Option<Usage>,
    pub dollars: f64,
}

impl<'a> Transcript<'a> {
    pub fn new(step: &'a StepHandle, checkout: &Path) -> Self {
        Self {
            step,
            checkout: checkout.join("").display().to_string(),
            lines: 0,
            open: Default::default(),
            reply: String::new(),
            message_start: 0,
            bytes: 0,
            tools: HashMap::new(),
            usage: None,
            dollars: 0.0,
        }
    }

    pub fn text(&mut self, text: &str, is_thought: bool) {
        if self.open.1 != is_thought {
            self.end_line();
            self.open.1 = is_thought;
        }
        self.bytes += text.len();
        if !is_thought {
            self.reply.push_str(text);
        }
        for piece in text.split_inclusive('\n') {
            self.open.0.push_str(piece);
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
    }

    /// Gives all that is known of the call, since a request for permission may hold only its id.
    pub fn tool(&mut self, report: Tool) -> Tool {
        let (known, is_logged) = self.tools.entry(report.id.clone()).or_default();
        let (earlier, had_failed) = (known.title.clone().filter(|_| !*is_logged), known.has_failed);
        known.update(report);
        let title = known.title.clone().unwrap_or_else(|| "unnamed".to_owned());
        // OpenCode first reports only the tool's name, and then only what it is used on.
        let is_bare =
            earlier.is_none() && known.input.is_none() && title.chars().all(|c| c.is_ascii_lowercase());
        let is_new = !is_bare && !std::mem::replace(is_logged, true);
        let known = known.clone();
        if is_new {
            let name = earlier.filter(|name| *name != title).map(|name| name + " ").unwrap_or_default();
            self.note(&format!("Tool: {name}{title}"));
        }
        if known.has_failed && !had_failed {
            self.note(&format!("Tool failed: {title}"));
        }
        // What it says after a call is a new message.
        if !self.reply.is_empty() && !self.reply.ends_with('\n') {
            self.reply.push('\n');
        }
        self.message_start = self.reply.len();
        known
    }

    /// Takes the last message out of the reply. The log keeps it.
    pub fn drop_message(&mut self) {
        if self.reply.len() > self.message_start {
            self.reply.truncate(self.message_start);
            self.note("That answer broke off, and the agent begins it again.");
        }
    }

    pub fn usage(&mut self, mut usage: Usage) {
        usage.cost = usage.cost.or_else(|| self.usage.take()?.cost);
        if let Some((amount, "USD")) = usage.cost.as_ref().map(|(amount, currency)| (*amount, &**currency)) {
            // A wild figure must not make the day's sum one that cannot be stored.
            self.dollars = amount.clamp(0.0, 1e6);
        }
        self.usage = Some(usage);
    }

    /// A line of Redress's own.
    pub fn note(&mut self, line: &str) {
        self.end_line();
        self.log("", &line.replace(['\r', '\n'], " "));
    }

    /// Gives the reply.
    pub fn end_turn(&mut self) -> String {
        self.end_line();
        if let Some(Usage { used, size, cost }) = self.usage.take() {
            let cost = cost.map(|(amount, currency)| format!(", {amount:.4} {currency} so far"));
            self.note(&format!("Usage: {used} of {size} tokens of context{}", cost.unwrap_or_default()));
        }
        self.tools.clear();
        (self.bytes, self.message_start) = (0, 0);
        std::mem::take(&mut self.reply)
    }

    /// The agent's own words are marked, so that they cannot pass for Redress's.
    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.open.0);
        if !line.trim().is_empty() {
            self.log(if self.open.1 { "Thinking: " } else { "│ " }, &line);
        }
    }

    fn log(&mut self, mark: &str, line: &str) {
        self.lines += 1;
        if self.lines < LOG_LINES {
            self.step.output(format!("{mark}{}", shortened(&line.replace(&self.checkout, ""), LINE_CHARS)));
        } else if self.lines == LOG_LINES {
            self.step.output("… the rest is left out");
        }
    }
}

/// One line that is safe to show.
pub(super) fn shortened(line: &str, chars: usize) -> String {
    match line.char_indices().nth(chars) {
        Some((end, _)) => clean_line(&line[..end]) + "…",
        None => clean_line(line),
    }
}
