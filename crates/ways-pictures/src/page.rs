//! One self-contained HTML page: the picture, and under it the exact answers as a table.

use crate::markup::escape;

const STYLE: &str = "\
body { font: 16px/1.5 system-ui, sans-serif; color: #22272e; background: #fff; margin: 2rem; }
h1 { font-size: 1.3rem; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; margin-top: 1rem; }
td { border-top: 1px solid #e1e4e8; padding: 0.2rem 1.5rem 0.2rem 0; vertical-align: top; }
td { font-family: ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }";

pub fn write(title: &str, svg: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let cell =
        |text: &String| format!("<td>{}</td>", text.lines().map(escape).collect::<Vec<_>>().join("\n"));
    let row = |cells: Vec<String>| format!("<tr>{}</tr>\n", cells.iter().map(cell).collect::<String>());
    let (title, table) = (escape(title), rows.map(row).collect::<String>());
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{STYLE}\n</style>\n</head>\n\
         <body>\n<h1>{title}</h1>\n{svg}<table>\n{table}</table>\n</body>\n</html>\n"
    )
}
