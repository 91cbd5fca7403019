//! An error as data. It is rendered only at the edge, as text or as JSON.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use ways_runtime::ExceptionType;

/// A Python file. Its line ends are all `\n`.
#[derive(Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// The path, as it is shown to the user.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn new(name: &str, text: &str) -> Arc<SourceFile> {
        // CPython also does this inside triple-quoted strings, where the parser would not.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        Arc::new(SourceFile { name: name.to_owned(), text })
    }
}

/// A stretch of a file, in bytes.
#[derive(Clone, Debug)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub bytes: Range<usize>,
}

/// Files are told apart by name, so a span means the same place after its file is loaded again.
impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.bytes == other.bytes && self.file.name == other.file.name
    }
}

impl Eq for Span {}

impl Hash for Span {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes.hash(hasher);
    }
}

impl Span {
    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.file.text[..self.bytes.start].matches('\n').count()
    }

    #[doc(hidden)]
    pub fn contains(&self, other: &Span) -> bool {
        self.file.name == other.file.name
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    /// May be empty.
    pub text: String,
}

/// One pick of the run that failed.
#[derive(Clone, Debug)]
pub struct Pick {
    pub span: Span,
    /// The option that was taken, as `repr` writes it.
    pub option: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Python's name for the exception, such as `KeyError`.
    pub name: &'static str,
    /// May be empty, as after a bare `assert`.
    pub message: String,
    /// The place of the error, if it has one, and then other places that explain it.
    pub labels: Vec<Label>,
    /// The calls that were under way, innermost first. Endless recursion leaves very many.
    pub calls: Vec<Span>,
    /// The choices that led there, in order.
    pub picks: Vec<Pick>,
    /// What to write instead.
    pub help: Option<String>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(kind: ExceptionType, message: impl Into<String>) -> Box<Diagnostic> {
        let (labels, calls, picks) = Default::default();
        Box::new(Diagnostic { name: kind.name(), message: message.into(), labels, calls, picks, help: None })
    }

    pub fn at(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<Option<String>>) -> Box<Self> {
        self.help = help.into().or(self.help);
        self
    }
}

/// "did you mean `total`?", if one of the candidates is close to the name.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let most = name.chars().count().div_ceil(3);
    let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let (_, nearest) = candidates
        .into_iter()
        .map(|other| (distance(other.as_ref()), other.as_ref().to_owned()))
        .filter(|(edits, other)| *edits <= most && *edits < name.chars().count() && other != name)
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}
