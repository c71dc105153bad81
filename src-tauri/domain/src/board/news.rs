//! Approvals and thanks: good to know, and nothing to do.

use std::cmp::Reverse;

use super::Board;
use crate::model::{FeedbackKind, LatestReview, ReviewState, first_chars, one_line};
use crate::reading::{prose, to_terminal};
use crate::rules::queue::id_of;
use crate::wire::{News, View};

const MOST_NEWS: usize = 20;

impl Board {
    /// Newest first.
    pub fn news(&self) -> Vec<News> {
        let told = self.items.iter().filter(|item| item.feedback.is_news && item.view == View::SetAside);
        let mut news: Vec<News> = told
            .map(|item| News {
                author: item.feedback.author.clone(),
                is_approval: false,
                text: to_terminal(&first_chars(&one_line(&prose(&item.feedback.body)), 200)),
                id: Some(item.id().clone()),
                at: item.feedback.created_at,
            })
            .collect();
        for latest in LatestReview::of(&self.pull).into_iter().filter(|it| it.state == ReviewState::Approved)
        {
            let reviews = self.pull.reviews.iter().filter(|review| review.state == ReviewState::Approved);
            let Some(review) = reviews.map(|it| &it.comment).rfind(|it| it.author == latest.author) else {
                continue;
            };
            let id = Some(id_of(FeedbackKind::Review, review));
            match news.iter_mut().find(|told| told.id == id) {
                Some(told) => told.is_approval = true,
                None => news.push(News {
                    author: latest.author,
                    is_approval: true,
                    text: String::new(),
                    id: None,
                    at: review.created_at,
                }),
            }
        }
        news.sort_by_key(|told| Reverse(told.at));
        news.truncate(MOST_NEWS);
        news
    }
}
