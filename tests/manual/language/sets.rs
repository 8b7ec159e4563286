use super::probe::{sets, values};

#[test]
fn names_and_their_combinations() {
    let table = [
        ("A", "11 22"),
        ("Spot", "12 22"),
        ("cells", "11 12 13 21 22 23"),
        ("A & Spot", "22"),
        ("A | Spot", "11 12 22"),
        ("~Empty", "11 13 22"),
        ("~(A | Spot) & ~B", "21 23"),
        ("at(1, 1) | at(2, 3) | at(3, 3)", "11 23"),
        ("row(2)", "21 22 23"),
        ("column(3)", "13 23"),
        ("row(0) | column(4)", ""),
        ("C", ""),
    ];
    sets("", "A_B/.a.", &table);
}

#[test]
fn a_set_plus_directions() {
    let table = [
        ("A + right", "12"),
        ("A + left", "22"),
        ("A - right", "22"),
        ("A + orthogonal", "12 13 21 22"),
        ("at(1, 2) + diagonal", "21 23"),
        ("A + up + down", "23"),
        ("at(0, 1) + down", "11"),
    ];
    sets("", "A../..A", &table);
}

#[test]
fn a_ray_leaves_out_its_origin_and_ignores_blockers() {
    let table = [
        ("ray(at(1, 1), right)", "12 13 14 15"),
        ("ray(at(1, 5), left * 2)", "11 13"),
        ("ray(at(1, 1), down + right)", "22"),
        ("ray(at(1, 1), up)", ""),
        ("ray(at(1, 1), step(0, 0))", ""),
    ];
    sets("", "A.#../.....", &table);
}

#[test]
fn between_leaves_out_both_ends() {
    let table = [
        ("between(at(1, 4), at(1, 1))", "12 13"),
        ("between(at(1, 1), at(3, 3))", "22"),
        ("between(at(1, 1), at(3, 5))", "23"),
        ("between(at(1, 1), at(2, 3))", ""),
        ("between(at(1, 1), at(1, 2))", ""),
        ("between(at(1, 1), at(1, 1))", ""),
        ("between(at(0, 1), at(5, 1))", "11 21 31"),
    ];
    sets("", "...../...../.....", &table);
}

#[test]
fn a_region_follows_the_very_same_tile() {
    let table = [
        ("region(at(1, 1), orthogonal)", "11 12"),
        ("region(at(1, 1), around)", "11 12 23"),
        ("region(at(1, 2), right)", "12"),
        ("region(at(0, 0), around)", ""),
    ];
    sets("", "AAB/.BA", &table);
    let family = r#"tile Empty "." blank; tile N 1..3"#;
    sets(family, "112", &[("region(at(1, 1), orthogonal)", "11 12")]);
}

#[test]
fn reach_includes_its_seeds() {
    let table = [
        ("reach(A, Empty, orthogonal)", "11 12 21"),
        ("reach(A, Empty, around)", "11 12 14 21 23 24"),
        ("reach(A | B, Empty, right)", "11 12 22 23 24"),
        ("reach(Wall, C, around)", "13"),
        ("reach(C, cells, around)", ""),
    ];
    sets("", "A.#./.B..", &table);
}

#[test]
fn the_ends_of_connected_need_not_be_in_through() {
    let table = [
        ("connected(A, B, Empty, orthogonal)", "true"),
        ("connected(A, C, Empty, orthogonal)", "false"),
        ("connected(A, C, Empty | B, orthogonal)", "true"),
        ("connected(B, C, Wall, orthogonal)", "true"),
        ("connected(A, B, Empty, left)", "false"),
        ("connected(B, A, Empty, left)", "true"),
        ("connected(at(1, 1), at(1, 1), Wall, left)", "true"),
        ("connected(A, Wall, cells, orthogonal)", "false"),
    ];
    values("", "A..BC", &table);
}
