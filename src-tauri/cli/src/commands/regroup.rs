//! `redress split`, `redress rejoin` and `redress treat-as-feedback`, which correct how an item stands in the queue.

use clap::Args;
use redress_core::model::Result;
use redress_core::wire::OnItem;

use crate::page::Page;
use crate::{Context, ItemName, Report};

#[derive(Args)]
pub struct Split {
    #[command(flatten)]
    name: ItemName,
    /// Cut the comment into points that are decided one by one: its list items, paragraphs or sentences
    #[arg(long)]
    points: bool,
}

pub async fn split(Split { name, points }: Split, context: &Context) -> Result<Report> {
    if points {
        return context.for_each(&name, async |item| into_points(item, context).await).await;
    }
    context
        .for_each(&name, async |item| {
            context.app.split(item.clone()).await?;
            Ok(Report::of(format!("{} stands alone.", item.id)).with("item", context.listed(&item)?))
        })
        .await
}

async fn into_points(item: OnItem, context: &Context) -> Result<Report> {
    context.app.split_into_points(item.clone()).await?;
    let listed = context.app.list(Some(&item.pull.into()), true)?.into_iter().flat_map(|pull| pull.feedback);
    let points: Vec<_> =
        listed.filter(|it| it.point.as_ref().is_some_and(|point| point.of == item.id)).collect();
    let mut page = Page::default();
    points.iter().for_each(|point| page.line(format!("{}  {}", point.id, point.title)));
    Ok(Report::new(page).with("points", points))
}

pub async fn rejoin(name: ItemName, context: &Context) -> Result<Report> {
    let point = context.item(&name).await?;
    let whole = OnItem { id: context.app.rejoin_points(point.clone()).await?, ..point };
    Ok(Report::of(format!("{} is one item.", whole.id)).with("item", context.listed(&whole)?))
}

pub async fn treat_as_feedback(name: ItemName, context: &Context) -> Result<Report> {
    context
        .for_each(&name, async |item| {
            context.app.treat_as_feedback(item.clone()).await?;
            Ok(Report::of(format!("{} counts as feedback.", item.id)).with("item", context.listed(&item)?))
        })
        .await
}
