//! `redress treat-as-feedback`: moves the person's own comment or a set-aside item into the queue.

use redress_core::model::Result;

use crate::arguments::ItemName;
use crate::context::Context;
use crate::page::Page;
use crate::report::Report;

pub async fn run(name: ItemName, context: &Context) -> Result<Report> {
    let item = context.item(&name).await?;
    context.app.treat_as_feedback(item.clone()).await?;
    Ok(Report::new(Page::of(format!("{} counts as feedback.", item.id))).with("item", context.listed(&item)?))
}
