//! The sample project's local branch: three stacks, in a repository of their own.

use std::path::Path;

use git2::{Repository, RepositoryInitOptions, Signature};

use crate::model::{Problem, ProblemCode, Result};

const BRANCH: &str = "gift-cards";
const CODES: &str = r#"const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

export function newCode(): string {
  const letter = () => ALPHABET[Math.floor(Math.random() * ALPHABET.length)];
  return Array.from({ length: 16 }, letter).join("");
}
"#;
const NORMALIZE: &str = r#"
export function normalize(code: string): string {
  return code.replaceAll(/[\s-]/g, "").toUpperCase();
}
"#;
const REDEEM: &str = r#"import { normalize } from "./codes";
import { cards } from "./store";

export async function redeem(code: string, amountDue: number) {
  const card = await cards.findByCode(normalize(code));
  if (!card) return 0;

  const amount = Math.min(card.balance, amountDue);
  await cards.update(card.id, { balance: card.balance - amount });
  return amount;
}
"#;
const TOTAL: &str = r#"export async function total(order: Order) {
  const due = order.lines.reduce((sum, line) => sum + line.price, 0);
  return due;
}
"#;
const TABLE: &str = "CREATE TABLE gift_cards (
  id INTEGER PRIMARY KEY,
  code TEXT NOT NULL UNIQUE,
  balance INTEGER NOT NULL
);
";

/// Leaves a repository that is there already as it is.
pub fn make_sample(dir: &Path) -> Result<()> {
    if dir.join(".git").exists() {
        return Ok(());
    }
    make(dir).map_err(|error| {
        let cause = format!("The sample's branch could not be made: {error}.");
        Problem::new(ProblemCode::Storage, cause, "Reset the sample project.")
    })
}

fn make(dir: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let repo = Repository::init_opts(
        dir,
        RepositoryInitOptions::new().initial_head(BRANCH).external_template(false),
    )?;
    let me = Signature::now("me", "me@sample.invalid")?;
    let commit = |message: &str, files: &[(&str, &str)]| -> Result<_, Box<dyn std::error::Error>> {
        let mut index = repo.index()?;
        for (path, text) in files {
            std::fs::write(dir.join(path), text)?;
            index.add_path(Path::new(path))?;
        }
        index.write()?;
        let (tree, parent) =
            (repo.find_tree(index.write_tree()?)?, repo.head().and_then(|it| it.peel_to_commit()));
        Ok(repo.commit(Some("HEAD"), &me, &me, &format!("{message}\n"), &tree, &Vec::from_iter(&parent))?)
    };
    std::fs::create_dir_all(dir.join("src"))?;
    let start = commit("Add up an order", &[("src/total.ts", TOTAL)])?;
    repo.branch("main", &repo.find_commit(start)?, false)?;
    commit("Add the gift_cards table", &[("gift-cards.sql", TABLE)])?;
    commit("Generate card codes", &[("src/codes.ts", CODES)])?;
    commit("fixup! Generate card codes", &[("src/codes.ts", &format!("{CODES}{NORMALIZE}"))])?;
    let total =
        TOTAL.replace("return due;", "return order.code ? due - (await redeem(order.code, due)) : due;");
    let total = format!("import {{ redeem }} from \"./redeem\";\n\n{total}");
    commit("Redeem a gift card at checkout", &[("src/redeem.ts", REDEEM), ("src/total.ts", &total)])?;
    Ok(repo.find_branch(BRANCH, git2::BranchType::Local)?.set_upstream(Some("main"))?)
}
