//! The corners of iteration that a puzzle meets rarely, and that would change a count if they were wrong.

use ways_math::Integer;

use super::*;
use crate::library::find;

fn call(heap: &mut Heap, name: &str, arguments: &[Value]) -> Value {
    let (owner, name) = name.rsplit_once('.').unwrap_or(("", name));
    crate::library::Native::of(find(owner, name).unwrap()).call(heap, arguments).unwrap()
}

fn numbers<const N: usize>(numbers: [i64; N]) -> [Value; N] {
    numbers.map(Value::small)
}

#[test]
fn options_start_where_a_selection_stands_and_use_it_up() {
    let heap = &mut Heap::default();
    let pool = call(heap, "range", &numbers([10]));
    let orders = call(heap, "itertools.permutations", &[pool]);
    next(heap, orders).unwrap();
    let mut options = Options::of(heap, orders).unwrap();
    assert_eq!(next(heap, orders).unwrap(), None);
    options.skip(999_998);
    let millionth = options.next(heap).unwrap();
    assert_eq!(heap.items(millionth), numbers([2, 7, 8, 3, 9, 1, 5, 4, 6, 0]));
    options.skip(u64::MAX);
    assert_eq!((options.next(heap), options.total()), (None, Some(3_628_799)));
}

#[test]
fn ranges_cross_the_edge_of_the_small_integers() {
    let heap = &mut Heap::default();
    let (least, most) = (-1 << 62, (1 << 62) - 1);
    let wide = call(heap, "range", &numbers([least, most, most]));
    let backward = reversed(heap, wide).unwrap();
    assert_eq!(collect(heap, backward).unwrap(), numbers([most - 1, -1, least]));

    let stop = heap.integer(&(Integer::ONE << 100));
    let huge = call(heap, "range", &[stop]);
    let mut options = Options::of(heap, huge).unwrap();
    options.skip(u64::MAX);
    let option = options.next(heap).unwrap();
    assert_eq!((heap.as_integer(option), options.total()), (Some(u64::MAX.into()), None));
    assert!(matches!(collect(heap, huge), Err(Fault::TooLarge)));
}

#[test]
fn an_endless_iterator_is_refused_unless_something_bounds_it() {
    let heap = &mut Heap::default();
    let naturals = call(heap, "itertools.count", &[]);
    let numbered = call(heap, "enumerate", &[naturals]);
    assert!(matches!(collect(heap, numbered), Err(Fault::Refuse(_))));
    assert!(
        matches!(Options::of(heap, numbered), Err(Fault::Refuse(error)) if error.message.contains("choose"))
    );

    let [start, stop, step] = numbers([1, 9, 3]);
    let few = call(heap, "itertools.islice", &[naturals, start, stop, step]);
    assert_eq!(extent(heap, few), Extent::AtMost(3));
    assert_eq!(collect(heap, few).unwrap(), numbers([1, 4, 7]));
    assert_eq!(next(heap, naturals).unwrap(), Some(stop));

    let nothing = call(heap, "itertools.cycle", &[Value::EMPTY_STR]);
    assert_eq!(collect(heap, nothing).unwrap(), []);
}

#[test]
fn a_dict_iterator_keeps_its_place_when_the_gaps_close() {
    let heap = &mut Heap::default();
    let dict = heap.table(Kind::Dict, 4);
    numbers([0, 1, 2, 3]).into_iter().for_each(|key| heap.table_set(dict, key, key).unwrap());
    heap.table_remove(dict, Value::ZERO).unwrap();
    let keys = iter(heap, dict).unwrap();
    assert_eq!(next(heap, keys).unwrap(), Some(Value::ONE));
    assert_eq!(position_without_gaps(heap, keys).map(|(_, position)| position), Some(Value::ZERO));
    heap.table_remove(dict, Value::small(3)).unwrap();
    heap.table_set(dict, Value::small(4), Value::NONE).unwrap();
    assert_eq!(collect(heap, keys).unwrap(), numbers([2, 4]));
}

/// Nested tuples of strings and small integers, as `((a b) (c))`.
fn sketch(heap: &Heap, value: Value) -> String {
    let Some(items) = heap.as_items(value) else {
        return heap.as_text(&value).map_or_else(|| format!("{value:?}"), str::to_owned);
    };
    format!("({})", items.iter().map(|&item| sketch(heap, item)).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_loop_and_a_pick_see_the_same_items() {
    let heap = &mut Heap::default();
    let (text, two) = (heap.str("bäb"), Value::small(2));
    let cases: [(&str, &[Value], &str); 8] = [
        ("ways.groupings", &[text, two], "(((b ä) (b)) ((b b) (ä)) ((b) (ä b)))"),
        ("ways.arrangements", &[text], "((b b ä) (b ä b) (ä b b))"),
        ("ways.subsets", &[text], "(() (b) (ä) (b) (b ä) (b b) (ä b) (b ä b))"),
        ("ways.partitions", &[Value::small(4)], "((4) (3 1) (2 2) (2 1 1) (1 1 1 1))"),
        ("itertools.product", &[], "(())"),
        ("itertools.pairwise", &[text], "((b ä) (ä b))"),
        ("itertools.chain", &[text, Value::EMPTY_STR, text], "(b ä b b ä b)"),
        ("zip", &[text, text], "((b b) (ä ä) (b b))"),
    ];
    for (name, arguments, expected) in cases {
        let [looped, picked] = [(); 2].map(|()| call(heap, name, arguments));
        let mut options = Options::of(heap, picked).unwrap();
        for items in [collect(heap, looped).unwrap(), std::iter::from_fn(|| options.next(heap)).collect()] {
            assert_eq!(options.total(), Some(items.len() as u64), "{name}");
            let all = heap.tuple(&items);
            assert_eq!(sketch(heap, all), expected, "{name}");
        }
    }
}
