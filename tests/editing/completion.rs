use serde_json::json;

use super::client::position;
use super::session;

const BASE: &str = r#"tile Floor "." blank
tile 人 "@"
mark Exit
mark Toll 0..9
const most = 3
let knight = symmetric(1, 2)
layout start "@."
action jump(p: 人, d: knight) { move p, p + d }
goal all 人 on Exit
limit most
"#;

#[test]
fn each_place_offers_what_can_stand_there() {
    let (mut client, _folder) = session(&[("a.rules", ""), ("base.rules", BASE)]);
    for (text, offered, withheld) in [
        ("‸", "tile piece goal replace", "leap 人 becomes up"),
        ("ti‸le Rock \"r\"", "tile ties", "blank"),
        ("tile ‸", "", "人 tile blank"),
        ("tile Rock \"🪨\" ‸", "blank rigid", "tile 人"),
        ("piece ‸", "人", "most leap up"),
        ("piece 人 { ‸ }", "leap slide glide hop", "tile 人 onto"),
        ("piece 人 {\n  leap ‸", "orthogonal knight symmetric up", "人 Exit most leap onto"),
        ("piece 人 {\n  leap up ‸\n}", "onto within costs if", "人 leap up"),
        ("piece 人 { leap up onto ‸ }", "Floor Exit row", "up most"),
        ("piece 人 { leap up if ‸ }", "from to dir 人 count not some", "leap onto captured p"),
        ("piece 人 { leap up if to.‸ }", "row col tile Toll", "width Exit 人"),
        ("piece 人 { leap up if dir.r‸ }", "row col", "tile Toll"),
        ("action a along up { 人 ‸", "Floor Exit _", "up most leap"),
        (
            "action a(格: cells) {\n  let x = 1\n  for c in 人 {\n    ‸\n  }\n}",
            "格 x c swap if for",
            "read grid from tile not",
        ),
        (
            "action a(格: cells) {\n  for c in 人 { }\n  格 becomes ‸\n}",
            "Floor 格",
            "c up most Exit",
        ),
        ("action a(c: cells) { c ‸ }", "becomes gains cycles", "Floor"),
        ("action a(c: cells) { c gains ‸ }", "Exit Toll", "Floor"),
        ("reaction r after capture of 人 { if ‸", "to captured p d", "from"),
        ("let f(a, b) = a +\n  ‸", "a b most", "tile p"),
        ("goal \"🏁\" all c in Exit: ‸", "c 人 rows", "length from start"),
        ("goal matches ‸", "start", "人 rows"),
        ("minimize ‸", "length cost uses", "total"),
        ("minimize uses(‸", "jump", "人 length all"),
        ("input { ‸ }", "read grid cases require board", "tile leap"),
        ("input { grid ‸ }", "spaced inline Toll", "人 becomes"),
        ("output { ‸ }", "move solved joined", "read 人"),
        ("output { move ‸", "jump", "人"),
        ("output { move \"👣{‸}\" }", "p d", "moves from"),
        ("output { move \"{p.‸", "row col", "p"),
        ("output { move \"{p: ‸}\" }", "chess", "moves"),
        ("output { solved \"{length} {m‸}\" }", "moves length board", "p"),
        ("output { solved \"{length} m‸\" }", "", "moves"),
        ("example \"a\" { expect ‸ }", "solved impossible board", "input 人"),
        ("look 人 ‸", "red grey", "Floor"),
        ("glyph \"x\" = Floor on ‸", "Exit", "Floor"),
        ("drop ‸", "action limit", "piece"),
        ("drop action ‸", "jump", "人"),
        ("replace let ‸", "knight", "most"),
        ("# goal ‸", "", "人 tile"),
        ("piece 人 {\ngoal (1 +\nnever ‸", "some 人", "leap from"),
    ] {
        let text = format!("extends \"base\"\n{text}\n");
        client.change("a.rules", &text.replace('‸', ""));
        let params = json!({"position": position(text.split('‸').next().unwrap())});
        let items = client.ask("completion", "a.rules", params).unwrap();
        let labels: Vec<_> =
            items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect();
        assert!(offered.split_whitespace().all(|it| labels.contains(&it)), "{text}{labels:?}");
        assert!(withheld.split(' ').all(|it| !labels.contains(&it)), "{text}{labels:?}");
        assert_eq!(labels.is_empty(), offered.is_empty(), "{text}{labels:?}");
    }
}

#[test]
fn an_offer_replaces_the_word_at_the_cursor() {
    let (mut client, _folder) =
        session(&[("a.rules", "extends \"ba\"\ngoal \"🏁\" no 人们 & Exit"), ("base.rules", BASE)]);
    for (place, label) in [("\"ba‸\"", "base.rules"), ("人‸们", "人")] {
        let items = client.ask_at("completion", "a.rules", place);
        let item = items.as_array().unwrap().iter().find(|it| it["label"] == label).unwrap();
        client.apply("a.rules", &json!([item["textEdit"]]));
    }
    assert_eq!(client.text("a.rules"), "extends \"base.rules\"\ngoal \"🏁\" no 人 & Exit");
}
