//! Cuts one operation, with the fragments that it uses, out of the `.graphql` files.

const SOURCES: [&str; 4] = [
    include_str!("graphql/queries.graphql"),
    include_str!("graphql/mutations.graphql"),
    include_str!("graphql/merging.graphql"),
    include_str!("graphql/fragments.graphql"),
];

/// GitHub refuses a fragment that is not used, so a request cannot carry the files whole.
pub fn document(operation: &str) -> String {
    let mut text = String::new();
    let mut names = vec![operation];
    let mut done = 0;
    while let Some(name) = names.get(done).copied() {
        for line in definition(name) {
            for fragment in line.split("...").skip(1).map(leading_name) {
                if !fragment.is_empty() && !names.contains(&fragment) {
                    names.push(fragment);
                }
            }
            text.push_str(line);
            text.push('\n');
        }
        done += 1;
    }
    text
}

/// An operation on `nodes(ids: $ids)`, with that field `times` over: `$ids0` is answered in `nodes0`, and so on.
pub fn repeated(operation: &str, times: usize) -> String {
    let each = |text: &str| (0..times).map(|nth| text.replace('#', &nth.to_string())).collect::<Vec<_>>();
    let line = |line: &str| match line.contains("nodes(ids: $ids)") {
        true => each(&line.replace("nodes(ids: $ids)", "nodes#: nodes(ids: $ids#)")).join("\n"),
        false => line.replace("$ids: [ID!]!", &each("$ids#: [ID!]!").join(", ")),
    };
    document(operation).lines().map(line).collect::<Vec<_>>().join("\n")
}

/// An operation whose last field is `node(id: $id)`, with that field `times` over: `$id0` is answered in `node0`.
/// A variable `$idHead` that is declared next to it becomes `$id0Head`.
pub fn for_each_node(operation: &str, times: usize) -> String {
    let whole = document(operation);
    let start = whole.find("  node(id: $id)").unwrap_or_default();
    let end = whole.find("\n}\n").unwrap_or(start);
    let each = |text: &str| {
        let numbered =
            |nth| text.replace("$id", &format!("$id{nth}")).replace("node(", &format!("node{nth}: node("));
        (0..times).map(numbered).collect::<Vec<_>>()
    };
    let own = Some("$id: ID!, $idHead: String!").filter(|both| whole.contains(both)).unwrap_or("$id: ID!");
    let head = whole[..start].replace(own, &each(own).join(", "));
    format!("{head}{}{}", each(&whole[start..end]).join("\n"), &whole[end..])
}

/// A definition starts and ends at the left margin, and everything inside it is indented.
fn definition(name: &str) -> impl Iterator<Item = &'static str> {
    let starts = move |line: &str| {
        line.split_once(' ').is_some_and(|(keyword, rest)| {
            matches!(keyword, "query" | "mutation" | "fragment") && leading_name(rest) == name
        })
    };
    let lines = SOURCES.into_iter().flat_map(str::lines);
    lines.skip_while(move |line| !starts(line)).take_while(|line| *line != "}").chain(["}"])
}

fn leading_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operation_brings_each_fragment_that_it_uses_once() {
        let text = document("OneThread");
        let heads = text.lines().filter(|line| !line.starts_with([' ', '}']));
        let names: Vec<_> = heads.map(|line| leading_name(line.split_once(' ').unwrap().1)).collect();
        assert_eq!(names, ["OneThread", "WholeThread", "More", "ThreadComment", "Who"]);
        assert_eq!(text.matches('{').count(), text.matches('}').count());
    }
}
