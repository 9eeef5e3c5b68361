//! Keys to actions. Each component has one table, which also gives its hints, its part of the help
//! and its rows in the manual.
//!
//! An action's name is what the settings file rebinds. Its message is `key-` and the name, with a
//! `.hint` if it may stand in the last line.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::preferences::{CUSTOM_KEYS, LOCALE};

/// The keys that are not named by their character.
pub const NAMED_KEYS: [(&str, KeyCode); 15] = [
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Space", KeyCode::Char(' ')),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
    ("←", KeyCode::Left),
    ("→", KeyCode::Right),
    ("↑", KeyCode::Up),
    ("↓", KeyCode::Down),
    ("PgUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
];

/// What Chinese and Japanese input methods send for a key, besides its full-width form.
const INPUT_METHOD_KEYS: [(char, char); 13] = [
    ('　', ' '),
    ('、', '/'),
    ('・', '/'),
    ('【', '['),
    ('】', ']'),
    ('「', '['),
    ('」', ']'),
    ('《', '<'),
    ('》', '>'),
    ('“', '"'),
    ('”', '"'),
    ('¥', '$'),
    ('￥', '$'),
];

pub struct Binding<A> {
    name: &'static str,
    /// Apart by spaces.
    keys: &'static str,
    action: A,
}

pub const fn bind<A>(name: &'static str, keys: &'static str, action: A) -> Binding<A> {
    Binding { name, keys, action }
}

pub struct Keymap<A: 'static> {
    /// The name of a message.
    pub title: &'static str,
    /// The keymap that gets the keys which this one leaves.
    pub beneath: Option<&'static dyn Section>,
    pub bindings: &'static [Binding<A>],
}

/// A key and what it does, for the last line.
pub struct Hint {
    pub keys: &'static str,
    pub meaning: String,
}

/// A keymap without its actions, as the help, the manual and the settings see it.
pub trait Section {
    fn title(&self) -> &'static str;

    fn names(&self) -> Vec<&'static str>;

    /// Whether an action of this name is on the same screen.
    fn is_beside(&self, name: &str) -> bool;

    /// The keys that do an action now.
    fn keys_of(&self, name: &str) -> Vec<&'static str>;
}

impl<A> Section for Keymap<A> {
    fn title(&self) -> &'static str {
        self.title
    }

    fn names(&self) -> Vec<&'static str> {
        self.bindings.iter().map(|binding| binding.name).collect()
    }

    fn is_beside(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| binding.name == name)
            || self.beneath.is_some_and(|beneath| beneath.is_beside(name))
    }

    fn keys_of(&self, name: &str) -> Vec<&'static str> {
        let custom = CUSTOM_KEYS.get();
        if let Some((_, keys)) = custom.iter().find(|entry| entry.0 == name) {
            return keys.iter().map(String::as_str).collect();
        }
        let is_taken = |key: &&str| {
            custom
                .iter()
                .any(|(other, keys)| keys.iter().any(|it| it == key) && self.is_beside(other))
        };
        let own = self.bindings.iter().filter(|binding| binding.name == name);
        own.flat_map(|binding| binding.keys.split(' ')).filter(|key| !is_taken(key)).collect()
    }
}

impl<A: Copy> Keymap<A> {
    pub fn action(&self, key: KeyEvent) -> Option<A> {
        let name = name_of(key)?;
        let is_bound = |binding: &&Binding<A>| self.keys_of(binding.name).contains(&name.as_str());
        self.bindings.iter().find(is_bound).map(|binding| binding.action)
    }

    /// The hints of the actions that are wanted now.
    pub fn hints_if(&self, is_wanted: impl Fn(A) -> bool) -> Vec<Hint> {
        let hint = |binding: &Binding<A>| {
            let meaning = LOCALE.get().attribute(&format!("key-{}", binding.name), "hint")?;
            Some(Hint { keys: self.keys_of(binding.name).first()?, meaning })
        };
        self.bindings.iter().filter(|it| is_wanted(it.action)).filter_map(hint).collect()
    }

    pub fn hints(&self) -> Vec<Hint> {
        self.hints_if(|_| true)
    }
}

/// Windows reports AltGr, which types `[` and `]` on many keyboards, as Ctrl with Alt.
fn is_control(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

/// The character that a key types, exactly as it came.
pub fn typed_char(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| !is_control(key))
}

/// The ASCII key that an input method has turned into `c`.
pub fn plain_key(c: char) -> char {
    const FULL_WIDTH_DISTANCE: u32 = '！' as u32 - '!' as u32;
    match c {
        '！'..='～' => char::from((c as u32 - FULL_WIDTH_DISTANCE) as u8),
        _ => INPUT_METHOD_KEYS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1),
    }
}

/// A key as the keymaps name it.
pub fn name_of(key: KeyEvent) -> Option<String> {
    let code = match key.code {
        KeyCode::Char(c) if is_control(key) => {
            return Some(format!("Ctrl-{}", c.to_ascii_uppercase()));
        }
        KeyCode::Char(c) => KeyCode::Char(plain_key(c)),
        other => other,
    };
    let named = NAMED_KEYS.iter().find(|named| named.1 == code).map(|named| named.0.to_owned());
    // A typed arrow is text, not the key that is named by it.
    named.or_else(|| code.as_char().filter(char::is_ascii).map(String::from))
}
