//! Which paths may name a file of a repository.

/// Whether a path stays inside the work tree and out of git's own folder, on every file system.
pub fn is_safe_path(path: &str) -> bool {
    let is_name = |name: &str| {
        // Windows ignores a stream's name and trailing dots and spaces, and knows `.git` as `git~1` too.
        let bare = name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']).to_ascii_lowercase();
        !matches!(name, "" | "." | "..") && !matches!(bare.as_str(), ".git" | "git~1")
    };
    let is_relative =
        !std::path::Path::new(path).components().any(|it| matches!(it, std::path::Component::Prefix(_)));
    is_relative && !path.contains('\0') && path.split(['/', '\\']).all(is_name)
}
