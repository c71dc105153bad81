//! The forms that tools give their lines. The first form that fits a line says what it is.
//!
//! Each form has words, divided by `|`. One search finds the words of all forms at once, so a pattern is compiled
//! and tried only for a line that holds one of its words. A line has lost its indent and its prefixes by then.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Blank,
    /// Advice and decoration, which is never shown.
    Noise,
    /// A test that passed, or work that went well. It ends the failure before it.
    Progress,
    /// A test starts, and its output follows.
    Start,
    /// A count of failures, or a wrapper's word that something under it failed.
    Summary,
    /// A list of failures starts, so numbered lines are failing tests from here on.
    Failures,
    /// A list of anything else starts.
    Section,
    Numbered,
    /// A frame of a stack, or a place under a message.
    Frame,
    /// What was expected and what was found, or the line of code at fault.
    Detail,
    /// A test's own statement of what went wrong.
    Assertion,
    /// The heading of a failing test's report.
    Test,
    /// A failing test's name in a list, with its report somewhere else.
    Named,
    /// An error at a place in the code.
    Diagnostic,
    /// A remark at a place in the code, with no severity.
    Lint,
    Traceback,
    Panic,
    Exception,
    Error,
    /// Words that often tell of a failure, and often do not.
    Hint,
    Warning,
    /// A statement that warnings fail the job.
    Strict,
}

pub enum Fit {
    /// The line starts with one of the words.
    Starts,
    /// The line holds one of the words.
    Holds,
    /// The line holds one of the words, and matches this.
    Matches(&'static str),
}

use Fit::{Holds, Matches, Starts};
use Kind::*;

/// The words of a line that may hold a line number.
const NUMBER: &str = ":1|:2|:3|:4|:5|:6|:7|:8|:9|(1|(2|(3|(4|(5|(6|(7|(8|(9|:[";

#[rustfmt::skip]
pub const FORMS: &[(Kind, &str, Fit)] = &[
    // Lines that start like those of the opposite outcome.
    (Error, " failed|FAILED|ERROR| error:", Matches(r"^(?:Downloading|Checking|Fetching|Installing|Compiling) .*(?: failed\b|FAILED|ERROR| error:)")),
    (Named, "FAILED", Matches(r"^(?:\[gw\d+\] .*FAILED |\S+::.* FAILED\b|FAILED \S+(?:::|\.py))")),
    (Summary, "> Task ", Matches(r"^> Task \S+ FAILED")),
    (Warning, "WARN", Matches(r"\.\.\. ?WARN(?:ING)?$")),
    (Progress, "not ok", Matches(r"(?i)^not ok .*# (?:todo|skip)")),

    // What went well.
    (Progress, "ok |ok\t|PASS |PASS:|SKIP |SKIP:|SKIPPED [|XFAIL|--- PASS|--- SKIP|[+] |[ok]|✓|✔|√|↓ |○ |[       OK ]|[  PASSED  ]|[  SKIPPED ]|?   \t|Passed |Skipped |test result: ok|# Subtest", Starts),
    (Progress, " ok| OK| ignored| PASSED| SKIPPED| XFAIL|Passed|Skipped| skipped", Matches(r"\.\.+ ?(?:ok$|OK$|ignored|skipped|Passed|(?:\(.*\))?Skipped)| (?:PASSED|SKIPPED|XFAIL)(?:$| +\[| \(| \S+::)")),
    (Progress, "Failures: 0, Errors: 0|Failed:     0,| 0 Error(s)|BUILD SUCCESS| SUCCESS [", Holds),
    (Progress, "Downloading |Downloaded |Downloading:|Downloaded:|Download http|Compiling |Checking |Collecting |Requirement already |Using cached |go: downloading |go: finding |go: extracting |Get:|Hit:|Unpacking |Preparing to unpack|Selecting previously|Setting up |Fetching |Installing |> Task |Progress (|Resolving deltas|Receiving objects|remote: Co|extracting sha256|sha256:|DONE |CACHED", Starts),
    (Progress, "] Building |] Compiling |] Linking |] Generating |] Built |ing directory ", Matches(r"^(?:\[[ \d/%]+\] |g?make(?:\[\d+\])?: (?:Enter|Leav)ing)")),
    (Start, "=== RUN |=== CONT |=== NAME |=== PAUSE |[ RUN      ]", Starts),

    // Advice that is the same for every failure.
    (Noise, "npm ERR!|npm error", Matches(r"^npm (?:ERR!|error)(?:$| +(?:code (?:ELIFECYCLE|\d)|errno \d|Exit status|Failed at the|This is (?:probably|most likely) |A complete log|\S*(?:_logs|npm-debug)|Make sure you have|If you do, |not with npm|Tell the author|You can get|Or if that|There is likely|Please include|npm +(?:bugs|owner|v\d)|node +v\d|argv |Linux |Darwin |path |workspace |location |Log files))")),
    (Noise, "note: run with `RUST_BACKTRACE|note: Run with `RUST_BACKTRACE|note: Some details are omitted|stack backtrace:|For more information about |Some errors have detailed|To see the full stack trace|Re-run Maven |[Help 1]|-> [Help 1]|After correcting the problems|mvn <|Please refer to |See dump files|> Run with --|Run with --|> Get more help|* Get more help|Deprecated Gradle features|You can use '--warning-mode|For more on this, please|info Visit https://yarnpkg|npm notice|npm WARN|npm warn|[notice]|[command]|##[debug]|hint: See above|note: This error originates|note: This is an issue with|(Use `node --trace|Node.js v|To learn more, run the command again|Done. Your build exited|Your build has been stopped|Check the details on how to adjust|warning: build failed, waiting|(See full trace|Picked up _JAVA|Picked up JAVA|During handling of the above|The above exception was|goroutine |created by |cargo:rerun-if|cargo:rustc-", Starts),
    (Noise, "% Stmts|   | DEBUG ", Matches(r"% Stmts|^[^|]+(?:\| +[\d.]+ ){4}\||^\d[\d:.TZ, -]+ DEBUG ")),
    (Noise, " more| omitted", Matches(r"^\.\.\. \d+ (?:more|common frames)")),

    // The headings of lists.
    (Failures, " failing|ailure|ailed|error|FAILURES|ERRORS", Matches(r"^(?:\d+ failing$|(?:[Ff]ailures|Errors|Failed tests|Failed examples|Tests in error|✖ failing tests):$|There (?:was|were) \d+ (?:failure|error)s?:|=+ (?:FAILURES|ERRORS) =)")),
    (Section, "Pending:|There w|- Captured |= warnings summary|= short test summary|= slowest|* Try:|* Exception is:|● Console|- coverage:|- generated xml", Matches(r"^(?:Pending:|There w\w+ \d+ |[-=]+ |\* |●)")),

    // The headings of tests' reports.
    (Test, "_ ", Matches(r"^_+ (?:ERROR |\[doctest\] )?[^_ ].* _+$|^_{3,} _\w.* _+$")),
    (Test, "FAIL: |ERROR: |UNEXPECTED SUCCESS: ", Matches(r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?:[\w.]+ \([\w.]+\)|test\w*$|\w+(?:\.\w+)*\.[Tt]est[\w.]*(?:$|\()|Failure: |\S+_test\.go:\d+: )")),
    (Test, "--- FAIL: |=== FAIL: |● |not ok |#   Failed test|# Failed test|FAIL in (|ERROR in (|• Failure|• [FAILED]|• [PANICKED]|[FAIL] -[|── Failure|── Error|-- Failure|Test Failed at |Error During Test at |(fail) ", Starts),
    (Test, " stdout ----|... mismatch|... error", Matches(r"^---- .* stdout ----$|^test \S+\.rs .*\.\.\. (?:mismatch|error)$")),
    (Named, "<<< FAILURE|<<< ERROR", Matches(r"^Tests run: ")),
    (Test, "<<< FAILURE!|<<< ERROR!|*** FAILED ***|*** ABORTED ***", Holds),
    (Test, "FAIL ", Matches(r"^FAIL +(?:\|\S+\| +)?\S+ (?:> |\[ \S+ \])")),
    (Test, "FAILED", Matches(r"^(?:\S.* > .* FAILED$|\[  FAILED  \] \S+.* \(\d+ ms\)$|\w+ ?[\w ]* [\d.]+ \([^)]*\) [^E].* FAILED$|\S+:\d+: FAILED:|FAILED +\S+ > )")),
    (Test, "Failed |failed |X ", Matches(r"^(?:[Ff]ailed|X) \S.* [\[(](?:< )?\d[\d. ms]*[\])]$|^Failed +\w+(?:\.\w+){2,}|^Test \S+ failed: ")),
    (Test, "Failure:|Error:|) test |) doctest |) property | › |) Failed : |) Error : ", Matches(r"^(?:\d+\) )?(?:Failure|Error):$|^\d+\) (?:(?:test|doctest|property) .*\([\w.]+\)$|.* › |(?:Failed|Error) : )")),
    (Test, " [E]|Testcase: |test at ", Matches(r"^\d\d:\d\d \+\d+.* \[E\]$|^Testcase: .*(?:FAILED|Caused an ERROR)|^test at \S+:\d+:\d+$")),
    (Numbered, ")", Matches(r"^\d{1,3}\)(?: \S|$)")),

    // Counts, and wrappers that pass a failure on.
    (Strict, "reated as error|reating as error|reating warnings as error|oo many warnings|-Werror specified|Checkstyle violation|heckstyle rule violations|max-warnings|--warnings-as-errors|Warnings found|build finished with problems", Holds),
    (Summary, "error: could not compile|error: Could not compile|error: aborting due|error: test failed|error: test run failed|error: build failed|error: process didn't exit|error: Recipe `|error: script \"|test result: FAILED|error Command failed|error: command |ELIFECYCLE|[ELIFECYCLE]|ERR_PNPM_RECURSIVE|[ERR_PNPM_RECURSIVE|npm ERR! Test failed|npm ERR! Lifecycle|npm error Lifecycle|npm ERR! command |npm error command |BUILD FAILED|BUILD FAILURE|FAILURE: Build |COMPILATION ERROR|FAILED (|FAILURES!|ERRORS!|FAIL\t|Tests run: |Test Suites: |Tests: |Test Files |Failed!  -|Test Run Failed|Build FAILED|ninja: build stopped|collect2: error|ERROR: InvocationError|Errors while running CTest|Exit status |exit status |Result: FAIL|** BUILD FAILED|** TEST FAILED|error: subprocess-exited-with-error|error: metadata-generation-failed|Finished in |Cancelling due to|Summary of all failing|[  FAILED  ] 1 test|Finished: FAILURE", Starts),
    (Summary, "*** |FAIL|Ran |problem|error|fail", Matches(r"^(?:(?:mingw32-|g)?make(?:\[\d+\])?: \*\*\* .*(?:Error \d|Waiting for)|\S*[Mm]akefile\S*:\d+: recipe for|FAIL$|Ran \d+ tests? in |✖ \d+ problems?|\d+ (?:\w+ and \d+ )?errors?(?: generated\.)?$|Found \d+ errors?|=+ .*\d+ (?:failed|errors?)\b|\d+ (?:examples?|tests?|runs|specs?), .*[1-9]\d* (?:fail|error)|(?:\d+ tests? completed, )?\d+ failed(?:$|,| in )|ERROR: +\S+: commands failed|\S+: FAIL code |The command .* failed\. Retrying)")),
    (Summary, "): Executed |There are test failures|There were failing tests|linker command failed with exit|Process 'command '|sbt.TestsFailedException", Holds),

    // The names of failing tests.
    (Named, "FAIL |FAIL: |[  FAILED  ] |✕ |× |✗ |✘ |✖ |rspec ./|[-] |[Fail] |[FAIL] |TIMEOUT [|SIGSEGV [|SIGABRT [|cucumber features/", Starts),
    (Named, "FAIL|ERROR|Failed|Timeout|Exception|SEGFAULT|aborted|failed (", Matches(r"\.\.\. ?(?:FAILED|FAIL|ERROR)$|^ERROR \S+(?:\.py\b|::)|\*\*\*(?:Failed|Timeout|Exception)|^\d+ - \S+ \((?:Failed|Timeout|SEGFAULT|\w+ aborted)\)|^Test Case '.*' failed \(|\S \[FAIL\]$|^//\S+ +FAILED in")),
    (Named, "Test|IT.", Matches(r"^(?:Run \d+: )?[\w$.]*(?:Test|IT)[\w$]*[.>][\w$>.-]+:\d+\S* \S")),

    // A test's message.
    (Assertion, "E  |Failure/Error:|Failed asserting |Error Message:|assertion failed|assertion `|Assertion failed|Assert.", Starts),
    (Assertion, ": Failure", Matches(r"^\S+:\d+: Failure$")),

    // Frames, which look like remarks at a place.
    (Exception, ":in ", Matches(r"^\S+:\d+:in [`'].*': \S")),
    (Frame, "at |File \"|from |# |❯ |#|--> |┌─|╭─", Matches(r#"^(?:(?:# +)?at \S.*(?::\d+|\)|:line \d+| line \d+\.?)(?: ~?\[.*\]| \{)?$|File ".*", line \d+(?:, in |$)|(?:from|#) \S+:\d+|❯ .*:\d+:\d+$|#\d+ +(?:0x|/)|--> |┌─ |╭─\[)"#)),
    (Frame, NUMBER, Matches(r"^\S+:\d+(?::in [`']|: in \S+$| \+0x|:?$|:\d+\)?$)|^\S+ \(\S+:\d+:\d+\)$|^\S*@\S+:\d+:\d+$")),
    (Detail, "note:|Note:|required from|In file included|: In ", Matches(r"^\S+ +(?:note:|required from)|^In file included|^\S+: In ")),

    // Warnings, before the errors whose words they share.
    (Warning, "arning|WARN|DEPRECAT|eprecated", Matches(r"^(?:\S+ ?(?:- )?)?(?:\w*[Ww]arning|WARN(?:ING)?)\b(?:\[\S+\]| \w+\d+)?[: ]|^\d+:\d+ +warning|^(?:PHP )?Deprecated:|^DEPRECATION")),

    // Errors at a place.
    (Diagnostic, " - error", Matches(r"^\S+:\d+:\d+ - error")),
    (Diagnostic, "rror|RROR", Matches(r"^(?:[A-Z]:)?[^\s:]+(?::\d+(?::\d+)?(?:-\d+)?|\(\d+(?:,\d+)*\)|:\(\d+,\d+\)\S*) ?(?::| -)? +(?:[Ff]atal |CUDA |Parse |syntax )?(?:[Ee]rror|ERROR)\b")),
    (Diagnostic, "rror", Matches(r"^\d+:\d+:? +(?:✖ +)?error\b|^line \d+, col \d+, Error")),
    (Diagnostic, "error[|Code style issues found|ERROR in |e: /|e: file:|CMake Error|Undefined symbols for|** (CompileError)|-- [E|-- Error: |PHP Parse error|PHP Fatal error|Parse error: |Fatal error: |Module not found: |Type error: |[!] Error|✘ [ERROR]|error TS|ERROR: AddressSanitizer|WARNING: ThreadSanitizer|WARNING: DATA RACE", Starts),
    (Diagnostic, "undefined reference to|multiple definition of|: error LNK|: fatal error LNK|: error NU|: error CS|ERROR: AddressSanitizer|ERROR: LeakSanitizer|: MemorySanitizer|: runtime error: |ld: error: |ld: cannot find|ld: library not found", Holds),
    (Diagnostic, "Line |━━━|In |File \"|ERROR: ", Matches(r#"^Line +\S+\.php|^\S+\.\w+(?::\d+:\d+)? (?:lint|parse|format|assist|organizeImports)\S* .*━━━|^In \S+ line \d+:$|^File ".*", lines? [\d-]+, characters|^ERROR: (?:\w+ - )?\S+\.\w+(?::\d+:\d+|\[\d+, \d+\])"#)),
    (Lint, "Diff in |would reformat |Would reformat: |diff --git |diff -u |FILE: ", Starts),
    (Lint, "Imports are incorrectly sorted|is not gofmt|not properly formatted|had format violations", Holds),
    (Lint, NUMBER, Matches(r"^(?:[A-Z]:)?[^\s:(\[]*[^\s:(\[\d]\d?\.[A-Za-z]\w*(?::\d+(?::\d+)?:|:\d+:\d+ |:\d+ MD|\(\d+(?:,\d+)?\):|:\[\d+(?:,\d+)?\]) *[^\s\d]|^\d+:\d+ +(?:✖|×) |^Line \d+:\d+: ")),
    (Lint, "ERROR", Matches(r"^\d+ +\| ERROR +\|")),

    // Crashes.
    (Traceback, "Traceback (most recent call last)", Holds),
    (Panic, "panicked at", Matches(r"^thread '")),
    (Exception, "panic: |fatal error: |Exception in thread |Unhandled exception|Unhandled Exception|Uncaught |Caused by: |** (|* What went wrong:|Failed to execute goal |rake aborted!|Fatal Python error|terminate called |An error occurred while loading|Segmentation fault|FATAL ERROR: |Can't locate |Error in ", Starts),
    (Exception, "Error|Exception|Failure|Failed", Matches(r"^(?:[\w$]+(?:\.|::|\\))*(?:[A-Z][\w$]*)?(?:[a-zA-Z]Error|Exception|[a-z]Failure|[a-z]Failed)(?: \[\w+\])?(?::(?: |$)|$| at \S+:\d)")),
    (Exception, "Assertion `|Assertion '|Segmentation fault|(core dumped)", Holds),

    // What a test compared.
    (Detail, "Expected|expected|Received|Actual|actual|left:|right:|got:|want:|Got:|But was:|but:|Which is:|Error Trace:|Messages:|> |#          got|#     expected", Matches(r"^(?:#? *(?:[Ee]xpected|Received|[Aa]ctual|left|right|[Gg]ot|want|But was|but|Which is|Error Trace|Messages)\b|>  |> \d+ \|)")),

    // Errors with no place.
    (Error, "error|Error|ERROR|atal|FATAL|ERR", Matches(r"^(?:[\w./+-]+: |\[\w+\] )?(?:[Ee]rror|ERROR|[Ff]atal(?: error)?|FATAL)(?:[:!]| -? ?[\w@\x22'`./])|^npm (?:ERR!|error) |^\[?ERR_|^\S+ ERR! ")),
    (Error, "E: |FAILED: |Failed to |Could not |Couldn't |Cannot |Unable to |No matching distribution|Your requirements could not|Your bundle |Bundler could not|An error occurred|Problem 1|Killed|Aborted|curl: (|wget: |- hook id: |❌|⨯ |[!] |! |Execution failed for|Jest: \"|Required test coverage|Coverage failure", Starts),
    (Error, "command not found|: not found|o such file or directory|ermission denied|: unbound variable|: syntax error|is not recognized as |No rule to make target|...Failed|No space left on device|out of memory|: No module named| Killed  ", Holds),
    (Error, " line ", Matches(r"\S at \S+ line \d+(?:\.$|, )")),

    // Words of failure, unless they count none.
    (Plain, "0 error|0 fail|rrors: 0|ailures: 0|ailed: 0|no error|No error|fail 0|-Werror|-Wno-error", Matches(r"(?i)\b0 (?:error|fail)|(?:errors|failures|failed|fail):? 0|no error|-W(?:no-)?error")),
    (Error, "FAIL", Matches(r"(?:^|[\s\[(])FAIL(?:ED|URE)?(?:$|[\s\]):!])")),
    (Hint, "rror|RROR|ail|AIL|xception|annot|an't|ould not|ouldn't|nable to|ot found|nvalid|issing|enied|efused|imed out|imeout|nexpected|ndefined|nknown|ismatch|onflict|oes not|oesn't|must |out of date|iolation|ulnerabilit|roken|ncorrect|xceed", Matches(r"(?i)(?:^|[\s\[(:*])(?:errors?|fail(?:s|ed|ures?|ing)?|exception|cannot|can't|could not|couldn't|unable to|not found|invalid|missing|denied|refused|timed out|timeout|unexpected|undefined|unknown|mismatch|conflicts?|does not|doesn't|must|out of date|violations?|vulnerabilit(?:y|ies)|broken|incorrect|exceed(?:s|ed))(?:$|[\s\]):!,*]|\.(?:$|\s))")),
];
