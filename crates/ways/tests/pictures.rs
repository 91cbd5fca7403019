//! `--draw`: the pictures are parsed, and read back as the answers that they show.

mod support;

use std::collections::BTreeSet;
use std::fs;

use roxmltree::{Document, Node};
use support::Folder;

/// An element of a picture, placed within its panel.
#[derive(Clone, Debug, PartialEq)]
struct Mark {
    tag: String,
    x: f64,
    y: f64,
    height: f64,
    fill: String,
    text: String,
}

type Panel = Vec<Mark>;

fn marks(node: Node<'_, '_>) -> Panel {
    let number = |names: [&str; 2]| names.iter().find_map(|&name| node.attribute(name)?.parse().ok());
    match node.tag_name().name() {
        "g" => node.children().flat_map(marks).collect(),
        "use" => {
            let name = node.attribute("href").unwrap().strip_prefix('#');
            marks(node.document().descendants().find(|other| other.attribute("id") == name).unwrap())
        }
        tag => vec![Mark {
            tag: tag.to_owned(),
            x: number(["x", "cx"]).unwrap_or_default(),
            y: number(["y", "cy"]).unwrap_or_default(),
            height: number(["height", "r"]).unwrap_or_default(),
            fill: node.attribute("fill").unwrap_or_default().to_owned(),
            text: node.text().unwrap_or_default().to_owned(),
        }],
    }
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// The panels of the picture. Drawing must not change what is printed.
fn draw(folder: &Folder, arguments: &str) -> Vec<Panel> {
    let drawn = folder.ways(&format!("{arguments} --draw out.svg"));
    assert_eq!(drawn.exits(0), folder.ways(arguments).exits(0));
    let svg = read(folder, "out.svg");
    assert!(!svg.contains("NaN") && !svg.contains("inf\""), "{svg}");
    let document = Document::parse(&svg).unwrap();
    document.root_element().children().filter(|node| node.has_tag_name("g")).map(marks).collect()
}

fn with_source(source: &str) -> Folder {
    Folder::empty().with("p.py", format!("from ways import *\n\n@puzzle\n{source}\n"))
}

fn likeness(result: &str) -> Panel {
    draw(&with_source(&format!("def p():\n    return {result}")), "solve p.py").remove(0)
}

fn only<'p>(panel: &'p Panel, tag: &str) -> Vec<&'p Mark> {
    panel.iter().filter(|mark| mark.tag == tag).collect()
}

/// The texts in reading order, with a bar between lines.
fn reading(panel: &Panel) -> String {
    let mut texts = only(panel, "text");
    let line = |mark: &Mark| (mark.y / 40.0).round() as i64;
    texts.sort_by_key(|mark| (line(mark), mark.x as i64));
    let words = |marks: &[&Mark]| marks.iter().map(|mark| &*mark.text).collect::<Vec<_>>().join(" ");
    texts.chunk_by(|a, b| line(a) == line(b)).map(words).collect::<Vec<_>>().join(" | ")
}

#[test]
fn cells_in_order_are_no_route() {
    let queens = likeness("[(0, 1), (1, 3), (2, 0), (3, 2)]");
    assert_eq!((only(&queens, "rect").len(), only(&queens, "circle").len()), (4, 0));
    let scored = likeness("(17, [(0, 0), (0, 1), (1, 1)])");
    assert_eq!((only(&scored, "circle").len(), reading(&scored).as_str()), (5, "17"));
}

#[test]
fn links_and_regions_are_drawn_by_rows() {
    let ring = likeness("[(a, b) for a in [(0, 0), (1, 1)] for b in neighbours(a, [(0, 1), (1, 0)])]");
    assert_eq!(only(&ring, "circle").len(), 4);
    let pieces = likeness("regions([(0, 0), (0, 1), (0, 3)])");
    let tiles = only(&pieces, "rect");
    assert!(tiles.len() == 3 && tiles.iter().all(|tile| tile.y == tiles[0].y));
    assert!(tiles[0].fill == tiles[1].fill && tiles[1].fill != tiles[2].fill);
}

#[test]
fn the_table_has_its_products() {
    let table = reading(&draw(&Folder::empty(), "solve cross_product")[0]);
    assert_eq!(table, "3 6 9 9 1458 | 8 8 2 1 128 | 8 8 7 6 2688 | 5 1 5 5 125 | 960 384 630 270");
}

#[test]
fn each_staircase_shows_its_own_order() {
    let order = |panel: &Panel| {
        let mut blocks = only(panel, "text");
        blocks.sort_by_key(|block| block.text.parse::<u32>().unwrap());
        blocks.iter().map(|block| char::from(b'A' + (-block.y / 40.0).round() as u8)).collect::<String>()
    };
    let drawn: Vec<_> = draw(&Folder::empty(), "list staircase").iter().map(order).collect();
    assert_eq!(drawn, Folder::empty().ways("list staircase").exits(0).lines().collect::<Vec<_>>());
}

#[test]
fn a_picture_gets_the_variables_of_a_way() {
    let route = |panel: &Panel| {
        let discs = panel.windows(2).filter(|pair| pair[0].tag == "circle");
        discs.map(|pair| pair[1].text.parse().unwrap()).collect::<Vec<u32>>()
    };
    for (verb, expected) in [("solve", 1), ("min", 1), ("sample", 1), ("solve --show", 1), ("list", 3)] {
        let routes: BTreeSet<_> =
            draw(&Folder::empty(), &format!("{verb} snaking_up")).iter().map(route).collect();
        assert_eq!(routes.iter().map(|route| route.iter().sum()).collect::<Vec<u32>>(), vec![676; expected]);
    }
}

#[test]
fn the_deck_has_240_different_cards() {
    let cards = draw(&Folder::empty(), "list pixmit");
    assert!(cards.iter().all(|card| only(card, "polygon").len() == 3));
    assert_eq!(cards.iter().map(reading).collect::<BTreeSet<_>>().len(), 240);
}

#[test]
fn a_picture_gets_the_parameters_as_they_were_given() {
    let folder = with_source(
        "def p(n=3, word='owl'):\n    n += 1\n    seen = {n: [{1}, 0.5]}\n    return choose([n])\n\n\
         @picture(p)\ndef it(word, result, n, seen, spare='-'):\n    return [label((0, 0), (word, result, n, seen, spare))]",
    );
    assert_eq!(
        reading(&draw(&folder, "solve p.py n=7")[0]),
        "('owl', 8, 7, {8: (frozenset({1}), 0.5)}, '-')"
    );
}

#[test]
fn results_are_drawn_by_their_structure() {
    assert_eq!(reading(&likeness("[[1, 2, 3], [40, 5], [600]]")), "1 2 3 | 40 5 | 600");
    assert_eq!(reading(&likeness("[[1, 2], [3, 4], [5, 6]]")), "1 2 | 3 4 | 5 6");
    assert_eq!(reading(&likeness("['AB', 'CA']")), "A B | C A");
    assert_eq!(reading(&likeness("'A B\\nC'")), "A B | C");
    assert_eq!(reading(&likeness("['Ann', 'Bob']")), "Ann Bob");
    assert_eq!(reading(&likeness("{'Ann': 1, 'Bob': (2, 3)}")), "Ann 1 | Bob (2, 3)");
    assert_eq!(reading(&likeness("{(0, 0): 'low', (0, 1): 'high'}")), "high | low");
    assert_eq!(reading(&likeness("[1, [2, 3]]")), "2 3 | 1");
    assert_eq!(reading(&likeness("[1, [2], [3]]")), "[1, [2], [3]]");
    assert_eq!(reading(&likeness("[]")), "[]");

    let fills = |result| only(&likeness(result), "rect").iter().map(|it| it.fill.clone()).collect::<Vec<_>>();
    assert_eq!(fills("'#.\\n.#'"), fills("[[True, False], [False, True]]"));
    assert_eq!(fills("['red', 'blue']"), ["#ff0000", "#0000ff"]);
    let dominoes = fills("[((0, 0), (0, 1)), ((1, 0), (1, 1))]");
    assert!(dominoes[0] == dominoes[1] && dominoes[1] != dominoes[2] && dominoes[2] == dominoes[3]);

    let route = likeness("[(0, 0), (1, 2), (3, 1)]");
    let stops: Vec<_> = only(&route, "circle").iter().map(|dot| (dot.x, dot.y)).take(3).collect();
    assert_eq!(stops, [(0.0, 0.0), (40.0, -80.0), (120.0, -40.0)]);
}

#[test]
fn only_a_puzzle_that_rotates_has_rings() {
    let folder = with_source(
        "def ring():\n    up_to('NESW', rotate)\n    return 'NESW'\n\n\
         @puzzle\ndef row():\n    up_to('NESW', reverse)\n    return list('NESW')",
    );
    assert_eq!(reading(&draw(&folder, "list p.py:ring")[0]), "N | W E | S");
    assert_eq!(reading(&draw(&folder, "list p.py:row")[0]), "N E S W");
}

#[test]
fn bars_are_as_high_as_their_weights() {
    for (pick, scale) in [("chance", "1"), ("choose", "10**400"), ("choose", "-0.25")] {
        let source = format!("def p():\n    return ({pick}(range(3)) + {pick}(range(3))) * {scale}");
        let chart = draw(&with_source(&source), "tally p.py").remove(0);
        let bars = only(&chart, "rect");
        assert_eq!(
            bars.iter().map(|bar| (bar.height / bars[0].height).round()).collect::<Vec<_>>(),
            [1., 2., 3., 2., 1.]
        );
        assert!(bars.windows(2).all(|pair| (pair[1].x - pair[0].x - (bars[1].x - bars[0].x)).abs() < 0.3));
    }
    let words = draw(&with_source("def p():\n    return choose(['win', 'win', 'lose'])"), "tally p.py");
    assert_eq!(reading(&words[0]), "lose 1 | win 2");
}

#[test]
fn a_sweep_is_a_curve() {
    let steps = |source: &str, arguments| {
        let chart = draw(&with_source(source), arguments).remove(0);
        only(&chart, "circle").windows(2).map(|pair| (pair[0].y - pair[1].y).round()).collect::<Vec<_>>()
    };
    assert_eq!(steps("def p(n):\n    choose(range(n))", "count p.py n=0..3"), [100.0; 3]);
    assert_eq!(steps("def p(n):\n    return 10 ** (1000 * n)", "max p.py n=0..3"), [100.0; 3]);
    let chart = draw(&with_source("def p(n, k):\n    return n * k"), "min p.py n=1..2 k=1..3").remove(0);
    let dots = only(&chart, "circle");
    assert_eq!(dots.chunk_by(|a, b| a.fill == b.fill).map(<[_]>::len).collect::<Vec<_>>(), [3, 3]);
    let rows = draw(&with_source("def p(n):\n    return [n, 7]"), "solve p.py n=2..3");
    assert_eq!(rows.iter().map(reading).collect::<Vec<_>>(), ["2 7 | n=2", "3 7 | n=3"]);
}

#[test]
fn an_infinite_count_has_a_row_but_no_point() {
    let folder = with_source("def p(n=0):\n    while n % 2 and choose([0, 1]):\n        pass");
    assert_eq!(only(&draw(&folder, "count p.py n=0..2")[0], "circle").len(), 2);
    folder.ways("count p.py n=1..1 --draw out.html").exits(0);
    assert!(read(&folder, "out.html").contains("<td>n=1</td><td>infinite</td>"));
}

#[test]
fn a_part_of_the_results_says_so() {
    let panels = draw(&Folder::empty(), "solve staircase --limit 2");
    assert_eq!((panels.len(), &*reading(&panels[2])), (3, "There are more results than these."));
}

#[test]
fn text_stays_text() {
    let text = "</text></td><script>&amp;\"";
    let folder = with_source("def p(text=''):\n    return text + '\\x00\\uffff'");
    let arguments = format!("solve p.py 'text={text}'");
    assert_eq!(reading(&draw(&folder, &arguments)[0]), format!("{text}\\u{{0}}\\u{{ffff}}"));
    folder.ways(&format!("{arguments} --draw out.html")).exits(0);
    let page = read(&folder, "out.html");
    let page = Document::parse(page.strip_prefix("<!DOCTYPE html>").unwrap()).unwrap();
    let holders = page
        .descendants()
        .filter(|node| node.is_element() && node.text().is_some_and(|it| it.contains(text)));
    assert_eq!(
        holders.map(|node| node.tag_name().name()).collect::<Vec<_>>(),
        ["title", "h1", "title", "text", "td"]
    );
}

#[test]
fn odd_results_still_make_a_picture() {
    for result in
        ["''", "None", "[[], []]", "{}", "set()", "float('nan')", "10**4000", "[(0, 0), (10**9, 1), (5, 5)]"]
    {
        assert!(!likeness(result).is_empty(), "{result}");
        assert!(!draw(&with_source(&format!("def p():\n    return {result}")), "tally p.py")[0].is_empty());
    }
}

#[test]
fn a_mistake_is_explained_and_leaves_the_old_picture() {
    let pictures = [
        ("(rezult):\n    yield tile((0, 0))", "did you mean `result`"),
        ("(x):\n    yield tile(x, 1)", "1 is not a point"),
        ("():\n    yield tile((0, 0), fill='bleu')", "`bleu` is not a colour"),
        ("():\n    yield tile((0, float('nan')))", "off the paper"),
        ("():\n    yield disc((0, 0), size=-1)", "not a size"),
        ("():\n    yield 7", "`7` is not a shape"),
        ("():\n    tile((0, 0))", "must yield its shapes"),
        ("():\n    yield tile((choose([0, 1]), 0))", "cannot choose"),
        ("(x):\n    yield tile((1 // (x - 1), 0))", "ZeroDivisionError"),
        ("():\n    return []\n@picture(p)\ndef other():\n    return []", "two pictures"),
        ("():\n    return []\n@picture\ndef other():\n    return []", "write `@picture(p)`"),
    ];
    for (picture, words) in pictures {
        let source = format!("def p():\n    x = choose([1, 2])\n    return x\n@picture(p)\ndef it{picture}");
        let folder = with_source(&source).with("out.svg", "old");
        assert_eq!(folder.ways("solve p.py --draw out.svg").says(words).exits(2), "");
        assert_eq!((&*read(&folder, "out.svg"), folder.path().read_dir().unwrap().count()), ("old", 2));
        assert_eq!(folder.ways("solve p.py").exits(0), "1\n2\n");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let folder = with_source("def p(n=3):\n    return choose(range(n))").with("taken.svg/inside", "");
    let refusals = [
        ("solve p.py --draw p.py", "`.svg` or `.html`"),
        ("solve p.py --draw nowhere/out.svg", "no folder `nowhere`"),
        ("solve p.py --draw taken.svg", "not a plain file"),
        ("count p.py --draw out.svg", "one number"),
        ("count p.py n=1.. --draw out.svg", "without an end"),
        ("list p.py n=1000000000000 --draw out.svg", "10000 results at most"),
        ("explain p.py --draw out.svg", "does not take"),
    ];
    for (arguments, words) in refusals {
        folder.ways(arguments).says(words).exits(2);
    }
    folder.ways("solve p.py n=0 --draw out.svg").says("nothing to draw").exits(1);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
