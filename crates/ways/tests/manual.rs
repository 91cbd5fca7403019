//! Runs what `README.md`, the pages of `docs/` and the examples' docstrings show. `tests/README.md` has the rules.

mod support;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};
use support::page::{self, Block, fits};
use support::{Folder, Outcome};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files of a folder of the project that have this extension, each as its path from the root and its text.
fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let paths = root().join(folder).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let name = Path::new(folder).join(path.file_name().unwrap());
        (name.to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == extension)).map(read).collect();
    files.sort();
    files
}

fn main() {
    let pages = files("", "md").into_iter().chain(files("docs", "md"));
    let pages = pages.map(|(name, text)| Trial::test(name.clone(), move || check_page(&name, &text)));
    let examples = files("examples", "py").into_iter();
    let examples = examples.map(|(name, text)| Trial::test(name, move || check_docstring(&text)));
    libtest_mimic::run(&Arguments::from_args(), pages.chain(examples).collect()).exit();
}

fn check_docstring(source: &str) -> Result<(), Failed> {
    let docstring = source.split("\"\"\"").nth(1).unwrap_or_default();
    let commands: Vec<_> = docstring.lines().filter(|line| line.starts_with("    ways ")).collect();
    if commands.is_empty() {
        return Err("its docstring shows no command".into());
    }
    for command in commands {
        let outcome = shell(&Folder::empty(), command);
        if outcome.status != 0 || outcome.stdout.is_empty() {
            return Err(format!("{command}\n{}", outcome.stderr).into());
        }
    }
    Ok(())
}

fn check_page(name: &str, text: &str) -> Result<(), Failed> {
    let examples = files("examples", "py");
    let folder = examples.iter().fold(Folder::empty(), |folder, (name, source)| folder.with(name, source));
    let mut sources: Vec<String> = examples.into_iter().map(|(_, source)| source).collect();
    let mut faults: Vec<String> = page::links(text).filter_map(|link| broken_link(name, link)).collect();
    for block in page::blocks(text) {
        let found = match block.language {
            "console" => check_commands(&folder, &block),
            "python" => check_python(&folder, &block, &mut sources).into_iter().collect(),
            _ => Vec::new(),
        };
        faults.extend(found.iter().map(|fault| format!("{name}:{}: {fault}", block.line)));
    }
    faults.extend(stale_pictures(&folder));
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n\n").into()) }
}

fn check_commands(folder: &Folder, block: &Block<'_>) -> Vec<String> {
    let check = |(command, shown): (&str, Vec<&str>)| {
        let Outcome { status, stdout, stderr } = shell(folder, command);
        let is_right = fits(&shown, &format!("{stdout}{stderr}")) || (status == 0 && fits(&shown, &stdout));
        (!is_right).then(|| format!("`{command}` exits {status}, and prints\n{stdout:.3000}{stderr:.3000}"))
    };
    block.commands().into_iter().filter_map(check).collect()
}

fn check_python(folder: &Folder, block: &Block<'_>, sources: &mut Vec<String>) -> Option<String> {
    let source = block.lines.join("\n") + "\n";
    let name = block.file_name();
    if name.is_none() && !(source.contains("import ") && source.contains("@puzzle")) {
        let trimmed = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let pieces = trimmed(&source);
        let quotes = |whole: &String| pieces.split("...").all(|piece| trimmed(whole).contains(piece.trim()));
        return (!sources.iter().any(quotes)).then(|| "this is no part of a file that is run".to_owned());
    }
    let name = name.unwrap_or("unnamed.py");
    fs::write(folder.path().join(name), &source).unwrap();
    sources.push(source);
    // A named file may be broken on purpose. The page's commands show what it does.
    let outcome = block.file_name().is_none().then(|| folder.ways(&format!("run {name}")))?;
    (outcome.status != 0).then_some(outcome.stderr)
}

fn shell(folder: &Folder, line: &str) -> Outcome {
    let programs = Path::new(env!("CARGO_BIN_EXE_ways")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&others))).unwrap();
    let capture = Folder::empty();
    let create = |name| File::create(capture.path().join(name)).unwrap();
    let read = |name| fs::read_to_string(capture.path().join(name)).unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder.path()).env("PATH", path).env("NO_COLOR", "1");
    command.stdin(Stdio::null()).stdout(create("out")).stderr(create("err"));
    let status = support::wait(command.spawn().unwrap());
    Outcome { status, stdout: read("out"), stderr: read("err") }
}

fn broken_link(page: &str, link: &str) -> Option<String> {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { root().join(page) } else { root().join(page).parent()?.join(file) };
    let has_heading = || page::anchors(&fs::read_to_string(&path).unwrap()).any(|anchor| anchor == heading);
    let is_sound = path.exists() && (heading.is_empty() || has_heading());
    (!is_sound).then(|| format!("{page}: the link to {link} leads nowhere"))
}

/// The pictures of `docs/pictures` that differ from the ones that the page's commands drew.
fn stale_pictures(folder: &Folder) -> Vec<String> {
    let stale = |(name, kept): (String, String)| {
        let drawn = fs::read_to_string(folder.path().join(Path::new(&name).file_name()?)).ok()?;
        if env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
            fs::write(root().join(name), drawn).unwrap();
            return None;
        }
        (drawn != kept).then(|| format!("{name} is out of date: run this test with INSTA_UPDATE=always"))
    };
    files("docs/pictures", "svg").into_iter().filter_map(stale).collect()
}
