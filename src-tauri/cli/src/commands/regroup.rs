//! `redress split` and `redress treat-as-feedback`, which correct how an item stands in the queue.

use redress_core::model::Result;

use crate::{Context, ItemName, Report};

pub async fn split(name: ItemName, context: &Context) -> Result<Report> {
    context
        .for_each(&name, async |item| {
            context.app.split(item.clone()).await?;
            Ok(Report::of(format!("{} stands alone.", item.id)).with("item", context.listed(&item)?))
        })
        .await
}

pub async fn treat_as_feedback(name: ItemName, context: &Context) -> Result<Report> {
    context
        .for_each(&name, async |item| {
            context.app.treat_as_feedback(item.clone()).await?;
            Ok(Report::of(format!("{} counts as feedback.", item.id)).with("item", context.listed(&item)?))
        })
        .await
}
