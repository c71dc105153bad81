//! Any bytes, in any chunks, give one diagnosis that keeps to its limits. The first byte picks the chunks' size.

#![no_main]

use redress_domain::ci_log::{EXCERPT_CHARS, EXCERPT_LINES, Reader, Verdict, locate};
use redress_domain::rules::credentials::Known;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&size, bytes)) = data.split_first() else { return };
    let read = |size: usize| {
        let mut reader = Reader::default();
        bytes.chunks(size).try_for_each(|chunk| reader.feed(chunk))?;
        let (log, known) = (reader.finish()?, Known::default());
        Ok::<_, redress_domain::ci_log::NotText>((log.diagnose(&known), log.steps(&known)))
    };
    let whole = read(usize::MAX);
    assert_eq!(whole, read(usize::from(size) + 1));
    let Ok((diagnosis, _)) = whole else { return };
    assert_eq!(diagnosis.failures.is_empty(), diagnosis.verdict == Verdict::NoFailure);
    for failure in &diagnosis.failures {
        assert!(failure.excerpt.lines().count() <= EXCERPT_LINES && failure.excerpt.len() <= EXCERPT_CHARS);
        assert!(!failure.title.contains('\n'));
        locate(failure.path.as_deref().unwrap_or_default(), ["a.rs", "src/a.rs"]);
    }
});
