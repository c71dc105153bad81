//! A Tauri window with nothing in it: the peer that `make bench` measures Redress against. It is never shipped.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("examples/empty-window/tauri.conf.json"))
}
