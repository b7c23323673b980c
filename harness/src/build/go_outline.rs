//! Just enough of Go's syntax to find a file's package clause, imports and top-level names.

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Where the package's name ends.
    pub clause_end: Option<usize>,
    /// As written between the quotes.
    pub imports: Vec<String>,
    /// Each with the offset at which it is declared.
    pub names: Vec<(String, usize)>,
}

impl Outline {
    pub fn of(source: &str) -> Outline {
        let mut outline = Outline::default();
        // The keyword of the top-level declaration that is being read.
        let (mut keyword, mut depth, mut in_group, mut previous) = ("", 0usize, false, "\n");
        for (offset, token) in tokens(source) {
            let begins_item = depth == 0 && previous == keyword
                || in_group && depth == 1 && ["(", "\n", ";"].contains(&previous);
            match token {
                "(" | "{" | "[" => {
                    in_group |=
                        token == "(" && depth == 0 && previous == keyword && keyword != "func";
                    depth += 1;
                }
                ")" | "}" | "]" => {
                    depth = depth.saturating_sub(1);
                    in_group &= depth > 0;
                }
                "package" | "import" | "func" | "type" | "var" | "const" if depth == 0 => {
                    keyword = token
                }
                // After a keyword, a line break ends nothing.
                "\n" if previous == keyword => continue,
                _ if keyword == "import" && token.starts_with(['"', '`']) => {
                    outline.imports.push(token.trim_matches(['"', '`']).into())
                }
                _ if begins_item && token.starts_with(is_word) => match keyword {
                    "package" => _ = outline.clause_end.get_or_insert(offset + token.len()),
                    "import" => {}
                    _ => outline.names.push((token.into(), offset)),
                },
                _ => {}
            }
            previous = token;
        }
        outline
    }

    pub fn declaration(&self, name: &str) -> Option<usize> {
        self.names.iter().find(|(declared, _)| declared == name).map(|&(_, offset)| offset)
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, literals, line breaks and single marks, with their offsets; no comments or spaces.
fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    let every = std::iter::from_fn(move || {
        let rest = &source[offset..];
        let first = rest.chars().next()?;
        let through = |closer: &str, from: usize| {
            rest[from..].find(closer).map(|at| from + at + closer.len())
        };
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '/' if rest.starts_with("/*") => through("*/", 2),
            '`' => through("`", 1),
            '"' | '\'' => {
                let mut escaped = false;
                let closes = |character| {
                    let closes = character == '\n' || character == first && !escaped;
                    escaped = character == '\\' && !escaped;
                    closes
                };
                rest[1..].find(closes).map(|at| at + 2)
            }
            _ if is_word(first) => rest.find(|character| !is_word(character)),
            _ => Some(first.len_utf8()),
        };
        let token = (offset, &rest[..length.unwrap_or(rest.len())]);
        offset += token.1.len();
        Some(token)
    });
    every.filter(|(_, token)| {
        !token.starts_with([' ', '\t', '\r', '\u{feff}'])
            && !token.starts_with("//")
            && !token.starts_with("/*")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_strings_methods_and_locals_are_not_declarations() {
        let source = "// package wrong\npackage /* x */ quiz; import \"fmt\"\nimport (\n r `math/rand`\n // \"os\"\n . \"sort\"\n)\n\
            type (\n Helper struct {\n Field int\n }\n Game interface{}\n)\nvar quote, text = '\"', \"func Hidden() \\\" {\"\n\
            func (h Helper) Method() { type Local int }\nfunc\nGuessMyNumber(game Game) string { return \"import\" }";
        let outline = Outline::of(source);
        assert!(source[..outline.clause_end.unwrap()].ends_with("quiz"));
        assert_eq!(outline.imports, ["fmt", "math/rand", "sort"]);
        let names: Vec<&str> = outline.names.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(names, ["Helper", "Game", "quote", "GuessMyNumber"]);
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn any_text_has_an_outline_whose_offsets_are_true(source in r#"(package|func|import|type|[ \n"'`\\/*(){}éx]){0,40}"#) {
            let outline = Outline::of(&source);
            prop_assert!(source.is_char_boundary(outline.clause_end.unwrap_or(0)));
            prop_assert!(outline.names.iter().all(|(name, offset)| source[*offset..].starts_with(name)));
        }
    }
}
