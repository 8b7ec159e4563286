use super::Ordered;

fn it_sorts_as_the_standard_library_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..200 {
        let mut items = Vec::from_iter((0..length).map(|place| (random.u8(..20), place)));
        let by_key = Vec::from_iter(items.iter().copied().ordered_by(|it| it.0));
        let whole = Vec::from_iter(items.iter().copied().ordered());
        items.sort();
        assert_eq!((&by_key, &whole), (&items, &items));
    }
}

unit_tests![it_sorts_as_the_standard_library_does,];
