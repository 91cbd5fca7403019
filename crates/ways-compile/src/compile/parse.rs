//! Parses a file as Python 3.13, with Ruff's parser.

use std::sync::Arc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{PythonVersion, Suite};
use ruff_python_parser::{Mode, ParseOptions, lexer, parse_unchecked};
use ruff_text_size::TextRange;
use ways_runtime::ExceptionType;

use super::{Compiled, span};
use crate::{Diagnostic, SourceFile};

const MAX_BYTES: usize = 16 << 20;
const MAX_BRACKETS: usize = 200;
/// How many tokens may follow each other with no comma or line end. Each could deepen the tree.
const MAX_CHAIN: usize = 20_000;

pub(super) fn parse(file: &Arc<SourceFile>) -> Compiled<Suite> {
    let error = |message: &str| Diagnostic::new(ExceptionType::SyntaxError, message);
    if let Some(problem) = too_large(&file.text) {
        let help = "split it up, or pass the data as a parameter: `name=@file`".to_owned();
        return Err(error(&format!("{} {problem}", file.name)).help(help));
    }
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY313);
    let parsed = parse_unchecked(&file.text, options);
    let invalid = parsed.errors().iter().map(|error| (error.error.to_string(), error.location));
    let too_new = parsed.unsupported_syntax_errors().iter().map(|error| (error.to_string(), error.range));
    if let Some((message, range)) = invalid.chain(too_new).next() {
        let help = pasted_character(&file.text, range).or_else(|| common_slip(&message).map(str::to_owned));
        // A line end would be drawn as a span over two lines.
        let is_line_end = file.text.get(range.start().into()..range.end().into()) == Some("\n");
        let range = if is_line_end { TextRange::empty(range.start()) } else { range };
        return Err(error(&message).at(span(file, range), "").help(help));
    }
    Ok(parsed.try_into_module().map(|module| module.into_suite()).unwrap_or_default())
}

/// Why the text is refused before it is parsed. The parser has no limits, and would overflow the stack.
pub(super) fn too_large(text: &str) -> Option<&'static str> {
    if text.len() > MAX_BYTES {
        return Some("is larger than 16 MB");
    }
    if text.len() <= MAX_CHAIN {
        return None;
    }
    let mut lexer = lexer::lex(text, Mode::Module);
    let (mut chain, mut open) = (0, Vec::new());
    loop {
        chain += 1;
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(chain),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => chain = open.pop().unwrap_or(chain),
            TokenKind::Comma | TokenKind::Newline => chain = open.last().copied().unwrap_or(0),
            TokenKind::NonLogicalNewline | TokenKind::Comment | TokenKind::String => chain -= 1,
            _ => {}
        }
        if open.len() > MAX_BRACKETS {
            return Some("has brackets that are nested too deeply");
        } else if chain > MAX_CHAIN {
            return Some("has an expression that is too long");
        }
    }
}

/// What to do about one of the parser's complaints.
fn common_slip(message: &str) -> Option<&'static str> {
    Some(match message.strip_prefix("Expected ").and_then(|rest| rest.split_once(", found ")) {
        Some(("`:`", "`=`")) => "to compare, write `==`",
        Some(("`:`", "newline")) => "end the line with `:`",
        Some(("`)`" | "`]`" | "`}`", "newline")) => "a bracket on this line, or above it, is still open",
        None if message == "Unexpected indentation" => "line it up with the other statements of its block",
        _ => return None,
    })
}

/// Word processors and blogs swap some characters for ones that only look the same.
fn pasted_character(text: &str, range: TextRange) -> Option<String> {
    let found = text.get(usize::from(range.start())..)?.chars().next()?;
    let (name, plain) = match found {
        '“' | '”' => ("a curly quote", "`\"`"),
        '‘' | '’' => ("a curly quote", "`'`"),
        '–' | '—' | '−' => ("a dash", "`-`"),
        '×' => ("a multiplication sign", "`*`"),
        '≤' => ("one character", "`<=`"),
        '≥' => ("one character", "`>=`"),
        '≠' => ("one character", "`!=`"),
        '÷' => ("a division sign", "`/` or `//`"),
        '²' => ("a superscript", "`**2`"),
        '³' => ("a superscript", "`**3`"),
        '\u{a0}' | '\u{202f}' => ("a no-break space", "a plain space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            return Some(format!("an invisible character (U+{:04X}) stands here: delete it", found as u32));
        }
        '！'..='～' => {
            let plain = char::from_u32(found as u32 - '！' as u32 + '!' as u32)?;
            return Some(format!("this is a full-width character: type `{plain}` instead"));
        }
        _ if found.is_whitespace() && !found.is_ascii() => ("a typographic space", "a plain space"),
        _ => return pasted_markup(text, range).map(str::to_owned),
    };
    Some(format!("this is {name}: type {plain} instead"))
}

/// What comes along with code that is copied from a page or a session, or typed in two editors.
fn pasted_markup(text: &str, range: TextRange) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(range.start().into())?;
    let is_indented_with =
        |blank| text.lines().any(|line| line.starts_with(blank) && !line.trim().is_empty());
    Some(match before.rsplit('\n').next()?.trim() {
        _ if after.starts_with(';')
            && ["&lt", "&gt", "&amp", "&quot"].iter().any(|it| before.ends_with(it)) =>
        {
            "this is HTML: write `<` for `&lt;`, `>` for `&gt;`, `&` for `&amp;` and `\"` for `&quot;`"
        }
        "" if after.starts_with("```") => "this line is Markdown: delete it",
        "" if after.starts_with(">>>") => "this is Python's prompt: delete it",
        "" if is_indented_with(' ') && is_indented_with('\t') => {
            "the file mixes tabs and spaces: indent with only one of them"
        }
        _ => return None,
    })
}
