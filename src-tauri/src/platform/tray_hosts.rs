//! Whether a Linux desktop shows tray icons. Making the icon succeeds with or without a panel that shows it.

use redress_core::trace::OrLog;
use x11rb::connection::Connection as _;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, Window};
use x11rb::rust_connection::RustConnection;
use zbus::blocking::{Connection, MessageIterator, Proxy};

use super::is_wayland;

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
const SCREEN_SAVER: &str = "org.gnome.ScreenSaver";

pub fn has_tray_host() -> bool {
    let has_x11_tray = || {
        let (x11, screen) = connect_x11()?;
        x11_tray(&x11, screen).ok().filter(|owner| *owner != x11rb::NONE)
    };
    has_status_notifier().unwrap_or(false) || has_x11_tray().is_some()
}

/// Calls `on_change` whenever a host may have come or gone. Nothing polls, so an idle app stays idle.
pub fn watch_tray_hosts(on_change: impl Fn() + Clone + Send + 'static) {
    let for_x11 = on_change.clone();
    std::thread::spawn(move || watch_bus(&on_change).or_log());
    std::thread::spawn(move || watch_x11(&for_x11).or_log());
}

fn has_status_notifier() -> zbus::Result<bool> {
    let bus = Connection::session()?;
    // GNOME switches its tray off while the screen is locked, and brings it back afterwards.
    let shield = Proxy::new(&bus, "org.gnome.Shell.ScreenShield", "/org/gnome/ScreenSaver", SCREEN_SAVER)?;
    if shield.call("GetActive", &()).unwrap_or(false) {
        return Ok(true);
    }
    Proxy::new(&bus, WATCHER, "/StatusNotifierWatcher", WATCHER)?
        .get_property("IsStatusNotifierHostRegistered")
}

fn watch_bus(on_change: &dyn Fn()) -> zbus::Result<()> {
    const BUS: &str = "org.freedesktop.DBus";
    let bus = Connection::session()?;
    let messages = MessageIterator::from(&bus);
    for rule in [
        format!("member='NameOwnerChanged',arg0='{WATCHER}'"),
        format!("interface='{WATCHER}'"),
        format!("interface='{SCREEN_SAVER}',member='ActiveChanged'"),
    ] {
        let rule = format!("type='signal',{rule}");
        bus.call_method(Some(BUS), "/org/freedesktop/DBus", Some(BUS), "AddMatch", &rule)?;
    }
    messages.map_while(Result::ok).for_each(|_| on_change());
    Ok(())
}

/// On Wayland GTK cannot dock in a tray of XWayland.
fn connect_x11() -> Option<(RustConnection, usize)> {
    if is_wayland() { None } else { x11rb::connect(None).ok() }
}

fn x11_tray(x11: &RustConnection, screen: usize) -> Result<Window, ReplyError> {
    let selection = format!("_NET_SYSTEM_TRAY_S{screen}");
    let atom = x11.intern_atom(false, selection.as_bytes())?.reply()?.atom;
    Ok(x11.get_selection_owner(atom)?.reply()?.owner)
}

/// A new tray announces itself to the root window, and the window of one that ends is destroyed.
fn watch_x11(on_change: &dyn Fn()) -> Result<(), ReplyError> {
    let Some((x11, screen)) = connect_x11() else { return Ok(()) };
    let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    x11.change_window_attributes(x11.setup().roots[screen].root, &listen)?;
    loop {
        let tray = x11_tray(&x11, screen)?;
        if tray != x11rb::NONE {
            x11.change_window_attributes(tray, &listen)?;
            x11.flush()?;
        }
        x11.wait_for_event()?;
        on_change();
    }
}
