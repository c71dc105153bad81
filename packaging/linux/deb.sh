#!/bin/sh
# Makes a .deb of built programs, and prints its path: packaging/linux/deb.sh PROGRAMS OUTPUT [MOST_BYTES]
# Tauri's bundler is not used, since it cannot compress with xz or work out the libraries' versions.
set -eu
umask 022

if [ $# -lt 2 ]; then
  echo "Usage: $0 PROGRAMS OUTPUT [MOST_BYTES]" >&2
  exit 2
fi
programs=$(realpath "$1")
mkdir -p "$2"
output=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
root=$here/../..
version=$("$programs/redress" --version | cut -d ' ' -f 2 | sed 's/-/~/')
# The commit's time stands for every file's, so that one commit gives one package.
: "${SOURCE_DATE_EPOCH:=$(git -C "$root" log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tree=debian/tmp
share=$tree/usr/share
put() { install -D -m 644 "$1" "$share/$2"; }

for program in redress redress-desktop; do
  install -D "$programs/$program" "$tree/usr/bin/$program"
  strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/$program"
done

put "$here/redress-desktop.desktop" applications/redress-desktop.desktop
put "$root/icons/icon.svg" icons/hicolor/scalable/apps/redress-desktop.svg
for size in 32x32 128x128 256x256 512x512; do
  put "$root/icons/$size.png" "icons/hicolor/$size/apps/redress-desktop.png"
done

for pair in bash:bash-completion/completions/redress zsh:zsh/vendor-completions/_redress \
  fish:fish/vendor_completions.d/redress.fish; do
  "$programs/redress" completions "${pair%%:*}" >completions
  put completions "${pair#*:}"
done

"$programs/redress" manual "$share/man/man1" >/dev/null
put "$here/redress-desktop.1" man/man1/redress-desktop.1

cp "$here/control" debian/control
cat >debian/changelog <<END
redress ($version) stable; urgency=medium

  * Redress $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END
put debian/changelog doc/redress/changelog
{ cat "$root/LICENSE" && echo && cat "$here/bundled.txt"; } >"$share/doc/redress/copyright"
gzip -9n "$share"/man/man1/* "$share/doc/redress/changelog"

mkdir "$tree/DEBIAN"
dpkg-shlibdeps --warnings=0 "$tree"/usr/bin/*
dpkg-gencontrol
(cd "$tree" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

deb=$output/redress_${version}_$(dpkg --print-architecture).deb
# At level 9, xz looks back far enough to see that both programs hold the same core.
dpkg-deb --root-owner-group -Zxz -z "${XZ_LEVEL:-9}" --build "$tree" "$deb" >/dev/null
bytes=$(stat -c %s "$deb")
echo "$deb"
if [ "$bytes" -gt "${3:-$bytes}" ]; then
  echo "The package has $bytes bytes, and may have $3. See what grew with: dpkg-deb --contents $deb" >&2
  exit 1
fi
