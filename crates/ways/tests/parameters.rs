//! What a puzzle gets for a typed parameter, and the slips that must not reach it.

mod support;

use support::{Folder, Outcome};

/// Has a parameter with each kind of default, and gives the `repr` of the one that `word` sets.
fn typed(word: &str) -> Outcome {
    let (name, _) = word.split_once('=').unwrap();
    let required = if name == "bare" { "bare, " } else { "" };
    let parameters = format!("{required}any=None, n=3, x=0.5, flag=False, row=(1, 2), text='a'");
    let folder = Folder::with_puzzle(&format!("def p({parameters}):\n    return repr({name})"));
    folder.with("twelve", "12").ways(&format!("solve p.py {}", shlex::try_quote(word).unwrap()))
}

#[test]
fn literals_arrive_as_they_were_meant() {
    let values = [
        ("n=1_000", "1000"),
        ("n=-1/3", "Fraction(-1, 3)"),
        ("n=-(2/6)", "Fraction(-1, 3)"),
        ("n=0x10", "16"),
        ("n=0", "0"),
        ("x=1.05", "1.05"),
        ("x=10.001", "10.001"),
        ("x=1e+05", "100000.0"),
        ("x=1e-05", "1e-05"),
        ("flag=1", "1"),
        ("row=0,10,100", "(0, 10, 100)"),
        ("row=1/2,1/3", "(Fraction(1, 2), Fraction(1, 3))"),
        ("row=[{1/2}, {1/3: (2/1,)}]", "[{Fraction(1, 2)}, {Fraction(1, 3): (Fraction(2, 1),)}]"),
        ("row='1/2', '007'", "('1/2', '007')"),
        ("row=set()", "set()"),
        ("row=None", "None"),
        ("row=@twelve", "'12'"),
        ("any=False", "False"),
        ("any='false'", "'false'"),
        ("any=owl", "'owl'"),
        ("any=a/b", "'a/b'"),
        ("any=r01", "'r01'"),
        ("any=it's", "\"it's\""),
        ("any=", "''"),
        ("bare=SEND+MORE=MONEY", "'SEND+MORE=MONEY'"),
        ("bare=truest", "'truest'"),
        ("text=1,000", "'1,000'"),
        ("text=false", "'false'"),
    ];
    for (word, value) in values {
        assert_eq!(typed(word).exits(0), format!("{value}\n"), "{word}");
    }
}

#[test]
fn slips_are_type_errors_that_say_what_to_type() {
    let slips = [
        ("any=false", "write `any=False`"),
        ("bare=NONE", "write `bare=None`"),
        ("any=true,false", "write `any=True,False`"),
        ("flag=true", "write `flag=True` or `flag=False`"),
        ("flag=None", "write `flag=True` or `flag=False`"),
        ("any=1,2x", "for text, write `\"any='1,2x'\"`"),
        ("any=[1,2", "not a Python literal"),
        ("any='a','b", "not a Python literal"),
        ("any=.5x", "not a Python literal"),
        ("any=−3", "not a Python literal"),
        ("any=-x", "not a Python literal"),
        ("any=2**3", "not a Python literal"),
        ("any=1..n", "a sweep is between whole numbers"),
        ("row=1..2.5", "a sweep is between whole numbers"),
        ("row=a,b", "not a Python literal"),
        ("row=", "not a Python literal"),
        ("any=b'ab'", "has bytes"),
        ("any={[1]}", "inside a set"),
        ("x=0.5/2", "not whole numbers"),
        ("n=1,2", "takes a number"),
        ("n='3'", "takes a number"),
        ("n=None", "takes a number"),
        ("x=0,5", "takes a number"),
        ("n=@twelve", "takes a number"),
        ("n=1,000", "leading zero"),
        ("n=007", "leading zero"),
        ("n=01..03", "leading zero"),
        ("n=1..1,000", "leading zero"),
        ("x=1/00", "leading zero"),
        ("any=01,02", "leading zero"),
        ("row=1,000.5", "leading zero"),
        ("row={1:000}", "leading zero"),
        ("row='a',1,000", "leading zero"),
    ];
    for (word, help) in slips {
        assert_eq!(typed(word).says("TypeError").says(help).exits(2), "", "{word}");
    }
    assert_eq!(typed("row=1/2,1/0").says("ZeroDivisionError").exits(2), "");
}
