//! *No possible last move.* Some move must be the first to leave no cell forbidden. Worked one
//! step back, each of its cells must hold something that ends well; and there may not be enough
//! pieces for the cells that need one.

use itertools::Itertools;

use crate::analysis::{Compiled, Placement, Possible, Symbol, SymbolSet};
use crate::diagnostic::{counted, one_of};

/// The most placements that are looked at.
const MAX_PLACEMENTS: usize = 2_000_000;

pub fn refute(compiled: &Compiled, possible: &Possible) -> Option<String> {
    let forbidden = &compiled.goal.forbidden;
    if forbidden.size(&compiled.start) == 0
        || compiled.start.len() * compiled.stencils.len() > MAX_PLACEMENTS
    {
        return None;
    }
    let offenders = forbidden.symbols();
    let mending = compiled.stencils.iter().enumerate().filter(|(_, stencil)| {
        stencil.writes().any(|touch| !(touch.changed() & offenders).is_empty())
    });
    let mut nearest_miss: Option<(Placement, Vec<SymbolSet>)> = None;
    for placement in mending
        .flat_map(|(id, _)| compiled.geometry.cells().map(move |anchor| Placement::new(id, anchor)))
    {
        let Some(needs) = needs(compiled, placement, possible) else { continue };
        if can_cover(compiled, &needs) {
            return None;
        }
        if nearest_miss.as_ref().is_none_or(|(_, fewest)| needs.len() < fewest.len()) {
            nearest_miss = Some((placement, needs));
        }
    }
    let what = one_of(
        (offenders & compiled.live).iter().map(|symbol| compiled.name(symbol)).unique().take(4),
    );
    Some(match nearest_miss {
        None => format!(
            "no move can be the last: each that clears a {what} that is in the way leaves a cell wrong"
        ),
        Some((placement, needs)) => shortage(compiled, placement, &needs),
    })
}

/// If it could be the last move: for each cell that then needs one of a tile that never grows in
/// number, the symbols that will do.
fn needs(compiled: &Compiled, placement: Placement, possible: &Possible) -> Option<Vec<SymbolSet>> {
    let (mut needs, mut mends) = (Vec::new(), false);
    for touch in
        compiled.fits(placement, possible).then(|| compiled.grounded(placement, possible))?
    {
        let is_forbidden = |symbol| compiled.goal.forbidden.contains(touch.index, symbol);
        let before = Some(touch.before.filter(|symbol| !is_forbidden(touch.map.apply(symbol))))
            .filter(|before| !before.is_empty())?;
        mends |= before.iter().any(is_forbidden);
        needs.extend((before & compiled.growing).is_empty().then_some(before));
    }
    mends.then_some(needs)
}

/// Whether the pieces at the start can be shared out so as to meet every need: a matching.
pub fn can_cover(compiled: &Compiled, needs: &[SymbolSet]) -> bool {
    fn serve(
        compiled: &Compiled,
        needs: &[SymbolSet],
        need: usize,
        given: &mut [Option<Symbol>],
        tried: &mut SymbolSet,
    ) -> bool {
        for symbol in (needs[need] - *tried).iter() {
            *tried = tried.with(symbol);
            let holders = given
                .iter()
                .positions(|&given| given == Some(symbol))
                .collect::<smallvec::SmallVec<[_; 8]>>();
            if holders.len() < compiled.count(symbol)
                || holders.into_iter().any(|other| serve(compiled, needs, other, given, tried))
            {
                given[need] = Some(symbol);
                return true;
            }
        }
        false
    }
    let mut given = smallvec::SmallVec::<[_; 8]>::from_elem(None, needs.len());
    (0..needs.len()).all(|need| serve(compiled, needs, need, &mut given, &mut SymbolSet::default()))
}

fn shortage(compiled: &Compiled, placement: Placement, needs: &[SymbolSet]) -> String {
    let action = compiled.puzzle.model.action(compiled.stencil(placement).action).name.text();
    let pieces = needs.iter().fold(SymbolSet::default(), |all, &need| all | need);
    let present: usize = pieces.iter().map(|symbol| compiled.count(symbol)).sum();
    let names = one_of(pieces.iter().map(|symbol| compiled.name(symbol)).unique());
    let lack = match present {
        _ if present >= needs.len() => "those on the board are of the wrong kinds".into(),
        1 => "there is 1".into(),
        _ => format!("there are {present}"),
    };
    format!(
        "no move can be the last: even `{action}` needs {} in place ({names}); {lack}",
        counted(needs.len(), "piece")
    )
}
