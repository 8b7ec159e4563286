//! `push` on rules that are not Sokoban's. Each level has homes that must be filled in order, and far
//! too many positions to go through.

use crate::{outcome, qimen, solve};

const TILES: &str = r##"
    tile Floor " " blank; tile Wall "#"; tile Crate "$"; tile Porter "@"
    mark Bay; glyph "." = Floor on Bay"##;

/// The only way to the bays is by the door.
const STORE: &str = "\
#################
#....###        #
#....### $ $ $  #
#....      $  $ #
####   # $  # $ #
########  $ $   #
######## $ $  $ #
########   @    #
#################
";

/// The solver's knowledge shows in how few positions it needs.
#[track_caller]
fn assert_pushed(spec: &str, level: &str) {
    let case = solve("--solver push", spec, level);
    assert_eq!(case["verdict"], "solved", "{case}");
    assert!(case["positions"].as_u64().unwrap() < 20_000, "{case}");
}

fn pushing(dirs: &str) -> String {
    format!(
        "{TILES}
        let Ways = {dirs}
        action step along Ways {{ Porter Floor -> Floor Porter; Porter Crate Floor -> Floor Porter Crate }}
        goal all Crate on Bay"
    )
}

/// A room in which a crate can be turned wherever it is.
const YARD: &str = "\
##################
#      ##        #
# .... ## $ $ $  #
# ....      $  $ #
# ....    $  # $ #
#      ##  $ $   #
######### $ $  $ #
#########   @    #
##################
";

/// The porter needs room behind each bay.
const GALLERY: &str = "\
###################
#       #         #
# ..... #  $ $ $  #
#     . #    $  $ #
# ...      $  # $ #
# . . . #   $ $   #
#       #  $ $  $ #
#########    @    #
###################
";

#[test]
fn crates_that_are_pulled() {
    let spec = format!(
        "{TILES}
        action walk along orthogonal {{ Porter Floor -> Floor Porter }}
        action pull along orthogonal {{ Floor Porter Crate -> Porter Crate Floor }}
        goal all Crate on Bay"
    );
    assert_pushed(&spec, GALLERY);
}

#[test]
fn crates_that_also_go_diagonally() {
    assert_pushed(&pushing("around"), STORE);
}

#[test]
fn crates_on_hexagons() {
    assert_pushed(&pushing("orthogonal | step(1, -1) | step(-1, 1)"), YARD);
}

#[test]
fn crates_of_two_colours() {
    let spec = format!(
        r#"{TILES}
        tile Keg "k"; mark Rack; glyph "r" = Floor on Rack
        action step along orthogonal {{
          Porter Floor -> Floor Porter
          Porter Crate Floor -> Floor Porter Crate
          Porter Keg Floor -> Floor Porter Keg
        }}
        goal all Crate on Bay and all Keg on Rack"#
    );
    assert_pushed(&spec, &YARD.replace("....", ".rr.").replacen('$', "k", 6));
}

#[test]
fn bays_that_are_tiles() {
    let spec = r##"
        tile Floor " " blank; tile Wall "#"; tile Crate "$"; tile Porter "@"
        tile Bay "."; tile Stored "*"; tile Inside "+"
        let Free = Floor | Bay
        action step(from: Porter | Inside, dir: orthogonal) if from + dir is Free or from + dir is Crate | Stored and from + dir + dir is Free {
          if from + dir is Crate | Stored {
            if from + dir + dir is Bay { from + dir + dir becomes Stored } else { from + dir + dir becomes Crate }
          }
          if from + dir is Bay | Stored { from + dir becomes Inside } else { from + dir becomes Porter }
          if from is Inside { from becomes Bay } else { from becomes Floor }
        }
        goal no Crate"##;
    assert_pushed(spec, YARD);
}

#[test]
fn the_portfolio_gives_one_answer_on_any_number_of_threads() {
    let answer = |threads| {
        qimen(&format!("run --json --time-limit 300 --threads {threads}"), "sokoban", YARD).1
    };
    let alone = answer(1);
    assert!(alone.contains(r#""solver":"push""#), "{alone}");
    assert_eq!(alone, answer(3));
}

#[test]
fn a_small_level_still_gets_a_cheapest_plan_or_a_proof() {
    assert_eq!(outcome("sokoban", "######\n#    #\n#.@$ #\n######\n"), "path solved 6");
    let case = solve("", "sokoban", "#######\n#@$$ ..#\n########\n");
    assert_eq!(case["verdict"], "impossible");
}

#[test]
fn a_goal_that_leaves_the_porter_nowhere_to_stand_finds_no_plan() {
    let spec = format!("{}\ngoal all Porter on Bay", pushing("orthogonal"));
    assert_eq!(solve("--solver push", &spec, "#@ $ .#\n")["verdict"], "undecided");
}
