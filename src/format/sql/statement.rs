//! Follows the statements of a dump as far as needed to know each value's table, column and type.

use std::sync::Arc;

use super::schema::{Column, Schema};
use crate::format::capacity::{Length, Limit, Repertoire};
use crate::format::lexer::short_name;

const MOST_COLUMNS: usize = 4096;
const BINARY_TYPES: &[&str] = &[
    "binary",
    "varbinary",
    "blob",
    "tinyblob",
    "mediumblob",
    "longblob",
    "bit",
    "geometry",
    "point",
    "linestring",
    "polygon",
    "multipoint",
    "multilinestring",
    "multipolygon",
    "geometrycollection",
    "geomcollection",
    "vector",
];
/// The types whose number counts characters, and those that hold so many bytes.
const COUNTED_TYPES: &[&str] = &["char", "varchar", "nchar", "nvarchar", "character", "varying"];
const SIZED_TYPES: [(&str, usize); 1] = [("tinytext", 255)];
/// What starts an item of `CREATE TABLE` that is no column.
const CONSTRAINTS: &[&str] = &[
    "primary",
    "unique",
    "key",
    "index",
    "constraint",
    "foreign",
    "fulltext",
    "spatial",
    "check",
    "period",
];
/// What may stand between a statement's first word and the name of its table.
const FILLERS: &[&str] = &[
    "into",
    "if",
    "not",
    "exists",
    "ignore",
    "delayed",
    "low_priority",
    "high_priority",
    "or",
    "replace",
    "only",
];
/// The functions that search one argument for another.
const SEARCHES: &[&str] =
    &["replace", "regexp_replace", "translate", "instr", "locate", "strpos", "position"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Start,
    /// After `CREATE` and after `ALTER`, before it is known what.
    Create,
    Alter,
    Database,
    /// Before or in the name of a table that is defined, altered or filled.
    DefinedName,
    AlteredName,
    FilledName,
    /// In a table's definition: before a column's name, before its type, and after that.
    ColumnName,
    ColumnType,
    ColumnRest,
    /// In an item of the definition that is no column, with whether it makes a unique key.
    Constraint(bool),
    /// After the definition of the columns.
    TableOptions,
    ColumnList,
    Values,
    /// `UPDATE`, `DELETE` or `SELECT`, with whether its conditions have begun.
    Query(bool),
    Other,
}

#[derive(Clone, Default)]
pub struct Statements {
    /// Shared with the lexer's forks until it changes.
    schema: Arc<Schema>,
    phase: Phase,
    pub table: Arc<str>,
    columns: Vec<Column>,
    /// The charset of the table that is being defined, and that of MySQL's and PostgreSQL's database.
    table_default: Option<Repertoire>,
    database_default: Option<Repertoire>,
    pub database_limit: Option<Limit>,
    /// The columns of the key that is being defined.
    key: Vec<String>,
    depth: usize,
    /// The depth of the innermost call that searches, and whether its pattern is being read.
    search: Option<(usize, bool)>,
    /// The index of the value that is being read.
    pub index: usize,
    /// The last three bare words in lower case, the latest last.
    words: [String; 3],
}

impl Statements {
    pub fn words(&self) -> [&str; 3] {
        self.words.each_ref().map(String::as_str)
    }

    /// The column of the value that is being read.
    pub fn column(&self) -> Option<&Column> {
        self.columns.get(self.index).filter(|_| self.phase == Phase::Values)
    }

    /// The same, which is made up if the table has no definition.
    pub fn enter_column(&mut self) -> Option<&mut Column> {
        if self.phase == Phase::Values && (self.columns.len()..MOST_COLUMNS).contains(&self.index) {
            let unnamed =
                |index: usize| Column { name: (index + 1).to_string().into(), ..Column::default() };
            self.columns.extend((self.columns.len()..=self.index).map(unnamed));
        }
        self.columns.get_mut(self.index).filter(|_| self.phase == Phase::Values)
    }

    pub fn is_in_a_row(&self) -> bool {
        self.phase == Phase::Values && self.depth > 0
    }

    /// Whether `SET` and `COLLATE` speak of a table's columns here, and not of the connection.
    pub fn is_about_a_table(&self) -> bool {
        !matches!(self.phase, Phase::Start | Phase::Other)
    }

    pub fn is_in_a_definition(&self) -> bool {
        self.is_in_an_item()
            || matches!(self.phase, Phase::TableOptions | Phase::AlteredName | Phase::Database)
    }

    fn is_in_an_item(&self) -> bool {
        use Phase::{ColumnName, ColumnRest, ColumnType, Constraint};
        matches!(self.phase, ColumnName | ColumnType | ColumnRest | Constraint(_))
    }

    /// Whether a literal here is searched for, as in a script that mends mojibake by hand.
    pub fn is_in_a_pattern(&self) -> bool {
        self.phase == Phase::Query(true) || self.search.is_some_and(|search| search.1)
    }

    /// Whether rows follow the statement that ends here.
    pub fn is_copy_from_stdin(&self) -> bool {
        self.phase == Phase::Values && matches!(self.words(), [_, "from", "stdin"])
    }

    /// Whether the next word or string is the name of a charset or a collation in a definition.
    pub fn expects_charset(&self) -> bool {
        let is_named = matches!(
            self.words(),
            [_, "character" | "char", "set"] | [.., "charset" | "collate" | "encoding"]
        );
        is_named && matches!(self.phase, Phase::ColumnRest | Phase::TableOptions | Phase::Database)
    }

    /// Takes a keyword, a number or a name without quotes.
    pub fn bare_word(&mut self, spelling: &[u8]) {
        let is_charset = self.expects_charset();
        self.words.rotate_left(1);
        self.words[2].clear();
        self.words[2]
            .extend(spelling.iter().take(32).map(|it| char::from(it.to_ascii_lowercase())));
        if is_charset {
            return self.take_charset();
        }
        let word = self.words[2].as_str();
        self.phase = match (self.phase, word) {
            (Phase::Query(_), "where" | "when" | "having") => Phase::Query(true),
            (Phase::Query(_), "then" | "else") => Phase::Query(false),
            (Phase::Values | Phase::Query(_) | Phase::TableOptions | Phase::Database, _) => return,
            (Phase::Other, _) => return,
            (Phase::Start, "create") => Phase::Create,
            (Phase::Start, "alter") => Phase::Alter,
            (Phase::Start, "insert" | "replace" | "copy") => Phase::FilledName,
            (Phase::Start, "update" | "delete" | "select") => Phase::Query(false),
            (Phase::Create, "table") => {
                self.table_default = self.database_default;
                Phase::DefinedName
            }
            (Phase::Create, "database" | "schema") => {
                // PostgreSQL's schemas lie within the database, whose encoding holds for them.
                self.database_limit.take_if(|_| word == "database");
                self.database_default = None;
                Phase::Database
            }
            (Phase::Create, "temporary" | "temp" | "unlogged" | "or" | "replace") => Phase::Create,
            (Phase::Alter, "table") => Phase::AlteredName,
            (Phase::Start | Phase::Create | Phase::Alter, _) => Phase::Other,
            (Phase::AlteredName, "convert" | "modify" | "change" | "type") => {
                self.forget_limits();
                Phase::TableOptions
            }
            (Phase::AlteredName, "add" | "drop" | "owner" | "disable" | "enable" | "set") => {
                self.columns.clear();
                Phase::TableOptions
            }
            (Phase::FilledName, "values" | "value" | "from") => {
                self.start_values();
                Phase::Values
            }
            (Phase::FilledName, "select" | "set") => Phase::Query(false),
            (Phase::DefinedName | Phase::AlteredName | Phase::FilledName, _)
                if FILLERS.contains(&word) =>
            {
                return;
            }
            (Phase::ColumnName | Phase::Constraint(_), "primary" | "unique") => {
                Phase::Constraint(true)
            }
            (Phase::ColumnName, _) if CONSTRAINTS.contains(&word) => Phase::Constraint(false),
            (Phase::ColumnType | Phase::ColumnRest, _) => {
                self.take_word_of_column();
                Phase::ColumnRest
            }
            _ => return self.name(spelling),
        };
    }

    fn take_word_of_column(&mut self) {
        let ([_, before, word], Some(column)) =
            (self.words.each_ref().map(String::as_str), self.columns.last_mut())
        else {
            return;
        };
        if self.phase == Phase::ColumnType {
            column.is_binary = Some(BINARY_TYPES.contains(&word));
            column.length =
                SIZED_TYPES.iter().find(|it| it.0 == word).map(|it| Length::Bytes(it.1));
        } else if self.depth == 2 && COUNTED_TYPES.contains(&before) {
            column.length = word.parse().ok().map(Length::Characters).or(column.length);
        }
        column.is_unique |= word == "primary" || word == "unique";
    }

    fn take_charset(&mut self) {
        let [_, keyword, name] = &self.words;
        let repertoire = Repertoire::of_mysql(name);
        match (self.phase, self.columns.last_mut()) {
            (Phase::Database, _) if keyword == "encoding" => {
                self.database_limit = Repertoire::of_postgresql(name).map(Limit::Database);
            }
            (Phase::Database, _) => self.database_default = repertoire,
            (Phase::ColumnRest, Some(column)) => {
                column.is_binary = column.is_binary.map(|it| it || name == "binary");
                column.repertoire = repertoire.or(column.repertoire);
            }
            _ => self.table_default = repertoire,
        }
    }

    /// An `ALTER TABLE` redefines columns, so what was known of their capacity no longer holds.
    fn forget_limits(&mut self) {
        let known = self.schema.columns(&self.table).unwrap_or_default().iter();
        self.columns =
            known.map(|it| Column { repertoire: None, length: None, ..it.clone() }).collect();
        self.table_default = None;
    }

    /// Takes the name of a table or a column.
    pub fn name(&mut self, spelling: &[u8]) {
        match self.phase {
            Phase::DefinedName | Phase::AlteredName | Phase::FilledName => {
                self.table = short_name(spelling).into();
                self.columns.clear();
            }
            Phase::ColumnName | Phase::ColumnList if self.columns.len() < MOST_COLUMNS => {
                let name = short_name(spelling);
                let defined = self.schema.columns(&self.table).unwrap_or_default().iter();
                let mut defined = defined.filter(|_| self.phase == Phase::ColumnList);
                let same = defined.find(|it| it.name.eq_ignore_ascii_case(&name)).cloned();
                self.columns.push(Column { name: name.into(), ..same.unwrap_or_default() });
                if self.phase == Phase::ColumnName {
                    self.phase = Phase::ColumnType;
                }
            }
            Phase::Constraint(true) if self.depth == 2 && self.key.len() < 2 => {
                self.key.push(short_name(spelling));
            }
            _ => {}
        }
    }

    fn start_values(&mut self) {
        if self.columns.is_empty() {
            self.columns.extend_from_slice(self.schema.columns(&self.table).unwrap_or_default());
        }
        self.index = 0;
    }

    /// Takes one of `(`, `)` and `,`. `follows_word` says whether it stands right after a bare word.
    pub fn sign(&mut self, sign: u8, follows_word: bool) {
        self.depth =
            (self.depth + usize::from(sign == b'(')).saturating_sub(usize::from(sign == b')'));
        self.follow_search(sign, follows_word);
        match (self.phase, sign, self.depth) {
            (Phase::DefinedName, b'(', 1) => self.phase = Phase::ColumnName,
            (Phase::FilledName, b'(', 1) => self.phase = Phase::ColumnList,
            (Phase::ColumnList, b')', 0) => self.phase = Phase::FilledName,
            (Phase::Values, b'(', 1) => self.index = 0,
            (Phase::Values, b',', 1) => self.index += 1,
            (Phase::Constraint(true), b')', 1) => {
                if let [name] = &std::mem::take(&mut self.key)[..] {
                    let mut columns = self.columns.iter_mut();
                    let own = columns.find(|it| it.name.eq_ignore_ascii_case(name));
                    own.into_iter().for_each(|it| it.is_unique = true);
                }
            }
            (_, b',', 1) if self.is_in_an_item() => self.phase = Phase::ColumnName,
            (_, b')', 0) if self.is_in_an_item() => self.phase = Phase::TableOptions,
            _ => {}
        }
    }

    /// SQLite dumps a value as `replace('a\nb','\n',char(10))`, so a first argument is data.
    fn follow_search(&mut self, sign: u8, follows_word: bool) {
        match (sign, self.search) {
            (b'(', _) if follows_word && SEARCHES.contains(&&*self.words[2]) => {
                self.search = Some((self.depth, matches!(&*self.words[2], "locate" | "position")));
            }
            (b',', Some((depth, _))) if depth == self.depth => self.search = Some((depth, true)),
            // Calls are often nested in their first argument, so the outer one is taken to search too.
            (b')', Some((depth, _))) if depth > self.depth => {
                let is_nested = self.depth > usize::from(self.phase == Phase::Values);
                self.search = is_nested.then_some((self.depth, false));
            }
            _ => {}
        }
    }

    pub fn end(&mut self) {
        // What the values have shown of a table without a definition holds for its next rows too.
        let is_learned = self.phase == Phase::Values
            && self.schema.columns(&self.table).is_none()
            && self.columns.iter().any(|column| column.is_binary == Some(true));
        let is_defined = self.phase == Phase::TableOptions && !self.columns.is_empty();
        for column in self.columns.iter_mut().filter(|_| is_defined) {
            column.repertoire = column.repertoire.or(self.table_default);
        }
        if is_learned || is_defined {
            Arc::make_mut(&mut self.schema).define(&self.table, &self.columns);
        }
        (self.phase, self.depth, self.search) = (Phase::Start, 0, None);
        self.words.iter_mut().for_each(String::clear);
    }
}
