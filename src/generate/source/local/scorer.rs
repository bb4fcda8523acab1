//! A loaded model, and the way from topics to their judged words.

use super::inquiry::Inquiry;
use super::probe::Probe;
use super::readings::Readings;
use super::recipe::Recipe;
use super::search::Search;
use super::starts::Starts;
use super::{Findings, Primer};
use crate::base::error::Result;
use crate::base::progress::{Observer, Stage};
use crate::base::request::{Effort, Request};
use crate::generate::ranking::{Meaning, Row};
use crate::generate::source::Wanted;
use crate::llm::{Model, Node};
use crate::models::ReadyModel;

pub(super) struct Scorer {
    name: String,
    model: Model,
    primer: Primer,
    starts: Starts,
    probe: Probe,
}

impl Scorer {
    pub(super) fn load(ready: &ReadyModel) -> Result<Self> {
        let model = Model::load(&ready.prepared)?;
        let primer = Primer::obtain(&model, &ready.prepared)?;
        let starts = Starts::new(&model.vocabulary, &primer.background);
        Ok(Self { name: ready.name.clone(), probe: Probe::new(&ready.prepared), model, primer, starts })
    }

    pub(super) fn calibrate(&mut self, observer: &dyn Observer) -> Result<()> {
        let report = |done, total| observer.step(Stage::Calibrating, &self.name, done, total);
        self.probe.calibrate(&self.model, &self.primer, &report)
    }

    /// Searches for all the `topics` in shared passes. What is found for one does not depend on the others.
    pub(super) fn find(
        &mut self,
        topics: &[(&Request, &Meaning<'_>)],
        effort: Effort,
        observer: &dyn Observer,
    ) -> Result<Vec<Findings>> {
        let Recipe { rounds, probed, .. } = Recipe::of(effort);
        if probed > 0 {
            self.calibrate(observer)?;
        }
        let steps = rounds.len() + usize::from(probed > 0);
        let report = |done: usize| observer.step(Stage::Generating, &self.name, done as u64, steps as u64);
        let tree = &mut self.model.decoder.resume(self.primer.memory.clone());
        let mut inquiries = Vec::new();
        for &(request, meaning) in topics {
            let (topic, wanted) = (&request.topic, Wanted::by(request));
            let search = Search::begin(
                tree,
                &self.model.vocabulary,
                &self.starts,
                topic,
                wanted,
                meaning.topic.vector.as_ref(),
            )?;
            inquiries.push(Inquiry { topic, wanted, meaning, search });
        }
        for done in 0..=rounds.len() {
            report(done)?;
            let pending: Vec<Node> = inquiries.iter().flat_map(|inquiry| inquiry.search.pending()).collect();
            let predictions = &mut tree.predict(&pending)?.into_iter();
            for inquiry in &mut inquiries {
                inquiry.search.learn(predictions);
                if let Some(&round) = rounds.get(done) {
                    let ranked = (round.recited > 0).then(|| inquiry.rank()).transpose()?;
                    let best = ranked.iter().flat_map(|ranked| ranked.best_first());
                    let best = best.filter(|row| row.attested.is_some() && inquiry.wanted.has(row.word));
                    inquiry.search.advance(tree, round, best.map(Row::written))?;
                }
            }
        }
        let finish = |inquiry: &Inquiry<'_>| {
            let mut ranked = inquiry.rank()?;
            if probed > 0 {
                let (shown, words) = ranked.to_probe(probed, inquiry.wanted);
                let question = (inquiry.topic.key(), &written(&shown)[..], &written(&words)[..]);
                let values = self.probe.read(&self.model, &self.primer, question, &|_| report(rounds.len()))?;
                let readings = Readings::new(&shown, &words, &values);
                ranked.reconsider(&readings, inquiry.meaning)?;
            }
            Ok(ranked.into_findings())
        };
        let found = inquiries.iter().map(finish).collect::<Result<_>>()?;
        report(steps)?;
        Ok(found)
    }
}

fn written(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| row.written()).collect()
}
