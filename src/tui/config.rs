//! The settings file, `mojiscope/config.toml`: the language, the theme and the keys.

use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keymap::NAMED_KEYS;
use super::preferences::{CUSTOM_KEYS, FIRST_KEYS, LOCALE};
use super::sections::SECTIONS;
use super::shell::Settings;
use crate::encoding::Encoding;
use crate::explain::{printable, printable_name};
use crate::messages::Locale;
use crate::theme::Palette;

/// A later format gets a higher number, and this one is still read.
const VERSION: &str = "1";
const LARGEST_FILE: u64 = 1 << 20;
/// Other names for the keys that are hard to type.
const KEY_ALIASES: [(&str, &str); 9] = [
    ("Left", "←"),
    ("Right", "→"),
    ("Up", "↑"),
    ("Down", "↓"),
    ("PageUp", "PgUp"),
    ("PageDown", "PgDn"),
    ("Escape", "Esc"),
    ("Return", "Enter"),
    (" ", "Space"),
];

/// What is wrong, and at which bytes of the file.
type Mistake = (Range<usize>, String);

impl Settings {
    /// Takes the language, the theme and the keys from the system, the file and the environment.
    pub fn with_user_choices(mut self) -> Result<Self> {
        let system = sys_locale::get_locale();
        // `LC_ALL=C` asks for no translation, whatever else is set.
        let is_plain = std::env::var("LC_ALL").is_ok_and(|it| it == "C" || it == "POSIX");
        self.locale =
            system.filter(|_| !is_plain).and_then(|it| Locale::matching(&it)).unwrap_or_default();
        if let Some(path) = path() {
            let (name, mut bytes) = (printable_name(&path), Vec::new());
            match std::fs::File::open(&path)
                .and_then(|it| it.take(LARGEST_FILE).read_to_end(&mut bytes))
            {
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) => {}
                read => {
                    read.with_context(|| name.clone())?;
                    self = self.with_file(&bytes).map_err(|why| anyhow!("{name}:{why}"))?;
                }
            }
        }
        if let Some(tag) = std::env::var_os("MOJISCOPE_LANG").filter(|tag| !tag.is_empty()) {
            self.locale =
                language(&printable_name(tag)).map_err(|why| anyhow!("MOJISCOPE_LANG: {why}"))?;
        }
        Ok(self)
    }

    /// The error starts with the line's number.
    pub(super) fn with_file(mut self, bytes: &[u8]) -> Result<Self, String> {
        // Notepad and PowerShell write a BOM, the latter with UTF-16.
        let text = Encoding::for_bom(bytes).unwrap_or(Encoding::UTF_8).decode(bytes);
        self.read(&text).map_err(|(span, why)| {
            let before = &text.as_bytes()[..span.start.min(text.len())];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            format!("{line}: {}", printable(&why))
        })?;
        Ok(self)
    }

    fn read(&mut self, text: &str) -> Result<(), Mistake> {
        let table = DeTable::parse(text)
            .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?;
        for (name, value) in table.get_ref() {
            let wrong = |why: String| (value.span(), why);
            match (normalized(name.get_ref()).as_str(), value.get_ref()) {
                ("version", DeValue::Integer(number)) if number.as_str() == VERSION => {}
                ("version", _) => {
                    return Err(wrong(format!(
                        "this mojiscope reads version = {VERSION}; a later one needs an upgrade"
                    )));
                }
                ("language", _) if normalized(string(value)?) == "auto" => {}
                ("language", _) => self.locale = language(string(value)?).map_err(wrong)?,
                ("theme", _) => self.palette = palette(string(value)?).map_err(wrong)?,
                ("keys", DeValue::Table(keys)) => self.keys = custom_keys(keys)?.leak(),
                ("keys", _) => {
                    return Err(wrong(
                        "write [keys], and under it lines such as quit = \"Q\"".into(),
                    ));
                }
                (other, _) => {
                    let why = format!(
                        "there is no setting \"{other}\"; there are version, language, theme and [keys]"
                    );
                    return Err((name.span(), why));
                }
            }
        }
        Ok(())
    }

    /// Puts the language and the keys in force on this thread.
    pub(super) fn install(self) {
        LOCALE.set(self.locale);
        CUSTOM_KEYS.set(self.keys);
        // Of the keymaps that have an action, the earliest gives its key.
        let first_keys = SECTIONS.iter().rev().flat_map(|section| {
            section
                .names()
                .into_iter()
                .filter_map(|name| Some((name, *section.keys_of(name).first()?)))
        });
        FIRST_KEYS.set(first_keys.collect());
    }
}

/// Under `$XDG_CONFIG_HOME` or `~/.config`, and on Windows under `%APPDATA%`.
fn path() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("mojiscope").join("config.toml"))
}

fn normalized(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace(['_', ' '], "-")
}

fn string<'a>(value: &'a Spanned<DeValue>) -> Result<&'a str, Mistake> {
    value.get_ref().as_str().ok_or((value.span(), "write this as text in quotes".to_owned()))
}

fn language(tag: &str) -> Result<Locale, String> {
    Locale::matching(tag).ok_or_else(|| {
        let tags: Vec<_> = Locale::all().map(Locale::tag).collect();
        format!("there is no language \"{tag}\"; there are {}", tags.join(", "))
    })
}

fn palette(name: &str) -> Result<Palette, String> {
    let plain = |name: &str| normalized(name).replace('-', "").replace("color", "colour");
    let found = Palette::NAMED.iter().find(|known| plain(known.0) == plain(name));
    found.map(|known| known.1).ok_or_else(|| {
        format!(
            "there is no theme \"{name}\"; there are {}",
            Palette::NAMED.map(|it| it.0).join(", ")
        )
    })
}

fn custom_keys(table: &DeTable) -> Result<Vec<(&'static str, Vec<String>)>, Mistake> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|entry| entry.0.span().start);
    let mut custom: Vec<(&'static str, Vec<String>)> = Vec::new();
    for (name, value) in entries {
        let action = action(&normalized(name.get_ref())).map_err(|why| (name.span(), why))?;
        let values = value.get_ref().as_array().map_or(vec![value], |all| all.iter().collect());
        let keys = values.into_iter().map(|it| key(string(it)?).map_err(|why| (it.span(), why)));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        for (other, taken) in &custom {
            let are_together =
                SECTIONS.iter().any(|it| it.is_beside(action) && it.is_beside(other));
            if let Some(key) = keys.iter().find(|key| are_together && taken.contains(key)) {
                return Err((
                    value.span(),
                    format!("{key} is the key of {other} already; choose another"),
                ));
            }
        }
        custom.push((action, keys));
    }
    Ok(custom)
}

fn action(name: &str) -> Result<&'static str, String> {
    let names = SECTIONS.iter().flat_map(|section| section.names());
    match names.min_by_key(|known| strsim::damerau_levenshtein(known, name)) {
        Some(nearest) if nearest == name => Ok(nearest),
        nearest => Err(format!(
            "there is no action \"{name}\"; did you mean {}? docs/keys.md has the names",
            nearest.unwrap_or_default()
        )),
    }
}

/// A key as the keymaps name it.
fn key(text: &str) -> Result<String, String> {
    let is_one_key = |text: &str| text.len() == 1 && text.as_bytes()[0].is_ascii_graphic();
    let lower = text.to_ascii_lowercase().replace('+', "-");
    let mut names = NAMED_KEYS.iter().map(|named| (named.0, named.0)).chain(KEY_ALIASES);
    if is_one_key(text) {
        Ok(text.to_owned())
    } else if let Some((_, name)) = names.find(|known| known.0.eq_ignore_ascii_case(&lower)) {
        Ok(name.to_owned())
    } else if let Some(letter) = lower.strip_prefix("ctrl-").filter(|rest| is_one_key(rest)) {
        Ok(format!("Ctrl-{}", letter.to_ascii_uppercase()))
    } else {
        Err(format!(
            "\"{text}\" is no key; write one such as \"Q\", \"Ctrl-S\", \"Enter\" or \"Left\""
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_windows_writes_it() {
        let text = "\u{FEFF}version = 1\r\nLanguage = 'ZH_cn'\r\ntheme = 'Color_Blind'\r\n\
                    [Keys]\r\nNext_Problem = ['ctrl+n', 'pagedown']\r\n";
        for encoding in [Encoding::UTF_8, Encoding::UTF_16LE] {
            let settings = Settings::default().with_file(&encoding.encode(text).unwrap()).unwrap();
            assert_eq!((settings.locale.tag(), settings.palette), ("zh-CN", Palette::ColourBlind));
            assert_eq!(settings.keys, [("next-problem", vec!["Ctrl-N".into(), "PgDn".into()])]);
        }
    }

    #[test]
    fn a_mistake_is_told_with_its_line() {
        let cases = [
            ("\n\ntheme = dark", "3: "),
            ("\ntheme = 'pink'", "2: there is no theme \"pink\"; there are auto, dark"),
            ("language = 7", "1: write this as text"),
            ("language = \"\\u001Bx\"", "1: there is no language \"␛x\""),
            ("colour = 'x'", "1: there is no setting"),
            ("version = 2", "1: this mojiscope reads version = 1"),
            ("[keys]\nqiut = 'Q'", "2: there is no action \"qiut\"; did you mean quit?"),
            ("[keys]\nquit = 'Hyper-Q'", "2: \"Hyper-Q\" is no key"),
            ("[keys]\nquit = 'z'\ndown = 'z'", "3: z is the key of quit already"),
        ];
        for (text, message) in cases {
            let error = Settings::default().with_file(text.as_bytes()).err().unwrap();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
