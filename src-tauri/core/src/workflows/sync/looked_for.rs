//! What the last sync looked for and found, which explains an empty inbox.

use crate::model::Result;
use crate::services::Services;
use crate::wire::{LookedFor, TroubleKind};

pub async fn looked_for(services: &Services) -> Result<Vec<LookedFor>> {
    let (home, mut all) = (&services.home, Vec::new());
    for account in services.accounts.list()? {
        let records = home.db.sync_records(&account.host)?;
        let mut one = LookedFor {
            host: account.host.clone(),
            login: records.viewer.or_else(|| account.login.clone()),
            ..LookedFor::default()
        };
        for seen in records.pulls.values().filter(|seen| seen.is_open && seen.is_mine) {
            one.found += 1;
            let work = home.db.work(&seen.key)?;
            if work.is_removed {
                one.removed += 1;
            } else if !work.is_added && !home.config.settings(Some(&seen.key.repo))?.drafts {
                one.drafts += u32::from(home.db.pull(&seen.key)?.is_some_and(|pull| pull.is_draft));
            }
        }
        let mut troubles = services.accounts.account_health(account).troubles.into_iter();
        one.token_problem = troubles.find(|it| it.kind == TroubleKind::MissingScope).map(|it| it.problem);
        all.push(one);
    }
    Ok(all)
}
