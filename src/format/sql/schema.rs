//! The tables that a dump has defined, in bounded memory.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::format::capacity::{Length, Repertoire};

/// Of all tables together. The oldest tables are forgotten first, since rows follow their definition.
const MOST_COLUMNS: usize = if cfg!(test) { 1000 } else { 200_000 };

#[derive(Clone, Default)]
pub struct Column {
    pub name: Arc<str>,
    /// `None` if its type is not known.
    pub is_binary: Option<bool>,
    pub repertoire: Option<Repertoire>,
    pub length: Option<Length>,
    /// Whether it is a primary or unique key on its own.
    pub is_unique: bool,
}

#[derive(Clone, Default)]
pub struct Schema {
    tables: HashMap<Arc<str>, Arc<[Column]>>,
    oldest_first: VecDeque<Arc<str>>,
    columns: usize,
}

impl Schema {
    pub fn columns(&self, table: &str) -> Option<&[Column]> {
        self.tables.get(table).map(|it| &**it)
    }

    pub fn define(&mut self, table: &Arc<str>, columns: &[Column]) {
        // A table without columns takes up room too.
        let size = |columns: Arc<[Column]>| columns.len() + 1;
        self.columns += columns.len() + 1;
        match self.tables.insert(table.clone(), columns.into()) {
            Some(old) => self.columns -= size(old),
            None => self.oldest_first.push_back(table.clone()),
        }
        while self.columns > MOST_COLUMNS && self.oldest_first.len() > 1 {
            let oldest = self.oldest_first.pop_front();
            self.columns -= oldest.and_then(|it| self.tables.remove(&it)).map_or(0, size);
        }
    }
}

#[test]
fn the_oldest_tables_make_room() {
    let (mut schema, columns) = (Schema::default(), vec![Column::default(); 99]);
    (0..100).for_each(|number| schema.define(&number.to_string().into(), &columns));
    assert_eq!((schema.tables.len(), schema.columns), (10, MOST_COLUMNS));
    assert!(schema.columns("99").is_some() && schema.columns("89").is_none());
}
