//! How to read each spoiled site, and which of a mistake's sites to repair.

use super::WEIGHTS;
use super::fill::{context, push_filled};
use crate::language::AT_START;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::edited::GappedText;
use crate::mojibake::channel::sites::{Site, Undone};
use crate::mojibake::channel::spoilers::Spoiler;

/// A site's share of what its round's spoilers cost, in the language model's bits.
struct SpoilerPrices([f32; Spoiler::ALL.len()]);

impl SpoilerPrices {
    fn new(undone: &Undone) -> Self {
        Self(Spoiler::ALL.map(|(spoiler, _)| {
            let sites = undone.sites.iter().filter(|site| site.spoilers.has(spoiler)).count();
            (WEIGHTS.rarity * spoiler.rarity()).max(0.0) / sites.max(1) as f32
        }))
    }

    fn of(&self, site: &Site) -> f32 {
        site.spoilers.iter().map(|it| self.0[it as usize]).sum::<f32>()
            + WEIGHTS.spoiled * site.spoiled as f32
    }
}

/// Gives each spoiled site the reading, and each gap the candidate, that suits its neighbours best.
pub fn choose_readings(undone: &mut Undone, seen: &str, mistake: Mistake) {
    if undone.gaps.is_empty() && undone.rivals.is_empty() {
        return;
    }
    let prices = SpoilerPrices::new(undone);
    let Undone { sites, rivals, text, gaps, .. } = undone;
    let (mut scorer, mut done, mut rivals) = (AT_START.clone(), 0, rivals.drain(..).peekable());
    for index in 0..sites.len() {
        let Some(repair) = sites[index].repair.clone() else { continue };
        scorer.push(&seen[done..sites[index].source.start]);
        done = sites[index].source.end;
        if sites[index].spoiled == 0 {
            scorer.push(&text[repair]);
            continue;
        }
        let mut readings = vec![sites[index].clone()];
        readings.extend(std::iter::from_fn(|| rivals.next_if(|it| it.0 == index)).map(|it| it.1));
        let end = readings.iter().map(|it| it.source.end).fold(0, usize::max);
        let after = match sites.get(index + 1) {
            // A guess that has not been made yet would pull this one into its script.
            Some(Site { source, spoiled: 1.., .. }) if !mistake.is_lax() => {
                context(&seen[end..source.start]).to_owned()
            }
            Some(Site { source, repair: Some(next), .. }) => {
                [context(&seen[end..source.start]), context(&text[next.clone()])].concat()
            }
            _ => context(&seen[end..]).to_owned(),
        } + "\n";
        let priced = readings.into_iter().filter_map(|reading| {
            let (mut own, repair) = (scorer.clone(), reading.repair.clone()?);
            let after = [&seen[reading.source.end..end], context(&after)].concat();
            let gaps = GappedText { text: "", gaps }.gaps_in(repair.clone());
            push_filled(&mut own, text, repair.clone(), gaps, &after);
            let mut ahead = own.clone();
            ahead.push(&after);
            Some((ahead.bits() + prices.of(&reading), own, reading))
        });
        if let Some((_, own, best)) = priced.min_by(|one, other| one.0.total_cmp(&other.0)) {
            (scorer, done) = (own, best.source.end);
            sites[index] = best;
        }
    }
}

/// The cheapest choice of sites, by Viterbi's algorithm over "kept" and "repaired".
pub fn choose_sites(undone: &Undone, seen: &str) -> Vec<bool> {
    let (sites, prices) = (&undone.sites, SpoilerPrices::new(undone));
    let mut start = AT_START.clone();
    start.push(&seen[..sites.first().map_or(0, |first| first.source.start)]);
    // Each path has its scorer, its other bits, and its total.
    let mut paths = [(start.clone(), 0.0, 0.0), (start, 0.0, 0.0f32)];
    let mut came_from = Vec::with_capacity(sites.len());
    let mut weights = *WEIGHTS;
    for (index, site) in sites.iter().enumerate() {
        let between = if index == 0 { "" } else { undone.before(index, seen) };
        let edge = *weights.edges(between);
        let edge = if index == 0 { 0.0 } else { edge.max(0.0) };
        let switches = [0, 1].map(|state| paths[1 - state].2 + edge < paths[state].2);
        if let Some(state) = switches.iter().position(|&switches| switches) {
            paths[state] = paths[1 - state].clone();
            paths[state].1 += edge;
        }
        came_from.push([switches[0], !switches[1]]);
        let next = sites.get(index + 1).map(|next| next.source.start);
        let after = &seen[site.source.end..next.unwrap_or(seen.len())];
        let repair = site.repair.clone().map(|repair| &undone.text[repair]);
        paths[1].1 += prices.of(site);
        for ((scorer, other, total), text) in
            paths.iter_mut().zip([Some(&seen[site.source.clone()]), repair])
        {
            *total = text.map_or(f32::INFINITY, |text| {
                scorer.push(text);
                scorer.push(after);
                scorer.push(if next.is_none() { "\n" } else { "" });
                scorer.bits() + *other
            });
        }
    }
    let mut state = paths[1].2 < paths[0].2;
    let mut chosen = vec![false; sites.len()];
    for (chosen, came_from) in chosen.iter_mut().zip(came_from).rev() {
        (*chosen, state) = (state, came_from[usize::from(state)]);
    }
    chosen
}
