use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::mounts::{Kind, Route, Sight, hides, mounts};
use super::program_paths;
use crate::git::testing::{script, write};
use crate::process::Environment;

/// `a>b` is the link `a` that leads to `b`, and `?a` does not exist.
fn want(spec: &str, sight: Sight) -> (Route, Kind) {
    let (link, real) = spec.split_once('>').map_or((None, spec), |(link, real)| (Some(link), real));
    let links = Vec::from_iter(link.map(|link| (link.into(), real.into())));
    (
        Route { real: real.trim_start_matches('?').into(), links, exists: !real.starts_with('?') },
        Kind::Seen(sight),
    )
}

fn listed(wanted: &[(&str, Sight)]) -> Vec<String> {
    let mounts = mounts(wanted.iter().map(|(spec, sight)| want(spec, *sight)).collect());
    mounts.iter().map(|mount| mount.options().join(" ".as_ref()).display().to_string()).collect()
}

#[test]
fn a_folder_on_the_path_shows_nothing_but_itself() {
    let mut wanted = vec![("/h/me", Sight::Empty), ("/h/me/share/redress", Sight::Hidden)];
    let path = ["/", "/h", "/h/me", "/l>/h/me", "bin", "/h/me/share", "/h/me/.cargo/bin", "?/gone"];
    wanted.extend(path.map(|folder| (folder, Sight::Found)));
    assert_eq!(listed(&wanted), ["--tmpfs /h/me", "--ro-bind /h/me/.cargo/bin /h/me/.cargo/bin"]);
}

#[test]
fn what_is_hidden_stays_so_inside_a_folder_that_is_shown() {
    let wanted = [
        ("/opt/data/run/checkout", Sight::Write),
        ("/opt/data", Sight::Read),
        ("/opt/data", Sight::Hidden),
        ("?/opt/sdlc", Sight::Hidden),
        ("/opt/me", Sight::Empty),
        ("/opt/tool/bin", Sight::Found),
        ("/opt", Sight::Read),
    ];
    assert_eq!(
        listed(&wanted),
        [
            "--ro-bind /opt /opt",
            "--tmpfs /opt/data",
            "--bind /opt/data/run/checkout /opt/data/run/checkout",
            "--tmpfs /opt/me"
        ]
    );
    let mounts = mounts(wanted.iter().map(|(spec, sight)| want(spec, *sight)).collect());
    let paths = ["/opt/data/db", "/srv", "/opt/data/run", "/opt/data/run/checkout/a", "/opt/a"];
    assert_eq!(paths.map(|path| hides(&mounts, Path::new(path))), [true, true, false, false, false]);
}

#[test]
fn links_are_made_again_unless_the_program_could_have_planted_them() {
    let wanted = [
        ("/etc", Sight::Read),
        ("/etc/resolv.conf>/run/resolve/stub", Sight::Read),
        ("/bin>/usr/bin", Sight::Read),
        ("/bin>/usr/bin", Sight::Found),
        ("/own", Sight::Write),
        ("/own/bin>/keys", Sight::Found),
    ];
    assert_eq!(
        listed(&wanted),
        [
            "--ro-bind /etc /etc",
            "--bind /own /own",
            "--ro-bind /run/resolve/stub /run/resolve/stub",
            "--ro-bind /usr/bin /usr/bin",
            "--symlink /usr/bin /bin"
        ]
    );
}

/// Each case: the folder on `PATH`, where the program in it leads, and the files that must and must not show.
#[test]
fn a_program_brings_its_package_and_no_more_of_the_home() {
    for (on_path, target, shown, hidden) in [
        (".nvm/v22/bin", "../lib/node_modules/a/cli.js", ".nvm/v22/lib/node_modules/b/b.js", ".npmrc"),
        (".bun/bin", "../global/node_modules/a/cli.js", ".bun/global/node_modules/b/b.js", ".bun/x"),
        (".local/share/pnpm", "", ".local/share/pnpm/global/5/a.js", ".local/share/keyrings/k"),
        (".volta/bin", "volta-shim", ".volta/tools/image/node", ".npmrc"),
        (".asdf/shims", "", ".tool-versions", ".npmrc"),
        (
            ".local/share/mise/shims",
            "../../../bin/mise",
            ".config/mise/config.toml",
            ".config/mise/github_tokens.toml",
        ),
        ("brew/bin", "../Cellar/a/1/bin/a", "brew/opt/node/bin/node", "brew/var/db"),
        (".local/bin", "../venvs/a/bin/a", ".local/venvs/a/lib/a.py", ".local/share/keyrings/k"),
        (".cargo/bin", "", ".cargo/bin/other", ".cargo/credentials.toml"),
        ("bin", "../work/a/dist/a.js", "work/a/node_modules/b.js", "work/a/.env"),
        ("bin", "../work/a/dist/a.js", "work/a/dist/b.js", "work/a/config/master.key"),
        ("bin", "../work/a/bin/a.js", "work/a/package.json", "work/a/lib/.env"),
        ("bin", "../loose/a.py", "loose/b.py", "loose/taxes.pdf"),
        ("bin", "../a.py", "a.py", "b.py"),
    ] {
        let dir = tempfile::tempdir().unwrap();
        let home = dir.path().canonicalize().unwrap();
        let (folder, program) = (home.join(on_path), home.join(on_path).join("agent"));
        for file in [shown, hidden, "package.json", "work/a/package.json", "python/bin/python"] {
            write(&home.join(file), "");
        }
        script(&home.join("python/bin/python"), "");
        fs::create_dir_all(&folder).unwrap();
        if !target.is_empty() {
            symlink(target, &program).unwrap();
        }
        write(&Route::to(&program).real, &format!("#!{}/python/bin/python -u\n", home.display()));
        let variables = [("HOME", home.clone()), ("PATH", folder), ("HOMEBREW_PREFIX", home.join("brew"))];
        let paths = program_paths(&Environment::from_pairs(variables), std::slice::from_ref(&program), &[]);
        let found = paths.iter().map(|path| (Route::to(path), Kind::Seen(Sight::Found)));
        let mounts = mounts(found.chain([(Route::to(&home), Kind::Seen(Sight::Empty))]).collect());
        let is_hidden = |path: PathBuf| hides(&mounts, &Route::to(&path).real);
        let seen = [program, home.join("python/bin/python"), home.join(shown), home.join(hidden)];
        assert_eq!(seen.map(is_hidden), [false, false, false, true], "{on_path} {target}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_renewed_login_is_carried_out() {
    let dir = tempfile::tempdir().unwrap();
    let [original, copy, secret] = ["original", "copy", "secret"].map(|name| dir.path().join(name));
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    write(&original, r#"{"a":1}"#);
    let mut login = super::copies::FileCopy::new(&original, copy.clone(), &[]).unwrap();
    for written in [r#"{"a":2}"#, r#"{"a":"#, "{}", r#"{"a":3,"https://a.invalid":1}"#] {
        write(&copy, written);
        login.exchange().unwrap();
        assert_eq!(read(&original), r#"{"a":2}"#);
    }

    write(&secret, r#"{"a":"secret"}"#);
    fs::remove_file(&copy).unwrap();
    symlink(&secret, &copy).unwrap();
    assert!(login.exchange().is_err());
    write(&original, r#"{"a":4}"#);
    login.exchange().unwrap();
    assert_eq!(
        [&original, &copy, &secret].map(|it| read(it)),
        [r#"{"a":4}"#, r#"{"a":4}"#, r#"{"a":"secret"}"#]
    );
}

#[test]
fn a_token_in_settings_is_masked_and_a_reference_to_one_stays() {
    let tokens =
        Environment::from_pairs([("GH_TOKEN", "dummy-of-the-forge")]).without_forge_keys().token_test();
    let issued = format!("ghp_{}", "a1B2".repeat(9));
    for (before, token, after) in [
        ("args = ['--key', '", issued.as_str(), "']"),
        ("Bearer ", "dummy-of-the-forge", ""),
        (r#"{"MY_GITHUB_ACCESS_TOKEN": ""#, "dummy-0123", r#""}"#),
        ("GHE_PAT=", "dummy-0123", "\nKEY=dummy-model"),
    ] {
        assert_eq!(
            tokens.masked(&[before, token, after].concat()),
            Some([before, "[hidden]", after].concat())
        );
    }
    assert_eq!(tokens.masked("GH_TOKEN=$OTHER_TOKEN\nconst GH_TOKEN = process.env.GH_TOKEN"), None);
}

#[test]
#[cfg(target_os = "linux")]
fn a_mirror_follows_no_link_and_keeps_its_folders() {
    let dir = tempfile::tempdir().unwrap();
    let [checkout, mirror, hidden] = ["checkout", "mirror", "hidden"].map(|name| dir.path().join(name));
    write(&hidden.join("a"), "secret");
    ["src/a", ".git/a"].iter().for_each(|path| write(&checkout.join(path), "plain"));
    symlink(&hidden, checkout.join("link")).unwrap();
    let make = |from: &Path, to: &Path| crate::platform::sandbox::mirror(from, to, &[".git"]);
    make(&checkout, &mirror).unwrap();

    fs::remove_dir_all(checkout.join("src")).unwrap();
    symlink(&hidden, checkout.join("src")).unwrap();
    assert_eq!(fs::read_to_string(mirror.join("src/a")).unwrap(), "plain");
    assert!(mirror.join("link").is_symlink() && !mirror.join(".git").exists());
    // This is what a swap between listing a folder and opening it comes to.
    assert!(make(&checkout.join("src"), &dir.path().join("swapped")).is_err());
}
