//! A strategy as rows and columns, for a terminal to fold and for a picture to lay out.

use hashbrown::HashMap;

use super::answer::{Datum, Shown};
use super::strategy::{Choice, Situation, Strategy};

/// A list of up to so many integers, such as two scores, gets a column for each.
const MOST_SPREAD: usize = 4;

/// The situations of one `decide`.
pub struct Chart<'s> {
    pub situations: &'s [Situation],
    pub columns: Vec<Column>,
}

pub struct Column {
    pub name: String,
    /// Its different values, rising, as `repr` writes them. One is empty if some situation lacks the variable.
    pub values: Vec<String>,
    pub is_integer: bool,
    /// For each situation, the place of its value among them.
    pub places: Vec<usize>,
}

impl Strategy {
    #[doc(hidden)]
    pub fn charts(&self) -> impl Iterator<Item = Chart<'_>> {
        self.situations.chunk_by(|a, b| a.place == b.place).map(Chart::of)
    }
}

impl Choice {
    /// The option on one line: as `print` writes it if that will do, and otherwise as `repr` does.
    #[doc(hidden)]
    pub fn label(&self) -> &str {
        match &self.option.datum {
            Some(Datum::Text(text)) if !text.trim().is_empty() && !text.contains(char::is_control) => text,
            _ => &self.option.text,
        }
    }
}

impl<'s> Chart<'s> {
    fn of(situations: &'s [Situation]) -> Chart<'s> {
        let mut names: Vec<&str> = Vec::new();
        for local in situations.iter().flat_map(|situation| &situation.variables) {
            names.extend((!names.contains(&local.name.as_str())).then_some(local.name.as_str()));
        }
        let mut columns = Vec::new();
        for name in names {
            let value =
                |it: &'s Situation| it.variables.iter().find(|local| local.name == name).map(|it| &it.value);
            let values: Vec<Option<&Shown>> = situations.iter().map(value).collect();
            let rows: Option<Vec<&[Datum]>> = values.iter().map(|value| few_integers((*value)?)).collect();
            match rows.filter(|rows| rows.iter().all(|row| row.len() == rows[0].len())) {
                Some(rows) => columns.extend((0..rows[0].len()).map(|index| {
                    let cell = |row: &&'s [Datum]| match &row[index] {
                        item @ Datum::Integer(number) => (number.to_string(), Some(item)),
                        _ => Default::default(),
                    };
                    Column::of(format!("{name}[{index}]"), rows.iter().map(cell).collect())
                })),
                None => {
                    let cell =
                        |value: &Option<&'s Shown>| value.map(|it| (it.text.clone(), it.datum.as_ref()));
                    columns.push(Column::of(
                        name.to_owned(),
                        values.iter().map(cell).map(Option::unwrap_or_default).collect(),
                    ));
                }
            }
        }
        columns.retain(|column| column.values.len() > 1);
        Chart { situations, columns }
    }
}

fn few_integers(value: &Shown) -> Option<&[Datum]> {
    let Datum::Sequence(items) = value.datum.as_ref()? else { return None };
    (items.len() <= MOST_SPREAD && items.iter().all(|item| matches!(item, Datum::Integer(_))))
        .then_some(items)
}

impl Column {
    fn of(name: String, cells: Vec<(String, Option<&Datum>)>) -> Column {
        let different: HashMap<&str, Option<&Datum>> =
            cells.iter().map(|(text, datum)| (&text[..], *datum)).collect();
        let mut different = Vec::from_iter(different);
        different.sort_by(|a, b| Datum::rank(a.1, b.1).then(a.0.cmp(b.0)));
        let places: HashMap<&str, usize> = different.iter().map(|&(text, _)| text).zip(0..).collect();
        Column {
            name,
            is_integer: different.iter().all(|(_, datum)| matches!(datum, Some(Datum::Integer(_)))),
            places: cells.iter().map(|(text, _)| places[&text[..]]).collect(),
            values: different.into_iter().map(|(text, _)| text.to_owned()).collect(),
        }
    }
}
