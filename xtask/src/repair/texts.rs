//! Sound text to fit the weights on, and to report on. The two share no source.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::translations;
use crate::packages::{Packages, Use, files, read};

const LOCALES: &str = "/usr/share/locale";
const DEBIAN_PACKAGES: &str = "libglib2.0-data, libgtk2.0-common, libgdk-pixbuf2.0-common, iso-codes, shared-mime-info, \
 xkb-data, libpam-runtime, packagekit, at-spi2-common and gsettings-desktop-schemas";
const FEWEST_STRINGS: usize = 50_000;
/// In characters. Longer lines are minified code.
const LONGEST: usize = 200;
/// In lines, so that no word list outweighs the rest.
const MOST_OF_A_FILE: usize = 20_000;
const GARBLED_FILES: &str = include_str!("garbled.txt");

/// The distinct strings of each locale that have more than ASCII.
pub type Strings = BTreeMap<String, Vec<String>>;

pub struct Set {
    packages: Use,
    catalogs: &'static str,
    /// The most lines of one catalog, so that none outweighs the rest.
    most_of_a_catalog: usize,
}

pub const TUNE: Set = Set {
    packages: Use::Tune,
    catalogs: "gtk20-properties,coreutils,apt,shared-mime-info,xkeyboard-config,Linux-PAM,PackageKit,at-spi2-core,\
 gsettings-desktop-schemas,iso_639-3,iso_3166-2,iso_4217",
    most_of_a_catalog: 300,
};

pub const REPORT: Set = Set {
    packages: Use::Report,
    catalogs: "glib20,gtk20,gdk-pixbuf,iso_3166-1",
    most_of_a_catalog: usize::MAX,
};

fn is_usable(text: &str) -> bool {
    !text.is_ascii() && text.chars().count() <= LONGEST && !text.contains(['\n', '\r'])
}

/// At most `most` of the lines, evenly spaced.
pub fn thinned(lines: Vec<String>, most: usize) -> impl Iterator<Item = String> {
    let step = lines.len().div_ceil(most).max(1);
    lines.into_iter().step_by(step)
}

impl Set {
    /// Translated messages and names.
    pub fn strings(&self) -> Result<Strings> {
        let (mut strings, mut seen) = (Strings::new(), HashSet::new());
        let locales = std::fs::read_dir(LOCALES).context(LOCALES)?;
        let locales: BTreeSet<_> = locales.map(|it| Ok(it?.file_name())).collect::<Result<_>>()?;
        for locale in &locales {
            for catalog in self.catalogs.split(',') {
                let path =
                    Path::new(LOCALES).join(locale).join(format!("LC_MESSAGES/{catalog}.mo"));
                let mut own = if path.exists() { translations(&path)? } else { Vec::new() };
                own.retain(|text| is_usable(text) && seen.insert(text.clone()));
                let all = strings.entry(locale.to_string_lossy().into_owned()).or_default();
                all.extend(thinned(own, self.most_of_a_catalog));
            }
        }
        strings.retain(|_, own| !own.is_empty());
        ensure!(
            seen.len() >= FEWEST_STRINGS,
            "only {} strings in {LOCALES}; install {DEBIAN_PACKAGES}, with their translations",
            seen.len()
        );
        Ok(strings)
    }

    /// The files of source and data packages that are UTF-8, and not known to be garbled.
    pub fn package_files(&self) -> Result<Vec<PathBuf>> {
        let packages = Packages::fetch(self.packages)?;
        let is_garbled = |path: &Path| GARBLED_FILES.lines().any(|it| packages.path(it) == path);
        let all = packages.names.iter().flat_map(|name| files(&packages.path(name), &[]));
        Ok(all
            .filter(|path| !is_garbled(path) && read(path).is_ok_and(|it| !it.contains('\0')))
            .collect())
    }

    /// The distinct lines beyond ASCII of source and data packages, by file.
    pub fn package_lines(&self) -> Result<Strings> {
        let packages = Packages::fetch(self.packages)?;
        let (mut lines, mut seen) = (Strings::new(), HashSet::new());
        for path in packages.names.iter().flat_map(|name| files(&packages.path(name), &[])) {
            let text = read(&path).unwrap_or_default();
            let own = text.lines().filter(|line| is_usable(line) && !line.contains('\0'));
            let own = own.filter(|line| seen.insert(line.trim().to_owned())).map(str::to_owned);
            let name = path.strip_prefix(packages.path(""))?.display().to_string();
            lines.insert(name, thinned(own.collect(), MOST_OF_A_FILE).collect());
        }
        lines.retain(|name, own| !own.is_empty() && GARBLED_FILES.lines().all(|it| it != name));
        Ok(lines)
    }
}
