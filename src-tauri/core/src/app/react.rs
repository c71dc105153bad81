//! The one place that says which trigger starts which workflow.

use std::sync::{Arc, Weak};

use tokio::runtime::Handle;

use crate::model::{ProblemCode, PullKey, Result};
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::trace::OrLog;
use crate::workflows::analysis::{criteria, items, suppressions};
use crate::workflows::health::cleaning;
use crate::workflows::merge::waiting;
use crate::workflows::prepare::{build, schedule, updating};
use crate::workflows::sync;

#[derive(Clone)]
pub struct Reactor {
    /// Weak, because the services hold their subscriber.
    services: Weak<Services>,
    runtime: Handle,
}

impl Reactor {
    /// False if the services have a reactor already.
    pub fn subscribe(services: &Arc<Services>, runtime: Handle) -> bool {
        let reactor = Self { services: Arc::downgrade(services), runtime };
        services.jobs.subscribe(move |trigger| reactor.react(trigger))
    }

    fn react(&self, trigger: Trigger) {
        match trigger {
            Trigger::SyncAsked => {
                self.spawn("sync", None, async |services, _| sync::sync_now(services).await)
            }
            Trigger::Synced => {
                self.analyse();
                self.take_up_rounds();
                self.merge_what_is_ready();
                self.spawn("fetch bases", None, async |services, _| {
                    updating::fetch_bases_ahead(services).await
                });
                self.spawn("tidy", None, async |services, _| cleaning::tidy_when_due(services));
            }
            Trigger::Polled => self.merge_what_is_ready(),
            Trigger::FeedbackChanged => self.analyse(),
            Trigger::NitpicksChanged(repo) => self.spawn("analyse", None, async move |services, _| {
                suppressions::reanalyse_nitpicks(services, repo.as_deref()).await
            }),
            Trigger::OverviewRead(key) => self.spawn("fetch the base", None, async move |services, _| {
                services.clones.fetch_base_ahead(&services.boards.load(&key)?).await.or_log();
                Ok(())
            }),
            Trigger::FixesChanged(key) => {
                self.run_agent(key.clone(), false);
                self.prepare(key);
            }
            Trigger::Built(key) => self.run_agent(key, true),
            Trigger::Pushed(key) => self.spawn("check intent", Some(key.clone()), async |services, _| {
                criteria::check_intent_again(services, key).await
            }),
        }
    }

    fn analyse(&self) {
        self.spawn("analyse", None, async |services, reactor| {
            // A job of its own for each, so that a slow agent does not hold up the other pull requests.
            let to_agent = |key: PullKey, handover| {
                reactor.spawn("judge", Some(key.clone()), async move |services, _| {
                    items::analyse_in_background(services, &key, handover).await
                });
            };
            items::analyse_new(services, to_agent).await
        });
    }

    /// Goes on with what was left at the last exit, what another tool has decided, and what a push has outdated.
    fn take_up_rounds(&self) {
        self.spawn("take up rounds", None, async |services, reactor| {
            for summary in services.boards.inbox_summaries()?.iter().filter(|it| it.view.has_round) {
                if build::has_moved(services, &summary.view)? {
                    reactor.prepare(summary.view.key.clone());
                }
                if summary.has_agent {
                    reactor.run_agent(summary.view.key.clone(), false);
                }
            }
            Ok(())
        });
    }

    fn merge_what_is_ready(&self) {
        let waiting = self.services.upgrade().and_then(|services| services.home.db.waiting_merges().or_log());
        for key in waiting.into_iter().flatten() {
            self.spawn("merge when ready", Some(key.clone()), async move |services, _| {
                waiting::merge_if_ready(services, &key).await
            });
        }
    }

    fn prepare(&self, key: PullKey) {
        if self.services.upgrade().is_some_and(|services| !services.jobs.set_queued(&key, true)) {
            self.spawn("prepare", Some(key.clone()), async move |services, _| {
                build::prepare_ahead(services, &key).await
            });
        }
    }

    /// The agent's review waits until the round `is_built`, since a failed check would change the diff again.
    fn run_agent(&self, key: PullKey, is_built: bool) {
        self.spawn("schedule the agent", Some(key.clone()), async move |services, reactor| {
            for agent_job in schedule::ready_agent_jobs(services, &key, &|_, _| true, is_built).await? {
                let key = key.clone();
                reactor.spawn("agent", Some(key.clone()), async move |services, _| {
                    if schedule::try_agent_job(services, &key, &agent_job).await? {
                        services.jobs.round_changed(&key, true);
                    }
                    Ok(())
                });
            }
            Ok(())
        });
    }

    /// A failure shows on the pull request that the job was about, or else on every screen.
    fn spawn(
        &self,
        name: &'static str,
        about: Option<PullKey>,
        job: impl AsyncFnOnce(&Services, &Self) -> Result<()> + Send + 'static,
    ) {
        let (Some(services), reactor) = (self.services.upgrade(), self.clone()) else { return };
        services.jobs.clone().spawn(&self.runtime, async move || {
            let span = tracing::error_span!("job", name, pull = about.as_ref().map(tracing::field::display));
            let Err(problem) = services.jobs.run(span, job(&services, &reactor)).await else { return };
            match &about {
                _ if problem.code == ProblemCode::Cancelled => {}
                Some(key) => services.jobs.set_problem(key, Some(problem)),
                // Settings that cannot be read, and the like, are on every screen for as long as that lasts.
                None if problem.code != ProblemCode::Program => {}
                None => services.jobs.add_notice(problem),
            }
            match about {
                Some(key) => services.jobs.pull_changed(&key),
                None => services.jobs.changed(),
            }
        });
    }
}
