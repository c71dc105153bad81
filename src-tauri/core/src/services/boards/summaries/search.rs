//! Search in the text of a pull request's items, which is most of a summary's size and is read only when needed.

use memchr::memmem::Finder;

use crate::board::{Board, Item};
use crate::model::{ItemId, Result, fold_case};
use crate::services::boards::Boards;
use crate::services::boards::summaries::Summary;

/// What search looks through for each item, in lower case.
pub type Texts = Vec<(ItemId, String)>;

impl Boards {
    /// The items that hold every one of the words, which have been through `fold_case`.
    pub fn items_with(&self, summary: &Summary, words: &[&str]) -> Result<Vec<ItemId>> {
        // A pull request that cannot be read has no rows.
        if summary.view.items.is_empty() {
            return Ok(Vec::new());
        }
        let finders = Vec::from_iter(words.iter().map(Finder::new));
        let texts = self.texts(summary)?.iter();
        let found = texts.filter(|(_, text)| finders.iter().all(|word| word.find(text.as_bytes()).is_some()));
        Ok(found.map(|(id, _)| id.clone()).collect())
    }

    fn texts<'a>(&self, summary: &'a Summary) -> Result<&'a Texts> {
        if let Some(texts) = summary.texts.get() {
            return Ok(texts);
        }
        let key = &summary.view.key;
        let texts = match self.disk_cache().and_then(|disk| disk.texts(&key.canonical(), summary)) {
            Some(texts) => texts,
            None => texts_of(&self.load(key)?),
        };
        Ok(summary.texts.get_or_init(|| texts))
    }
}

pub fn texts_of(board: &Board) -> Texts {
    board.items.iter().map(|item| (item.id().clone(), searchable(board, item))).collect()
}

fn searchable(board: &Board, item: &Item) -> String {
    let feedback = &item.feedback;
    let path = feedback.place.as_ref().map(|place| place.path.as_str()).unwrap_or_default();
    let comments = board.thread(item).into_iter().flat_map(|thread| &thread.comments);
    let others = comments.filter(|comment| comment.url != feedback.url && !comment.is_pending);
    let mut parts = vec![&feedback.title, &feedback.author.login, path, &feedback.body];
    parts.extend(others.flat_map(|comment| [comment.author.login.as_str(), &comment.body]));
    fold_case(&parts.join("\n"))
}
