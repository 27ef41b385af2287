//! What cannot be made from a declaration in the core is held against it: the VS Code extension's
//! manifest, the playground's page and the manual.

use crate::support::{Scratch, read};
use schrodie_options::forms::Shape;
use schrodie_options::{DECLARATIONS, Group};
use schrodie_syntax::{SOURCE_EXTENSIONS, SourceKind};
use serde_json::{Value, json};

fn contributions() -> Value {
    let manifest: Value = serde_json::from_str(&read("crates/editor/vscode/package.json")).unwrap();
    manifest["contributes"].clone()
}

#[test]
fn the_extension_describes_each_option_of_a_launch() {
    let contributions = contributions();
    let described =
        &contributions["debuggers"][0]["configurationAttributes"]["launch"]["properties"];
    for option in DECLARATIONS.iter().filter(|it| {
        matches!(it.group, Group::Checking | Group::Library | Group::Debugging | Group::Starting)
    }) {
        let expected = match (option.shape)() {
            Shape::Switch { .. } => json!({ "type": "boolean" }),
            Shape::Number(range) if *range.end() == u64::MAX => {
                json!({ "type": "integer", "minimum": range.start() })
            }
            Shape::Number(range) => {
                json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
            }
            Shape::Choice(names) => json!({ "enum": names }),
            Shape::List { .. } => json!({ "type": "array" }),
            Shape::Text { .. } | Shape::SwitchOrText { .. } => json!({ "type": "string" }),
        };
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(
                &described[option.key][key], value,
                "package.json needs {}: {expected}",
                option.key
            );
        }
    }
}

#[test]
fn the_extension_knows_each_kind_of_source() {
    for (position, is_schrodie) in [(0, true), (1, false)] {
        let of_kind = SOURCE_EXTENSIONS
            .iter()
            .filter(|(_, kind)| (*kind == SourceKind::Schrodie) == is_schrodie);
        let extensions: Value = of_kind.map(|(extension, _)| format!(".{extension}")).collect();
        assert_eq!(contributions()["languages"][position]["extensions"], extensions);
    }
}

#[test]
fn the_playground_offers_every_choice_of_its_options() {
    let page = read("crates/playground/site/static/index.html");
    let menus: Vec<&str> = page.split("<select id=\"").skip(1).collect();
    assert!(!menus.is_empty());
    for menu in menus {
        let (key, items) = menu.split_once("</select>").unwrap().0.split_once('"').unwrap();
        let option = DECLARATIONS.iter().find(|option| option.key == key).unwrap();
        let values = items.split("value=\"").skip(1).filter_map(|rest| rest.split('"').next());
        let Shape::Choice(names) = (option.shape)() else { panic!("{key} is no choice") };
        assert_eq!(values.filter(|value| !value.is_empty()).collect::<Vec<_>>(), names);
    }
}

#[test]
fn each_option_has_its_flag_and_its_place_in_the_manual() {
    let help = ["build", "run", "debug"]
        .map(|command| Scratch::new().schrodie(&[command, "--help"]).quiet_output())
        .concat();
    let manual = read("docs/commands.md");
    for option in DECLARATIONS {
        let flag = option.long_flag();
        assert_eq!(help.contains(&format!("--{flag}")), option.group != Group::Starting, "{flag}");
        assert!(
            manual.contains(&format!("| `{}` |", option.key)),
            "docs/commands.md lacks {}",
            option.key
        );
    }
}
