//! Recognises the lines that put a failure down to the network or the machine.

use super::TroubleKind::{self, Network, OutOfDisk, OutOfMemory, RunnerLost, TimedOut};

/// Phrases in lower case, divided by `|`.
const PHRASES: [(TroubleKind, &str); 5] = [
    (
        RunnerLost,
        "runner has received a shutdown signal|lost communication with the server|stopped hearing from agent|\
         job failed (system failure)|hosted runner encountered an error",
    ),
    (OutOfDisk, "no space left on device|not enough space on the disk|disk quota exceeded"),
    (
        OutOfMemory,
        "out of memory|outofmemoryerror|cannot allocate memory|oomkilled|exit code 137|exited with 137|\
         exit code: 137|killed signal terminated program|memory exhausted",
    ),
    (
        TimedOut,
        "exceeded the maximum execution time|exceeded the maximum time|no output has been received|\
         too long with no output|has timed out after|action has timed out|execution took longer than|\
         build timed out|) reached. terminating",
    ),
    (
        Network,
        "connection reset|econnreset|etimedout|eai_again|getaddrinfo enotfound|esockettimedout|socket hang up|\
         could not resolve host|temporary failure in name resolution|temporary failure resolving|no such host|\
         name or service not known|unknownhostexception|network is unreachable|connection timed out|\
         connect timed out|read timed out|operation timed out|i/o timeout|tls handshake timeout|bad gateway|\
         service unavailable|service temporarily unavailable|gateway timeout|gateway time-out|too many requests|\
         toomanyrequests|rate limit exceeded|500 internal server error|returned error: 50|returned error: 429|\
         status code 502|status code 503|status code: 502|status code: 503|http response: 50|http error 50|\
         remote end hung up unexpectedly|early eof|failed to connect to|could not connect to|\
         unable to connect to|spurious network error|trouble with your network|connection broken|hash sum mismatch",
    ),
];

pub fn kind(text: &str) -> Option<TroubleKind> {
    let lower = text.to_ascii_lowercase();
    let holds = |phrases: &str| phrases.split('|').any(|phrase| lower.contains(phrase));
    let (kind, _) = PHRASES.iter().find(|(_, phrases)| holds(phrases))?;
    // A server that the job itself started is not the network.
    (*kind != Network || !holds("localhost|127.0.0.1|[::1]|0.0.0.0|unix:")).then_some(*kind)
}
