// Wayland with a StatusNotifier tray, a tray that comes and goes, and what a desktop may change between two starts.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { SCREEN } from "../rig/desktop.mjs";
import { waitFor } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button, openItem } from "./scene.mjs";

const QUIT = button("Quit Redress");
const AUTOSTART = ".config/autostart/redress-desktop.desktop";

const sizeOf = (window) => window.execute(() => [window.innerWidth, window.innerHeight]);

test("on Wayland the window closes to a tray that came late, and is back when that goes", async (t) => {
  const { pull, home } = await scene(t);
  const first = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  const app = await startResident(home, { wayland: true, tray: false });
  const { panel, desktop } = app;
  const window = await app.window();
  const { appId, width, height } = await panel.window();
  assert.equal(appId, "redress-desktop", "The desktop finds the icon by the name of the desktop entry");
  assert.ok(width < SCREEN.width && height < SCREEN.height, `${width}x${height} hides the title bar`);

  await window.find(QUIT);
  await Promise.all([panel.startTray(), panel.startNotifications()]);
  await window.gone(QUIT);
  await panel.hostsIcon();
  await panel.showsIcon("waiting");

  // The compositor takes a copy only after a key or a click that it has delivered itself.
  await openItem(window, /Name this better/);
  const copy = await window.find(button("Copy for my agent"));
  await window.waitFor(async () => {
    await window.execute((element) => element.focus(), copy);
    await desktop.run("wtype", "-s", "100", "-k", "space", "-s", "200");
    return (await desktop.run("wl-paste")).includes(first.itemId);
  }, "the copy");

  await panel.command("move to workspace elsewhere");
  assert.equal((await app.launchAgain().done).code, 0);
  await waitFor(async () => (await panel.window()).isFocused, "a second launch to bring the window");

  await app.tookStock([first]);
  await panel.closeWindow();
  await app.freed();
  await panel.choose("Open Redress");
  await (await app.window()).shows("Name this better.");
  await panel.closeWindow();
  await app.freed();

  pull.thread({ path: "cart.txt", line: 4, body: "The total can overflow." });
  await panel.choose("Sync now");
  await panel.clickNotification();
  await (await app.window()).find({ role: "article", name: /The total can overflow/ });

  await panel.closeWindow();
  await panel.tray.kill();
  await panel.shownWindow();
});

test("a start keeps the size of a window that GTK frames, and an autostart that is switched off", async (t) => {
  const { home } = await scene(t);
  await home.json(["config", "set", "start_at_login", "true"]);
  // With this GTK draws the title bar itself, as it does on GNOME.
  const framed = { env: { GTK_CSD: "1" } };
  const app = await startResident(home, { ...framed, tray: false });
  const { panel, desktop } = app;
  let window = await app.window();
  const { id } = await panel.window();
  await desktop.run("wmctrl", "-ir", id, "-b", "remove,maximized_vert,maximized_horz");
  await desktop.run("wmctrl", "-ir", id, "-e", "0,60,70,1000,700");
  await waitFor(async () => (await sizeOf(window))[0] <= 1000, "the new size");
  const entry = await waitFor(() => home.read(AUTOSTART));
  await window.find(QUIT);
  const size = await sizeOf(window);
  await desktop.run("xdotool", "windowactivate", "--sync", id, "key", "ctrl+q");
  assert.equal(await app.ended(), 0);

  home.write(AUTOSTART, `${entry.replace(app.binary, "/moved/since")}Hidden=true\n`);
  await app.start(framed);
  window = await app.window();
  await window.find(QUIT);
  assert.deepEqual(await sizeOf(window), size);
  await waitFor(() => home.read(AUTOSTART) === `${entry}Hidden=true\n`, "the entry to follow the program");
  await panel.startTray();
  await window.gone(QUIT);
  await panel.tray.kill();
  await window.find(QUIT);
  await panel.closeWindow();
  assert.equal(await app.ended(), 0);

  rmSync(home.path(AUTOSTART));
  await app.start({ args: ["--hidden"] });
  // The entry is seen to before the menu is first drawn.
  await panel.showsEntry("Quit");
  assert.equal(home.read(AUTOSTART), null);
});
