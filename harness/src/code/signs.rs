//! Which players a file holds, and what they seem to do. It is told from the text, so it needs no compiler.

use super::{Code, Fingerprint, Language};
use crate::rules::Role;

const READS_INPUT: [&str; 8] =
    ["input(", "input (", "= input", "=input", "stdin", "open(0", "read(0", "fileinput"];

/// How strongly a file's text suggests that it holds the player of one role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    #[default]
    None,
    /// The file only names the player, as a test that calls it does.
    Mentions,
    /// It is a program, which may also be a tool of the student's.
    Runs,
    /// It is a library, which may have been built from a source beside it.
    Exports,
    Defines,
}

/// A file's claim on each role. A file that cannot be read claims none.
#[derive(Clone, Default)]
pub struct Signs {
    solver: Claim,
    guesser: Claim,
    auditor: Claim,
    /// It has a `main` or, in Python, reads its input.
    pub is_program: bool,
    pub fingerprint: Option<Fingerprint>,
}

impl Signs {
    pub fn of(code: &Code) -> Signs {
        let text = code.text();
        let (solver, guesser, auditor) = match code.language {
            Language::Python => python(&text),
            Language::Java => Default::default(),
            language => {
                let [solver, guesser] = match language {
                    Language::Go => ["GuessMyNumber", "GuessGenerator"],
                    Language::Rust if text.contains("export_") => {
                        ["export_solver", "export_guesser"]
                    }
                    _ => ["gj_solve_v1", "gj_guesser_next_v1"],
                };
                (compiled(&text, solver, language), compiled(&text, guesser, language), Claim::None)
            }
        };
        let is_program = match code.language {
            Language::Python => reads_input(&text),
            Language::Library => text.contains("main\0"),
            _ => text.contains("main(") || text.contains("main ("),
        };
        Signs { solver, guesser, auditor, is_program, fingerprint: Some(code.fingerprint()) }
    }

    pub fn claim(&self, role: Role) -> Claim {
        match role {
            Role::Solver => self.solver,
            Role::Guesser => self.guesser,
            Role::Auditor => self.auditor,
        }
    }

    /// Its claim on a problem that takes programs. Where it defines a function, its `main` only
    /// tries that out.
    pub fn claim_as_program(&self, language: Language) -> Claim {
        if !self.is_program || self.best_claim() == Claim::Defines {
            Claim::None
        } else if language == Language::Library {
            Claim::Mentions
        } else {
            Claim::Runs
        }
    }

    pub fn best_claim(&self) -> Claim {
        self.solver.max(self.guesser).max(self.auditor)
    }
}

/// Whether a build would find the function of this role. Unlike a `Claim`, this is false wherever
/// the definition may lie in a comment, a string or an `#if`.
pub fn surely_has_function(code: &Code, role: Role) -> bool {
    let claim = Signs::of(code).claim(role);
    if code.language == Language::Library {
        return claim == Claim::Exports;
    }
    if claim != Claim::Defines {
        return false;
    }
    let text = code.text();
    let enclosures: &[_] = match code.language {
        Language::Python => &[("\"\"\"", "\"\"\""), ("'''", "'''"), ("#", "\n")],
        _ => &[("//", "\n"), ("/*", "*/"), ("#if", "#endif")],
    };
    let bare = without(enclosures, &text);
    Signs::of(&Code { language: code.language, bytes: bare.into() }).claim(role) == Claim::Defines
}

/// Old C often has one. It then returns whatever is left in a register.
pub fn has_void_main(source: &str) -> bool {
    let bare = without(&[("//", "\n"), ("/*", "*/")], source);
    let words: Vec<&str> = bare
        .split(|letter: char| letter.is_whitespace() || letter == '(')
        .filter(|word| !word.is_empty())
        .collect();
    let declares =
        |kind: &str| words.windows(2).any(|pair| pair[0].ends_with(kind) && pair[1] == "main");
    declares("void") && !declares("int")
}

/// The text with a line end in place of all that lies between such a pair of marks.
fn without(enclosures: &[(&str, &str)], text: &str) -> String {
    let mut bare = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        match enclosures.iter().find(|(open, _)| rest.starts_with(open)) {
            Some((open, close)) => {
                rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
                bare.push('\n');
            }
            None => {
                bare.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    bare
}

/// Good enough for advice, but for no verdict. Python needs no sign, since its error tells.
pub fn opens_a_file(code: &Code) -> bool {
    let signs: &[&str] = match code.language {
        Language::C | Language::Cpp => {
            &["fopen(", "freopen(", " open(", "=open(", "(open(", "ifstream", "ofstream"]
        }
        Language::Rust => &["File::open", "File::create", "fs::read", "fs::write"],
        Language::Go => &["os.Open", "os.Create", "ReadFile(", "WriteFile("],
        Language::Java => &["new File", "Files."],
        Language::Library => &["\0fopen", "basic_ifstream"],
        Language::Python => &[],
    };
    let text = code.text();
    signs.iter().any(|sign| text.contains(sign))
}

/// Whether it seems to take random numbers from elsewhere than the player seed. This too is for advice.
pub fn draws_from_the_system(code: &Code) -> bool {
    let signs: &[&str] = match code.language {
        Language::C | Language::Cpp | Language::Library => {
            &["getrandom", "getentropy", "arc4random", "random_device"]
        }
        Language::Rust => &["RandomState", "HashMap", "HashSet"],
        Language::Go => &["math/rand/v2", "crypto/rand"],
        Language::Java => &["Random()", "Math.random"],
        Language::Python => &["Random()", "seed()", "urandom", "import secrets", "from secrets"],
    };
    let text = code.text();
    signs.iter().any(|sign| text.contains(sign))
}

impl Claim {
    fn new(mentions: bool, defines: bool) -> Claim {
        if defines {
            Claim::Defines
        } else if mentions {
            Claim::Mentions
        } else {
            Claim::None
        }
    }
}

fn reads_input(python: &str) -> bool {
    READS_INPUT.iter().any(|sign| python.contains(sign))
}

/// The claims as a solver, a guesser and an auditor.
fn python(text: &str) -> (Claim, Claim, Claim) {
    let defines = |name: &str| {
        text.lines().any(|line| {
            let (start, next) = match line.strip_prefix("def ") {
                Some(function) => (function, '('),
                None => (line, '='),
            };
            start.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(next))
        })
    };
    let claim = |name| Claim::new(text.contains(name), defines(name));
    // With no parameter, this is no solver but a program's own routine.
    let is_routine = text.contains("def guess_my_number()") && reads_input(text);
    let solver = if is_routine { Claim::None } else { claim("guess_my_number") };
    let auditor = claim("guess_generator_iterator");
    // A guesser may have any name, but unlike most generators it reads what it is sent.
    let reads_replies = ["= yield", "=yield", "(yield"].iter().any(|sign| text.contains(sign));
    // So does a program's recursion under this well-known decorator.
    let reads_replies = reads_replies && !text.contains("@bootstrap");
    let guesser = Claim::new(text.contains("yield"), reads_replies || defines("guess_generator"));
    if auditor == Claim::Defines {
        // An auditor may hold a player to try itself on.
        return (solver.min(Claim::Mentions), guesser.min(Claim::Mentions), auditor);
    }
    (solver, guesser, auditor)
}

/// A definition is the name, its parameters and a body; or in Rust, the macro.
fn compiled(text: &str, name: &str, language: Language) -> Claim {
    if language == Language::Library {
        return if text.contains(name) { Claim::Exports } else { Claim::None };
    }
    let is_definition = |(at, _): (usize, &str)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let rest = text[at + name.len()..].trim_start();
        match language {
            _ if line.contains("//") => false,
            Language::Go => line.trim() == "func",
            _ if rest.starts_with('!') => true,
            _ => rest.starts_with('(') && rest.matches([';', '{']).next() == Some("{"),
        }
    };
    // The bound keeps a file that is nothing but the name from taking long.
    Claim::new(text.contains(name), text.match_indices(name).take(100).any(is_definition))
}

#[test]
fn only_a_definition_defines() {
    use Claim::{Defines, Mentions};
    use Language::*;
    for (language, text, role, claim) in [
        (Python, "\u{feff}def guess_my_number (game): pass", Role::Solver, Defines),
        (Python, "guess_my_number = search", Role::Solver, Defines),
        (Python, "from main import guess_my_number", Role::Solver, Mentions),
        (Python, "# def guess_my_number(game):", Role::Solver, Mentions),
        (Python, "def mine(low, high):\n  reply = yield low", Role::Guesser, Defines),
        (Python, "def fixture():\n  yield 1", Role::Guesser, Mentions),
        (C, "void gj_solve_v1(const gj_game *game)\n{", Role::Solver, Defines),
        (C, "int main() { gj_solve_v1(&game); if (1) {} }", Role::Solver, Mentions),
        (Go, "func GuessMyNumber(game Game) string {", Role::Solver, Defines),
        (Go, "\tprintln(GuessMyNumber(game))", Role::Solver, Mentions),
        (Rust, "guessjudge_api::export_guesser!(Mine);", Role::Guesser, Defines),
        (Rust, "guessjudge_api::export_guesser!(Mine);", Role::Solver, Claim::None),
        (Library, "gj_solve_v1() {", Role::Solver, Claim::Exports),
    ] {
        assert_eq!(Signs::of(&Code { language, bytes: text.into() }).claim(role), claim, "{text}");
    }
}

#[test]
fn a_function_in_a_comment_is_not_sure() {
    let is_sure = |language, text: &str| {
        surely_has_function(&Code { language, bytes: text.into() }, Role::Solver)
    };
    let function = "void gj_solve_v1(const gj_game *game) {}";
    assert!(is_sure(Language::C, &format!("/* A solver. */\n{function}")));
    assert!(!is_sure(Language::C, &format!("/*\n{function}\n*/")));
    assert!(!is_sure(Language::C, &format!("#if 0\n{function}\n#endif")));
    assert!(is_sure(Language::Python, "'''A solver.'''\ndef guess_my_number(game): pass"));
    assert!(!is_sure(Language::Python, "'''\ndef guess_my_number(game): pass\n'''"));
}
