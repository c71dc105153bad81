//! Keeps tokens out of the window's own environment, which the web view's processes and a browser inherit.
//!
//! No safe call removes a variable from a running program. So the program starts itself afresh without them,
//! and hands them over on standard input.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use super::Environment;
use super::environment::TOKENS;
use crate::platform::{replace_process, variable_key};

const ON_STDIN: &str = "--tokens-on-stdin";
/// The smallest that a system makes a pipe. Nothing reads it before the fresh start, so more could block for ever.
const PIPE_BYTES: usize = 4096;

/// The variables that hold a token.
#[derive(Clone)]
pub struct Withheld(Vec<(String, String)>);

impl Withheld {
    /// Call it first of all. If the environment holds a token, the program starts again from the top.
    pub fn take() -> io::Result<Self> {
        if env::args_os().any(|argument| argument == ON_STDIN) {
            let mut handed = Vec::new();
            io::stdin().read_to_end(&mut handed)?;
            return Ok(Self(serde_json::from_slice(&handed)?));
        }
        let tokens = Environment::current().token_test();
        let is_own = |name: &OsStr| TOKENS.iter().any(|token| variable_key(name) == *token);
        let mut found = Vec::from_iter(env::vars_os().filter(|(name, value)| tokens.finds(name, value)));
        // Redress's own come first, so that they are the last to be left out of a full pipe.
        found.sort_by_key(|(name, _)| (!is_own(name), name.clone()));
        let text = |text: &OsStr| text.to_string_lossy().into_owned();
        let withheld = Self(found.iter().map(|(name, value)| (text(name), text(value))).collect());
        if withheld.0.is_empty() {
            return Ok(withheld);
        }
        Err(withheld.start_afresh(&env::current_exe()?, env::args_os().skip(1)))
    }

    /// The environment as it was given, completed by the login shell's.
    pub fn environment(&self) -> Environment {
        let withheld = self.0.iter().map(|(name, value)| (name.into(), value.into()));
        Environment::from_pairs(env::vars_os().chain(withheld)).with_login_shell()
    }

    /// Runs `program` in place of this process, and hands the tokens on. It returns only if that fails.
    pub fn start_afresh(&self, program: &Path, arguments: impl IntoIterator<Item = OsString>) -> io::Error {
        let mut command = Command::new(program);
        command.args(arguments).arg(ON_STDIN);
        for (name, _) in &self.0 {
            command.env_remove(name);
        }
        match self.piped() {
            Ok(pipe) => replace_process(command.stdin(pipe)),
            Err(error) => error,
        }
    }

    fn piped(&self) -> io::Result<io::PipeReader> {
        let mut handed = self.0.clone();
        while serde_json::to_vec(&handed)?.len() > PIPE_BYTES {
            handed.pop();
        }
        let (reader, writer) = io::pipe()?;
        serde_json::to_writer(writer, &handed)?;
        Ok(reader)
    }
}
