//! The cheapest class for each word, given the others: Viterbi's algorithm over the open words.

use super::classes::{FIRST_LEGACY, UTF8};
use super::switches::{CLASSES, Costs, Switches};
use crate::detect::words::Word;

/// The switches are counted on one path, and the next path is found under those counts.
const ROUNDS: usize = 3;
/// Stands for a class that a word cannot be in. It is finite, so that sums can be compared.
pub const NEVER: f32 = 1e5;

/// A word whose class is not evident.
pub struct Open {
    pub index: usize,
    pub costs: Costs,
}

/// One block's words.
pub struct Lattice<'a> {
    pub words: &'a [Word],
    /// The class of each word; that of an open word means nothing.
    pub evident: &'a [usize],
    pub open: &'a [Open],
    /// The class of the word before the block.
    pub before: Option<usize>,
    /// What has been seen before, and between evident words.
    pub switches: &'a Switches,
}

pub struct Path {
    /// For each open word, its class and the bits by which that leads the next best.
    pub choices: Vec<(usize, f32)>,
    pub bits: f32,
    /// With this path's own switches counted.
    pub switches: Switches,
}

impl Path {
    pub fn uses(&self, class: usize) -> bool {
        self.choices.iter().any(|choice| choice.0 == class)
    }
}

impl Lattice<'_> {
    pub fn solve(&self, classes: &[usize]) -> Path {
        let mut path = self.cheapest(classes, self.switches);
        for _ in 1..ROUNDS {
            let next = self.cheapest(classes, &path.switches);
            let is_stable = next.choices.iter().zip(&path.choices).all(|(a, b)| a.0 == b.0);
            path = next;
            if is_stable {
                break;
            }
        }
        path
    }

    fn cheapest(&self, classes: &[usize], switches: &Switches) -> Path {
        let choices = Vec::with_capacity(self.open.len());
        let mut path = Path { choices, bits: 0.0, switches: self.switches.clone() };
        for run in self.open.chunk_by(|one, next| one.index + 1 == next.index) {
            self.add_run(run, classes, switches, &mut path);
        }
        path
    }

    /// Solves consecutive open words, between the evident ones around them.
    fn add_run(&self, run: &[Open], classes: &[usize], switches: &Switches, path: &mut Path) {
        let step = |index: usize, from, to| {
            let Word { setting, shape, .. } = self.words[index];
            // A word that is no UTF-8 must become something, however many sound ones came before it.
            let is_stray = from == UTF8 && to >= FIRST_LEGACY && !shape.is_valid();
            switches.bits(setting, from, to).min(if is_stray {
                Switches::bits_at_first(setting)
            } else {
                f32::MAX
            })
        };
        let (first, after) = (run[0].index, run[run.len() - 1].index + 1);
        let before = first.checked_sub(1).map(|index| self.evident[index]).or(self.before);
        let least = |bits: &dyn Fn(usize) -> f32| {
            classes.iter().map(|&it| bits(it)).fold(f32::MAX, f32::min)
        };
        let for_each_class = |bits: &dyn Fn(usize) -> f32| {
            let mut costs = [NEVER; CLASSES];
            classes.iter().for_each(|&class| costs[class] = bits(class));
            costs
        };

        // The least that all after each word can cost, for each class of that word.
        let mut ahead = vec![[0.0; CLASSES]; run.len()];
        if let Some(&next) = self.evident.get(after) {
            ahead[run.len() - 1] = for_each_class(&|class| step(after, class, next));
        }
        for at in (1..run.len()).rev() {
            let (word, rest) = (&run[at], ahead[at]);
            let floor = least(&|class| word.costs[class] + rest[class]);
            path.bits += floor;
            ahead[at - 1] = for_each_class(&|from| {
                least(&|to| step(word.index, from, to) + word.costs[to] + rest[to]) - floor
            });
        }

        let (mut behind, mut last): (Option<Costs>, _) = (None, before);
        for (word, rest) in run.iter().zip(&ahead) {
            let entering =
                |from: Option<usize>, to| from.map_or(0.0, |it| step(word.index, it, to));
            let total = for_each_class(&|to| entering(last, to) + word.costs[to] + rest[to]);
            let best = classes.iter().copied().min_by(|&a, &b| total[a].total_cmp(&total[b]));
            let best = best.expect("there is always a class");
            if behind.is_none() {
                path.bits += total[best];
            }
            let reached = for_each_class(&|to| match behind {
                Some(behind) => {
                    least(&|from| behind[from] + entering(Some(from), to)) + word.costs[to]
                }
                None => entering(before, to) + word.costs[to],
            });
            let through = |class: usize| reached[class] + rest[class];
            let rival = least(&|class| if class == best { f32::MAX } else { through(class) });
            path.choices.push((best, rival - through(best)));
            if let Some(from) = last {
                path.switches.count(self.words[word.index].setting, from, best);
            }
            let floor = least(&|class| reached[class]);
            (behind, last) = (Some(reached.map(|bits| bits - floor)), Some(best));
        }
        if let (Some(from), Some(&to)) = (last, self.evident.get(after)) {
            path.switches.count(self.words[after].setting, from, to);
        }
    }
}
