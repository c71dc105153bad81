//! `redress unfollow`: takes a pull request out of the list.

use clap::Args;
use redress_core::model::Result;
use redress_core::wire::OnPull;

use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: String,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let selector = context.select(Some(&arguments.pull)).await?;
    // This fails for a mistyped name, which would otherwise pass for done.
    context.app.list(Some(&selector), false)?;
    context.app.remove_pull(OnPull { pull: selector.pull.clone() }).await?;
    let label = selector.pull.label();
    Ok(Report::of(format!("{label} is no longer listed. `redress sync {label}` brings it back.")))
}
