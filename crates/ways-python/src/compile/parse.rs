//! Parses a file as Python 3.11, with Ruff's parser.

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
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY311);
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
        '\u{a0}' => ("a no-break space", "a plain space"),
        _ => return None,
    };
    Some(format!("this is {name}: type {plain} instead"))
}
