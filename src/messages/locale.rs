//! The languages, each of which is one Fluent file under `assets/messages/`.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use unicode_width::UnicodeWidthStr;

use super::Phrase;

/// Each language's tag and its messages. English comes first, and stands in for what another lacks.
pub(super) const FILES: [(&str, &str); 2] = [
    ("en", include_str!("../../assets/messages/en.ftl")),
    ("zh-CN", include_str!("../../assets/messages/zh-CN.ftl")),
];

/// A language that there are messages in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locale(usize);

impl Locale {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self)
    }

    pub fn tag(self) -> &'static str {
        FILES[self.0].0
    }

    /// The best one for a tag such as `zh`, `zh-Hans` or `zh_CN.UTF-8`, in any letter case.
    pub fn matching(tag: &str) -> Option<Self> {
        let tag = tag.trim().split(['.', '@']).next()?.replace('_', "-");
        let language = |tag: &str| tag.split('-').next().map(str::to_ascii_lowercase);
        let exact = Self::all().find(|it| it.tag().eq_ignore_ascii_case(&tag));
        exact.or_else(|| Self::all().find(|it| language(it.tag()) == language(&tag)))
    }

    pub fn word(self, phrase: &Phrase) -> String {
        match phrase {
            Phrase::Verbatim(text) => text.clone(),
            Phrase::Count(count) => with_separators(*count),
            Phrase::Message(id, arguments) => {
                let mut values = FluentArgs::with_capacity(arguments.len());
                for (name, argument) in arguments {
                    match argument {
                        Phrase::Count(count) => values.set(*name, *count),
                        other => values.set(*name, self.word(other)),
                    }
                }
                self.look_up(id, None, Some(&values)).unwrap_or_else(|| (*id).to_owned())
            }
            Phrase::Term(words) if self == Self::ENGLISH => words.clone(),
            Phrase::Term(words) => self.text(&term_id(words)).unwrap_or_else(|| words.clone()),
            Phrase::Sequence(parts) => parts.iter().map(|part| self.word(part)).collect(),
            Phrase::Padded(inner, cells) => {
                let text = self.word(inner);
                format!("{text}{:1$}", "", cells.saturating_sub(text.width()).max(1))
            }
        }
    }

    /// A message without arguments, whose name is only known at run time.
    pub fn text(self, id: &str) -> Option<String> {
        self.look_up(id, None, None)
    }

    pub fn attribute(self, id: &str, attribute: &str) -> Option<String> {
        self.look_up(id, Some(attribute), None)
    }

    fn look_up(
        self,
        id: &str,
        attribute: Option<&str>,
        values: Option<&FluentArgs>,
    ) -> Option<String> {
        let (bundle, message) = [self, Self::ENGLISH].into_iter().find_map(|locale| {
            let bundle = locale.bundle();
            Some((bundle, bundle.get_message(id)?))
        })?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, values, &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(text)
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; FILES.len()] =
            [const { OnceLock::new() }; FILES.len()];
        BUNDLES[self.0].get_or_init(|| {
            let (tag, file) = FILES[self.0];
            let mut bundle = FluentBundle::new_concurrent(vec![tag.parse().unwrap_or_default()]);
            // Fluent would wrap each argument in bidi controls, which a terminal must not be sent.
            bundle.set_use_isolating(false);
            bundle.set_formatter(Some(|value, _| match value {
                FluentValue::Number(number) => Some(with_separators(number.value as u64)),
                _ => None,
            }));
            // The tests see to it that each file parses. An entry that does not is passed over.
            let resource = FluentResource::try_new(file.to_owned()).unwrap_or_else(|it| it.0);
            bundle.add_resource_overriding(resource);
            bundle
        })
    }
}

/// `term-basic-latin` for "Basic Latin".
fn term_id(words: &str) -> String {
    let parts = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    parts.fold("term".to_owned(), |id, part| id + "-" + &part.to_ascii_lowercase())
}

/// `1,200`.
fn with_separators(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_separators(count / 1000), count % 1000),
    }
}
