//! Native notifications, and the clicks on them.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use redress_core::desktop::attention::Notification;
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::{Action, ActionType, NotificationExt};

use crate::{complain_if_failed, platform, window};

const DESTINATION: &str = "destination";
const OPEN: &str = "open";

#[derive(Default)]
pub struct Shown {
    last_id: AtomicI32,
    /// Each notification holds a clone of this `Arc` until it is closed, so its count tells how many show.
    open: Arc<()>,
}

pub fn show(app: &AppHandle, notification: &Notification) {
    let shown = app.state::<Shown>();
    let open = shown.open.clone();
    let (title, body) = platform::without_markup(&notification.title, &notification.body);
    let result = platform::keep_until_closed(app.notification().builder(), open)
        .id(shown.last_id.fetch_add(1, Ordering::Relaxed))
        .title(title)
        .body(body)
        .action_type_id(OPEN)
        .extra(DESTINATION, &notification.destination)
        .show();
    complain_if_failed("show a notification", result);
}

pub fn follow_clicks(app: &AppHandle) {
    if platform::CLICK_NEEDS_BUTTON {
        let open = ActionType::builder(OPEN).actions(vec![Action::builder(OPEN, "Open").build()]).build();
        complain_if_failed(
            "give notifications a button",
            app.notification().register_action_types(vec![open]),
        );
    }
    let handle = app.clone();
    let result = app.notification().on_action(move |click| {
        let destination = click.notification().and_then(|notification| notification.extra().get(DESTINATION));
        match destination.and_then(|destination| serde_json::from_value(destination.clone()).ok()) {
            Some(destination) => window::go(&handle, destination),
            None => window::raise(&handle),
        }
    });
    complain_if_failed("listen for clicks on notifications", result);
}

pub fn any_is_shown(app: &AppHandle) -> bool {
    Arc::strong_count(&app.state::<Shown>().open) > 1
}
