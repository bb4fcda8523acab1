//! A loaded model, and the way from topics to their judged words.

use super::inquiry::Inquiry;
use super::probe::Probe;
use super::readings::Readings;
use super::recipe::{self, Step};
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
        let steps = recipe::steps(effort);
        if steps.iter().any(|step| matches!(step, Step::Probe(_))) {
            self.calibrate(observer)?;
        }
        let report = |done: usize| observer.step(Stage::Generating, &self.name, done as u64, steps.len() as u64);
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
            inquiries.push(Inquiry { topic, wanted, meaning, search, readings: Readings::default() });
        }
        for done in 0..=steps.len() {
            report(done)?;
            let pending: Vec<Node> = inquiries.iter().flat_map(|inquiry| inquiry.search.pending()).collect();
            let predictions = &mut tree.predict(&pending)?.into_iter();
            for inquiry in &mut inquiries {
                inquiry.search.learn(predictions);
                match steps.get(done) {
                    Some(&Step::Search(round)) => {
                        let ranked = (round.recited > 0).then(|| inquiry.rank()).transpose()?;
                        let best = ranked.iter().flat_map(|ranked| ranked.best_first());
                        let best = best.filter(|row| row.attested.is_some() && inquiry.wanted.has(row.word));
                        inquiry.search.advance(tree, round, best.map(Row::written))?;
                    }
                    Some(&Step::Probe(count)) => self.probe(inquiry, count, &|_| report(done))?,
                    None => {}
                }
            }
        }
        inquiries.iter().map(|inquiry| Ok(inquiry.rank()?.into_findings())).collect()
    }

    fn probe(&self, inquiry: &mut Inquiry<'_>, count: usize, report: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        let ranked = inquiry.rank()?;
        let (shown, probed) = ranked.to_probe(count, inquiry.wanted);
        let question = (inquiry.topic.key(), &written(&shown)[..], &written(&probed)[..]);
        inquiry.readings.add(&shown, &probed, &self.probe.read(&self.model, &self.primer, question, report)?);
        inquiry.search.recite_afresh();
        Ok(())
    }
}

fn written(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| row.written()).collect()
}
