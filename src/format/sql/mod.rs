//! Dumps of MySQL, MariaDB, PostgreSQL and SQLite.
//!
//! MySQL writes a BLOB as raw bytes in quotes, so the same lexer first runs over the undecoded bytes,
//! to find the [`BinaryValues`] that no decoder may see.

mod binary_values;
mod lexer;
mod quoting;
mod schema;
mod session;
mod statement;

pub use binary_values::BinaryValues;
use lexer::Sql;

use super::lexer::{Lexer, starts_with};

const BANNERS: [&str; 6] = [
    "-- MySQL dump",
    "-- MariaDB dump",
    "/*M!",
    "-- PostgreSQL database",
    "-- phpMyAdmin SQL Dump",
    "-- Adminer",
];
const FIRST_WORDS: [&str; 10] = [
    "INSERT INTO ",
    "REPLACE INTO ",
    "CREATE TABLE ",
    "CREATE DATABASE ",
    "DROP TABLE ",
    "SET NAMES ",
    "SET client_encoding",
    "PRAGMA foreign_keys",
    "BEGIN TRANSACTION;",
    "/*!40",
];

pub fn resembles(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty()).take(40);
    let is_banner = |line: &str| BANNERS.iter().any(|banner| line.starts_with(banner));
    let first = lines.find(|line| is_banner(line) || !line.starts_with(['-', '#']));
    let is_statement =
        |line: &str| FIRST_WORDS.iter().any(|words| starts_with(line.as_bytes(), words.as_bytes()));
    // A sentence may start with the same words, but it has none of a statement's signs.
    first
        .is_some_and(|line| is_banner(line) || is_statement(line) && line.contains([';', '(', '`']))
}

pub fn postgresql_lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Sql::of_dialect(false))
}

pub fn lexer(head: &str) -> Box<dyn Lexer> {
    Box::new(Sql::new(head.as_bytes(), false))
}
