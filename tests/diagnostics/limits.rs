//! Past a limit comes one short refusal; at a limit, nothing overflows a small stack.

use qimen::{Game, Source, Spec};

use super::workspace::{SOUND, workspace};
use crate::program::Folder;

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// A chain of `let`s, each made from the one before.
fn layers(count: usize, body: &str) -> String {
    let layer = |n: usize| format!("let a{n} = {}", body.replace('a', &format!("a{}", n - 1)));
    format!("let a0 = rows\n{}limit a{count}", lines(count, layer))
}

fn else_ifs(count: usize) -> String {
    format!("action x {{ {} {{ }} }}", "if no Wall { }\nelse ".repeat(count))
}

#[test]
fn past_a_limit_comes_one_short_refusal() {
    let doubling = |n: usize| format!("let f{n}(x) = f{0}(f{0}(x))", n - 1);
    let specs = [
        format!("limit {}", nested("(", "1", ")", 100_000)),
        format!("limit {}", nested("(\n", "1", ")\n", 100_000)),
        format!("limit {}", "(\n".repeat(100_000)),
        format!("action x {{ {} }}", nested("repeat {\n", "", "}\n", 50_000)),
        format!("limit {}1", "1 + ".repeat(1_000_000)),
        format!("limit {}1", "1 +\n".repeat(100_000)),
        format!("limit {}1", "-\n".repeat(100_000)),
        format!("limit {}", nested(&format!("{}(\n", "- ".repeat(900)), "1", ")", 150)),
        format!("goal {}Coin{}", "all ".repeat(1_500), " on Coin".repeat(1_500)),
        format!("output {{ move \"{{{}}}\" }}", nested("(", "1", ")", 9_000)),
        format!("# {}", "x".repeat(100_000)),
        else_ifs(201),
        else_ifs(50_000),
        layers(60, "a + a"),
        layers(101, "a"),
        layers(90, "a + 1 + 1 + 1 + 1 + 1 + 1 + 1"),
        format!("let f0(x) = x + x\n{}limit f40(rows)", lines(40, doubling)),
        format!("let f0(x) = x\n{}limit f40(rows)", lines(40, doubling)),
        format!("goal {}", nested("1 < (if ", "no Coin", " then 1 else 2) < 3", 60)),
        lines(3_000, |n| format!("action a{n} {{}}\nreaction r{n} after move {{}}")),
        lines(200, |n| format!("tile T{n} \"t{n}\"")),
        format!("action x({}) {{}}", lines(100, |n| format!("p{n}: cells,"))),
        format!("action x along up {{ {0} -> {0} }}", "Coin ".repeat(201)),
    ];
    for (index, spec) in specs.iter().enumerate() {
        let run = workspace().with("a.rules", format!("{SOUND}{spec}\n")).qimen("check a.rules");
        assert!(
            run.stderr.starts_with("too-large\n") && run.stderr.len() < 1_500,
            "{index}: {}",
            run.stderr
        );
        assert_eq!(
            (run.status, run.stderr.matches('×').count()),
            (1, 1),
            "{index}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_long_chain_of_extends_is_refused() {
    let link = |workspace: Folder, n: usize| {
        workspace.with(&format!("{n}.rules"), format!("extends \"{}\"", n - 1))
    };
    let workspace = (1..=65).fold(workspace().with("0.rules", SOUND), link);
    assert_eq!(workspace.findings("64.rules").len(), 0);
    assert_eq!(workspace.findings("65.rules")[0]["code"], "too-large");
}

#[test]
fn a_binary_file_and_a_huge_number_are_refused() {
    let workspace = workspace()
        .with("binary", (0..=255).cycle().take(100_000).collect::<Vec<u8>>())
        .with("a.rules", format!("{SOUND}limit {}", "9".repeat(400)));
    assert_eq!(workspace.findings("binary")[0]["code"], "not-text");
    assert_eq!(workspace.findings("a.rules")[0]["code"], "overflow");
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    for line in [
        "goal no X{}",
        "goal = {}",
        "// {}",
        "} {}",
        "tile Coin \"{}\"",
        "drop let x{}",
        "const x{} = 1",
    ] {
        let spec = lines(1_000, |n| line.replace("{}", &n.to_string()));
        let findings = workspace().with("a.rules", format!("{SOUND}{spec}")).findings("a.rules");
        assert_eq!(findings.len(), 51, "{line}");
        assert_eq!(findings[50]["message"], "there are more than these 50");
    }
}

#[test]
fn at_the_limits_a_spec_runs_on_a_small_stack() {
    let deep_sum = format!("rows{}", " + 1".repeat(495));
    let specs = [
        format!("limit {}", nested("(", "rows", ")", 199)),
        format!("limit {}", nested("abs(", "rows", ")", 199)),
        format!("limit {deep_sum}"),
        format!("never {}no Walker", "not ".repeat(590)),
        format!("never no Coin{}", " + up".repeat(495)),
        format!("never {}no Walker", "all i in 1..1: ".repeat(590)),
        format!("limit max({})", lines(5_000, |_| "rows,".into())),
        format!("action x {{ {} }}", nested("for i in 1..1 { ", "require a98 > 0", " }", 198))
            + "\n"
            + &layers(98, "a + 1 + 1 + 1 + 1 + 1"),
        format!(
            "input {{ grid; {} }}",
            nested("if rows > 0 { ", &format!("require {deep_sum} > 0"), " }", 198)
        ),
        format!("action x along up {{ {0} -> {0} }}", "Coin ".repeat(200)),
        else_ifs(199),
    ];
    for (index, spec) in specs.into_iter().enumerate() {
        let play = move || {
            let spec = Spec::parse(&Source::new("a.rules", format!("{SOUND}{spec}\n")));
            let spec = spec.unwrap_or_else(|error| panic!("{index}: {error}"));
            let input = spec.read(&Source::new("board", "A.o")).unwrap();
            Game::new(&input.puzzles[0]).moves().unwrap().len()
        };
        let moves =
            std::thread::Builder::new().stack_size(2 << 20).spawn(play).unwrap().join().unwrap();
        assert!(moves <= 2, "{index}: {moves} moves");
    }
}
