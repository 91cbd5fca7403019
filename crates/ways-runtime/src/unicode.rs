//! Classes of characters and their cases, as Python defines them. Rust's own methods differ in small ways.

use unicode_general_category::GeneralCategory::*;
use unicode_general_category::get_general_category as category;

/// Letters that Unicode also gives a numeric value.
const HAN_NUMERALS: &str = "\
    㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒\
    漆玖百肆萬貮貳贰阡陆陌陸零\u{f96b}\u{f973}\u{f978}\u{f9b2}\u{f9d1}\u{f9d3}\u{f9fd}\u{20001}\
    \u{20064}\u{200e2}\u{20121}\u{2092a}\u{20983}\u{2098c}\u{2099c}\u{20aea}\u{20afd}\u{20b19}\
    \u{22390}\u{22998}\u{23b1b}\u{2626d}\u{2f890}";

#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[inline]
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    matches!(category(c), UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter)
}

#[inline]
pub fn is_decimal(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_digit() } else { category(c) == DecimalNumber }
}

/// A decimal digit, or a raised, lowered or circled one.
#[inline]
pub fn is_digit(c: char) -> bool {
    is_decimal(c)
        || matches!(c,
            '\u{b2}'..='\u{b3}' | '\u{b9}' | '\u{1369}'..='\u{1371}' | '\u{19da}' | '\u{2070}'
            | '\u{2074}'..='\u{2079}' | '\u{2080}'..='\u{2089}' | '\u{2460}'..='\u{2468}'
            | '\u{2474}'..='\u{247c}' | '\u{2488}'..='\u{2490}' | '\u{24ea}' | '\u{24f5}'..='\u{24fd}'
            | '\u{24ff}' | '\u{2776}'..='\u{277e}' | '\u{2780}'..='\u{2788}' | '\u{278a}'..='\u{2792}'
            | '\u{10a40}'..='\u{10a43}' | '\u{10e60}'..='\u{10e68}' | '\u{11052}'..='\u{1105a}'
            | '\u{1f100}'..='\u{1f10a}')
}

pub fn is_numeric(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_digit();
    }
    matches!(category(c), DecimalNumber | LetterNumber | OtherNumber) || HAN_NUMERALS.contains(c)
}

#[inline]
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    !c.is_whitespace() && !matches!(category(c), Control | Format | PrivateUse | Unassigned)
}

/// Rust knows a newer Unicode, whose additions Python takes for unassigned.
fn is_assigned(c: char) -> bool {
    c.is_ascii() || category(c) != Unassigned
}

pub fn is_lower(c: char) -> bool {
    match c {
        // Later versions of Unicode changed their minds about these.
        '\u{295}' => true,
        '\u{10fc}' | '\u{a7f2}'..='\u{a7f4}' | '\u{ab69}' => false,
        _ => c.is_lowercase() && is_assigned(c),
    }
}

pub fn is_upper(c: char) -> bool {
    c.is_uppercase() && is_assigned(c)
}

/// One of the few letters, such as `ǅ`, that are neither upper nor lower case.
pub fn is_title(c: char) -> bool {
    !c.is_ascii() && category(c) == TitlecaseLetter
}

pub fn is_cased(c: char) -> bool {
    is_lower(c) || is_upper(c) || is_title(c)
}

pub fn is_identifier(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(|c| c == '_' || unicode_ident::is_xid_start(c))
        && characters.all(unicode_ident::is_xid_continue)
        && text.chars().all(is_assigned)
}

/// The tables fill up with zeros, and hold only zeros for a character that stays as it is.
fn mapped<const N: usize>(c: char, codes: [u32; N]) -> impl Iterator<Item = char> {
    let changed = codes.into_iter().filter(|&code| code != 0).filter_map(char::from_u32);
    changed.chain((codes[0] == 0).then_some(c))
}

pub fn to_lower(c: char) -> impl Iterator<Item = char> {
    mapped(c, unicode_case_mapping::to_lowercase(c))
}

pub fn to_upper(c: char) -> impl Iterator<Item = char> {
    mapped(c, unicode_case_mapping::to_uppercase(c))
}

pub fn to_title(c: char) -> impl Iterator<Item = char> {
    mapped(c, unicode_case_mapping::to_titlecase(c))
}

/// Folding is the lower case of the upper case, but for the dotless i, the capital sharp s and Cherokee.
pub fn write_folded(c: char, out: &mut String) {
    match c {
        'ı' => out.push(c),
        'ẞ' => out.push_str("ss"),
        '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => out.extend(to_upper(c)),
        _ => out.extend(to_upper(c).flat_map(to_lower)),
    }
}
