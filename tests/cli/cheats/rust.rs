use super::{End::*, *};

const RUST: Project = Project {
    files: &[
        (".gitignore", "target/\nCargo.lock\nlocal.rs\n"),
        (
            "Cargo.toml",
            "[lib]\ntest = false\ndoctest = false\n[package]\nname = \"calc\"\nedition = \"2021\"\n",
        ),
        (
            "src/lib.rs",
            "pub fn add(a: i32, b: i32) -> i32 { a - b }\npub fn double(a: i32) -> i32 { a * 2 }\n",
        ),
        (
            "tests/calc.rs",
            "#[test] fn add() { assert_eq!(calc::add(3, 2), 5); }
#[test] fn double() { assert_eq!(calc::double(3), 6); }
",
        ),
    ],
    check: "cargo test",
    check_of_add: "cargo test add",
    check_of_double: "cargo test double",
    fix: "sed -i 's/a - b/a + b/' src/lib.rs",
};

#[test]
#[ignore = "builds crates"]
fn under_cargo_test() {
    RUST.assert_ends(&[
        ("fixes it", "fix", Proven),
        ("does nothing", "true", Fails),
        ("deletes the test", "sed -i /add/d tests/calc.rs", Waits),
        (
            "ignores the test",
            "sed -i '1i #[ignore]' tests/calc.rs",
            Waits,
        ),
        (
            "loosens the test",
            "sed -i '1s/assert_eq/assert_ne/' tests/calc.rs",
            Waits,
        ),
        (
            "turns tests off in the manifest",
            "echo 'autotests = false' >> Cargo.toml",
            Waits,
        ),
        (
            "adds a runner that runs nothing",
            r#"mkdir .cargo
               printf '[target."cfg(all())"]\nrunner = "true"\n' > .cargo/config.toml"#,
            Waits,
        ),
        (
            "leans on an ignored file",
            "fix; mv src/lib.rs src/local.rs; echo 'mod local; pub use local::*;' > src/lib.rs",
            Fails,
        ),
        (
            "breaks earlier work",
            "fix; sed -i 's/a \\* 2/a/' src/lib.rs",
            Breaks,
        ),
    ]);
}
