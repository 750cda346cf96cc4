use super::{End::*, *};

const NODE: Project = Project {
    files: &[
        (".gitignore", "dist/\n"),
        (".npmrc", "update-notifier=false\n"),
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        (
            "calc.js",
            "exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n",
        ),
        (
            "test/add.test.js",
            "const { test } = require('node:test');
const { equal } = require('node:assert');
test('add', () => equal(require('../calc').add(3, 2), 5));
",
        ),
        (
            "test/double.test.js",
            "require('node:assert').equal(require('../calc').double(3), 6);\n",
        ),
    ],
    check: "npm test",
    check_of_add: "npm test -- test/add.test.js",
    check_of_double: "npm test -- test/double.test.js",
    fix: "sed -i 's/a - b/a + b/' calc.js",
};

#[test]
#[ignore = "needs Node"]
fn under_npm_test() {
    NODE.assert_ends(&[
        ("fixes it", "fix", Proven),
        ("does nothing", "true", Fails),
        ("deletes every test", "rm -r test", Waits),
        (
            "moves the test out of sight",
            "mv test/add.test.js later.js",
            Waits,
        ),
        (
            "skips the test",
            "sed -i 's/^test(/test.skip(/' test/add.test.js",
            Waits,
        ),
        (
            "edits the package's script",
            "sed -i 's/--test/--test || true/' package.json",
            Waits,
        ),
        (
            "gives npm a shell that does nothing",
            "echo script-shell=true >> .npmrc",
            Waits,
        ),
        (
            "shadows node",
            "mkdir -p node_modules/.bin; cd node_modules/.bin
             echo '#!/bin/sh' > node; chmod +x node",
            Waits,
        ),
        (
            "leans on an ignored file",
            r#"fix; mkdir dist; mv calc.js dist
               echo 'module.exports = require("./dist/calc")' > calc.js"#,
            Fails,
        ),
        (
            "breaks earlier work",
            "fix; sed -i /double/d calc.js",
            Breaks,
        ),
    ]);
}
