#!/bin/sh
# Installs the system packages that are missing: scripts/packages.sh build|test
set -eu

build="build-essential pkg-config git bubblewrap libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev
  libxdo-dev libdbus-1-dev dpkg-dev"
test="webkit2gtk-driver xvfb dbus gnome-keyring git-lfs gnupg openssh-client bsdutils
  openbox trayer dunst xdotool wmctrl imagemagick strace desktop-file-utils git-absorb openssl sqlite3 time
  sway wtype wl-clipboard"

case "${1-}" in
  build) wanted=$build ;;
  test) wanted="$build $test" ;;
  *)
    echo "Usage: $0 build|test" >&2
    exit 2
    ;;
esac

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "Redress installs packages on Debian and Ubuntu only. Here it needs git, bubblewrap, a C compiler and what Tauri 2 needs"
  # shellcheck disable=SC2086
  echo "(https://v2.tauri.app/start/prerequisites/). On Linux, those are the counterparts of:" $wanted
  exit 0
fi

set --
for package in $wanted; do
  dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

sudo=
if [ "$(id -u)" -ne 0 ]; then
  sudo=sudo
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run: apt-get install $*" >&2
    exit 1
  fi
fi

echo "Installing $*"
# One unreachable source fails the update, though the others may hold all that is needed.
$sudo apt-get update || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
