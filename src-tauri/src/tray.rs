//! The tray's icon and menu.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use redress_core::desktop::attention::{Action, Icon, Tray};
use redress_core::trace::OrLog;
use tauri::image::Image;
use tauri::menu::{Menu, MenuItem, PredefinedMenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Wry, include_image};

use crate::{life, session, window};

const ID: &str = "redress";

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

pub fn draw(app: &AppHandle, tray: Tray) {
    let handle = app.clone();
    // `run_on_main_thread` fails only once the app is ending.
    app.run_on_main_thread(move || {
        if has_failed() {
            return;
        }
        // With no appindicator library on Linux, making the icon panics.
        let drawn = catch_unwind(AssertUnwindSafe(|| update(&handle, &tray)));
        drawn.into_iter().for_each(|drawn| crate::complain_if_failed("draw the tray icon", drawn));
        if handle.tray_by_id(ID).is_none() {
            crate::complain("There is no tray icon, so closing the window quits Redress.");
            HAS_FAILED.store(true, Ordering::Relaxed);
            if window::find(&handle).is_none() {
                window::raise(&handle);
            }
        }
    })
    .or_log();
}

/// An entry's id is its action, so a menu that was open during a change still does what it said.
pub fn choose(app: &AppHandle, id: &str) {
    match serde_json::from_str(id) {
        Ok(Action::Open) => window::raise(app),
        Ok(Action::Go(destination)) => window::go(app, destination),
        Ok(Action::SyncNow) => session(app).into_iter().for_each(|session| session.sync_in_background()),
        Ok(Action::Pause(is_paused)) => {
            session(app).into_iter().for_each(|session| session.pause_notifications(is_paused))
        }
        Ok(Action::Quit) => life::quit(app),
        Err(_) => {}
    }
}

fn update(app: &AppHandle, tray: &Tray) -> tauri::Result<()> {
    let (image, menu) = (image(tray.icon), menu(app, tray)?);
    let Some(icon) = app.tray_by_id(ID) else {
        let icon = TrayIconBuilder::with_id(ID).icon(image).tooltip(&tray.tooltip).menu(&menu);
        return icon.build(app).map(drop);
    };
    icon.set_menu(Some(menu))?;
    icon.set_tooltip(Some(&tray.tooltip))?;
    icon.set_icon(Some(image))
}

fn image(icon: Icon) -> Image<'static> {
    match icon {
        Icon::Clear => include_image!("../icons/tray/clear.png"),
        Icon::Waiting => include_image!("../icons/tray/waiting.png"),
        Icon::SyncFailing => include_image!("../icons/tray/sync-failing.png"),
        Icon::NeedsMe => include_image!("../icons/tray/needs-me.png"),
    }
}

fn menu(app: &AppHandle, tray: &Tray) -> tauri::Result<Menu<Wry>> {
    let menu = Menu::new(app)?;
    for (index, section) in tray.sections.iter().enumerate() {
        if index > 0 {
            menu.append(&PredefinedMenuItem::separator(app)?)?;
        }
        for entry in section {
            // A single ampersand would mark an access key.
            let (id, text) = (serde_json::to_string(&entry.action)?, entry.text.replace('&', "&&"));
            menu.append(&MenuItem::with_id(app, id, text, entry.action.is_some(), None::<&str>)?)?;
        }
    }
    Ok(menu)
}
