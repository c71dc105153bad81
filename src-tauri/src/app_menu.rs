//! The menu at the top of the screen, on a system that has one.

use redress_core::desktop::attention::Action;
use tauri::AppHandle;
use tauri::menu::{Menu, MenuItem, MenuItemKind};

/// It is the usual menu, whose Edit entries make copy and paste work. The usual Quit, which is the last entry under the
/// app's name, ends the program at once. So the tray's Quit takes its place.
pub fn install(app: &AppHandle) -> tauri::Result<()> {
    let menu = Menu::default(app)?;
    if let Some(MenuItemKind::Submenu(own)) = menu.items()?.first() {
        own.remove_at(own.items()?.len().saturating_sub(1))?;
        let id = serde_json::to_string(&Action::Quit)?;
        own.append(&MenuItem::with_id(app, id, "Quit Redress", true, Some("CmdOrCtrl+Q"))?)?;
    }
    app.set_menu(menu).map(drop)
}
