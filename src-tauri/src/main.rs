//! The desktop shell: a window, a tray icon and notifications, which only draw what the core decides.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod app_menu;
mod commands;
mod life;
mod notifications;
mod platform;
mod tray;
mod window;
mod window_size;

use std::fmt::Display;

use redress_core::app::LogFile;
use redress_core::desktop::Session;
use redress_core::desktop::attention::{ShellCommand, Tray};
use redress_core::model::Problem;
use redress_core::process::{Environment, Withheld};
use redress_core::trace::OrLog;
use tauri::{AppHandle, Emitter, Manager};

/// Starts in the tray, with no window.
const HIDDEN: &str = "--hidden";

/// A session that could not be opened is kept as its problem, for the window to show.
type Opened = Result<Session, Problem>;

/// For a failure of the desktop itself, which the window may not be there to show.
fn complain(sentence: &str) {
    eprintln!("{sentence}");
    tracing::warn!("{sentence}");
}

/// `task` completes "Could not …".
fn complain_if_failed<T>(task: &str, result: Result<T, impl Display>) {
    if let Err(error) = result {
        complain(&format!("Could not {task}: {error}."));
    }
}

fn session(app: &AppHandle) -> Option<&Session> {
    app.try_state::<Opened>()?.inner().as_ref().ok()
}

/// Async only so that the session's tasks find the runtime.
async fn open(app: AppHandle, environment: Environment) -> Opened {
    let session = Session::open(environment, move |event| {
        // With no window to hear it, there is nothing to bring up to date.
        app.emit("redress", event).or_log();
    })?;
    session.start();
    Ok(session)
}

fn send_to_shell(app: &AppHandle, command: ShellCommand) -> Result<(), Problem> {
    match command {
        ShellCommand::Draw(view) => tray::draw(app, view),
        ShellCommand::Notify(notification) => notifications::show(app, &notification),
        ShellCommand::StartAtLogin(wanted) => return platform::start_at_login(app, wanted),
    }
    Ok(())
}

fn start(app: &AppHandle, environment: Environment) -> tauri::Result<()> {
    let opened = tauri::async_runtime::block_on(open(app.clone(), environment));
    // The web view keeps its own storage, in a folder apart from the core's.
    if let (Ok(session), Ok(folder)) = (&opened, app.path().app_local_data_dir()) {
        session.keep_private(&folder);
    }
    if let Err(problem) = &opened {
        tracing::error!(problem = %redress_core::trace::describe(problem), "could not open the session");
    }
    app.manage(opened.clone());
    notifications::follow_clicks(app);
    life::quit_on_signal(app);
    life::follow_tray_host(app);
    if platform::HAS_APP_MENU {
        complain_if_failed("make the app's menu", app_menu::install(app));
    }
    match std::env::args_os().any(|argument| argument == HIDDEN) {
        true => life::start_hidden(app),
        false => window::create(app)?,
    }
    let handle = app.clone();
    match opened {
        Ok(session) => session.run_tray_loop(move |command| send_to_shell(&handle, command)),
        Err(problem) => tray::draw(app, Tray::unopened(&problem)),
    }
    Ok(())
}

fn main() -> tauri::Result<()> {
    let withheld = Withheld::take()?;
    LogFile::start();
    let asked = Session::find_first_folders(|| withheld.environment());
    let for_setup = withheld.clone();
    let only_one = tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("app.redress.desktop.home_{}", Session::instance_name()))
        .callback(|app, arguments, _| {
            if !arguments.iter().any(|argument| argument == HIDDEN) {
                window::raise(app);
            }
        });
    let program = std::env::current_exe().ok();
    let app = tauri::Builder::default()
        .plugin(only_one.build())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(window::state_plugin())
        .manage(life::Life::default())
        .manage(notifications::Shown::default())
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::pick_folder,
            commands::zoom,
            commands::closed,
            commands::has_tray,
            commands::quit
        ])
        .on_menu_event(|app, event| tray::choose(app, event.id().as_ref()))
        .on_window_event(window::on_event)
        .setup(move |app| Ok(start(app.handle(), asked.unwrap_or_else(|| for_setup.environment()))?))
        .build(tauri::generate_context!())?;
    let handle = app.handle().clone();
    let code = app.run_return(life::on_event);
    if let Some(program) = program.filter(|_| life::is_starting_afresh(&handle)) {
        return Err(withheld.start_afresh(&program, [HIDDEN.into()]).into());
    }
    std::process::exit(code)
}
