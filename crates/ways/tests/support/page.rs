//! Reads the code blocks, links and headings of a Markdown page.

pub struct Block<'a> {
    pub language: &'a str,
    /// Where its fence is, counted from 1.
    pub line: usize,
    pub lines: Vec<&'a str>,
}

impl<'a> Block<'a> {
    /// The name in a first line such as `# coins.py`.
    pub fn file_name(&self) -> Option<&'a str> {
        self.lines.first()?.strip_prefix("# ").filter(|name| name.ends_with(".py") && !name.contains(' '))
    }

    /// Each line that starts with `$ `, and the lines under it.
    pub fn commands(&self) -> Vec<(&'a str, Vec<&'a str>)> {
        let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
        for line in &self.lines {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().expect("a console block starts with `$ `").1.push(line),
            }
        }
        commands
    }
}

/// The fenced blocks, but for those under a line `<!-- not run: why -->`.
pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut is_skipped) = (Vec::new(), false);
    let mut lines = text.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            let lines = lines.by_ref().map(|(_, line)| line).take_while(|line| *line != "```").collect();
            blocks.extend((!is_skipped).then_some(Block { language, line: index + 1, lines }));
        }
        is_skipped = line.starts_with("<!-- not run") || (is_skipped && line.is_empty());
    }
    blocks
}

fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("```").step_by(2)
}

/// The targets of the links and images that stay inside the project.
pub fn links(text: &str) -> impl Iterator<Item = &str> {
    let outside_code = prose(text).flat_map(|prose| prose.split('`').step_by(2));
    let targets = outside_code.flat_map(|words| {
        let between =
            |open, close| words.split(open).skip(1).filter_map(move |rest| rest.split(close).next());
        between("](", ')').chain(between("src=\"", '"'))
    });
    targets.filter(|target| !target.contains("://"))
}

/// What a link calls each heading.
pub fn anchors(text: &str) -> impl Iterator<Item = String> {
    prose(text).flat_map(str::lines).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    })
}

/// Whether the output is as shown. `...` stands for any lines when it is alone, and else for a part of its line.
pub fn fits(shown: &[&str], output: &str) -> bool {
    fn filled<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        lines.map(str::trim_end).filter(|line| !line.is_empty()).collect()
    }
    lines_fit(&filled(shown.iter().copied()), &filled(output.lines()))
}

fn lines_fit(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        (["...", rest @ ..], _) => (0..=output.len()).any(|skipped| lines_fit(rest, &output[skipped..])),
        ([first, rest @ ..], [line, later @ ..]) => line_fits(first, line) && lines_fit(rest, later),
        _ => shown.is_empty() && output.is_empty(),
    }
}

fn line_fits(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown == line };
    line.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).any(|skipped| tail.get(skipped..).is_some_and(|end| line_fits(rest, end)))
    })
}
