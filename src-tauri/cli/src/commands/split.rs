//! `redress split`: takes an item out of its group of duplicates.

use redress_core::model::Result;

use crate::arguments::ItemName;
use crate::context::Context;
use crate::page::Page;
use crate::report::Report;

pub async fn run(name: ItemName, context: &Context) -> Result<Report> {
    let item = context.item(&name).await?;
    context.app.split(item.clone()).await?;
    Ok(Report::new(Page::of(format!("{} stands alone.", item.id))).with("item", context.listed(&item)?))
}
