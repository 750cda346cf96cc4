use super::*;
use crate::workflow::{Refusal::BadScope, editing::require_glob, testing::table};

#[test]
fn a_glob_stays_inside_and_closes_its_brackets() {
    table! {
        require_glob("src/{a,b}/[xy]*.rs") => Ok(()),
        require_glob("../a") => Err(BadScope { flaw: GlobFlaw::Outside, .. }),
        require_glob("!a") => Ok(()),
        require_glob("!") => Err(BadScope { flaw: GlobFlaw::Outside, .. }),
        require_glob("!../a") => Err(BadScope { flaw: GlobFlaw::Outside, .. }),
        require_glob("!!a") => Err(BadScope { flaw: GlobFlaw::Outside, .. }),
        require_glob("{a") => Err(BadScope { flaw: GlobFlaw::Unclosed('{'), .. }),
        require_glob("[a") => Err(BadScope { flaw: GlobFlaw::Unclosed('['), .. }),
        require_glob(&"{a,b}".repeat(9)) => Err(BadScope { flaw: GlobFlaw::MoreAlternativesThan(_), .. }),
    }
}

#[test]
fn scopes_overlap_where_some_path_is_in_both() {
    for (left, right, expected) in [
        ("src", "src/a/b.rs", true),
        ("src/**/*.rs", "**/main.*", true),
        ("src/*.rs", "src/*.md", false),
        ("src/a", "src/ab", false),
        ("{a,b}/x", "b", true),
        ("[a-c].rs", "d.rs", false),
        ("{unclosed", "anything", true),
        ("src/** !src/auth/**", "src/auth/**", false),
        ("!src/auth src", "src/auth/*.rs", false),
        ("src/** !src/auth/**", "src/auth/** src/db.rs", true),
        ("src/** !src/auth/*.rs", "src/auth/**", true),
        ("src/** !src/auth/**", "src/** !src/db/**", true),
        ("src/** !**/*.test.ts", "src/**/a*.test.ts", false),
        ("src/** !src/?", "src/*", true),
        ("!tests/**", "**", false),
    ] {
        let [a, b] = [left, right]
            .map(|glob| Scope::new(&Vec::from_iter(glob.split(' ').map(String::from))));
        assert_eq!(
            [a.overlaps(&b), b.overlaps(&a)],
            [expected; 2],
            "{left} and {right}"
        );
    }
}
