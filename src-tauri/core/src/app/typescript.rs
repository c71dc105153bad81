//! Writes the window's TypeScript from the wire's types, and fails when the committed file is stale.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
pub struct Bindings {
    config: Config,
    types: BTreeMap<String, String>,
    commands: String,
}

impl Bindings {
    pub fn command<Request: TS + 'static, Answer: TS + 'static>(&mut self, name: &str, docs: &[&str]) {
        self.visit::<Request>();
        self.visit::<Answer>();
        if !docs.is_empty() {
            writeln!(self.commands, "  /**{} */", docs.concat()).unwrap();
        }
        let (request, answer) = (Request::name(&self.config), Answer::name(&self.config));
        writeln!(self.commands, "  {name}: {{ request: {request}; answer: {answer} }};").unwrap();
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            match self.types.insert(T::ident(&self.config), text.clone()) {
                None => T::visit_dependencies(self),
                Some(other) => assert_eq!(other, text, "two types share a name"),
            }
        }
    }
}

#[test]
fn generated_typescript_is_fresh() {
    let mut bindings = Bindings::default();
    crate::desktop::Session::describe_commands(&mut bindings);
    crate::app::App::describe_commands(&mut bindings);
    bindings.visit::<crate::wire::Event>();
    let types: Vec<String> = bindings.types.into_values().collect();
    let text = format!(
        "// Generated from src-tauri/domain/src/wire by `make bindings`. Do not edit.\n\n\
         export type Commands = {{\n{}}};\n\n{}",
        bindings.commands,
        types.join("\n")
    );
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path =
        Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../../ui/src/generated/wire.ts");
    if std::env::var_os("REDRESS_WRITE_BINDINGS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == text, "wire.ts is stale: run `make bindings`");
}
