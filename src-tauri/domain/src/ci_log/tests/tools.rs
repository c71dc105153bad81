//! Each tool's failure is found, whatever ran the tool.

use super::{diagnose, on_actions};
use crate::ci_log::Verdict;

fn on_travis(output: &str) -> String {
    let command = |name: &str, output: &str, code: u8| {
        let output = output.replace('\n', "\r\n");
        format!(
            "travis_time:start:1\r\x1b[0K$ {name}\r\n{output}\r\ntravis_time:end:1\r\x1b[0K\r\n\
             \x1b[31;1mThe command \"{name}\" exited with {code}.\x1b[0m\r\n"
        )
    };
    command("make setup", "error: probe", 0)
        + &command("make test", output, 2)
        + "Done. Your build exited with 1.\n"
}

#[test]
fn each_tool_gives_its_title_place_and_message() {
    let files = [include_str!("captured.txt"), include_str!("written.txt")];
    let mut faults = Vec::new();
    for case in files.iter().flat_map(|file| file.split("\n§ ").skip(1)) {
        let (heading, output) = case.split_once('\n').unwrap();
        let parts: Vec<&str> = heading.split('¦').map(str::trim).collect();
        let step = Some("make test");
        for (log, step) in [(output.into(), None), (on_actions(output), step), (on_travis(output), step)] {
            let diagnosis = diagnose(&log);
            let first = diagnosis.failures.first().cloned().unwrap_or_default();
            let line = first.line.map(|line| format!(":{line}")).unwrap_or_default();
            let is_right = (diagnosis.verdict, &diagnosis.trouble) == (Verdict::Failed, &None)
                && first.path.clone().unwrap_or_default() + &line == parts[1]
                && first.title.contains(parts[2])
                && first.step.as_deref().map(|name| name.trim_start_matches("Run ")) == step
                && parts[3..].iter().all(|part| first.excerpt.contains(part))
                && ["probe", "no cache", "node_modules", "org.junit"]
                    .iter()
                    .all(|it| !first.excerpt.contains(it));
            if !is_right {
                faults.push(format!("{heading}\n{first:?}"));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
