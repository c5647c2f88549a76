//! Evidence or a simulation that is open for stepping.

use std::sync::atomic::{AtomicU64, Ordering};

use gainsay_base::{Anchor, Document, Edit, Evidence, Key, Payload, Span, Step, Want};
use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::Range;

use super::ledger::Ledger;
use super::simulation::Choices;
use super::text::{self, Text};

pub(super) struct Walk {
    /// Changes whenever the steps do.
    pub(super) id: u64,
    pub(super) origin: Origin,
    pub(super) title: String,
    pub(super) summary: String,
    pub(super) evidence: Evidence,
    /// Absent if there are no steps, or an initial state is yet to be chosen.
    pub(super) current: Option<usize>,
    /// The model that the steps belong to.
    pub(super) model: Key,
    /// Whether the text has an error, or means something else by now.
    pub(super) is_stale: bool,
    /// In a simulation, the moves from the current step, once the worker has listed them.
    pub(super) choices: Option<Choices>,
    /// Where each part of the model stands. While the walk is stale, only edits can tell.
    places: FxHashMap<Anchor, Option<Span>>,
    /// A fingerprint of the places, as the client last heard them.
    told: Option<Key>,
}

pub(super) enum Origin {
    /// The evidence for a verdict, which is a witness if `want` says so.
    Property {
        query: Payload,
        want: Want,
    },
    Flaw,
    Simulation,
}

impl Walk {
    pub(super) fn new(
        origin: Origin,
        model: Key,
        title: String,
        summary: String,
        evidence: Evidence,
    ) -> Self {
        Self {
            id: next_id(),
            origin,
            title,
            summary,
            current: (!evidence.steps.is_empty()).then_some(0),
            evidence,
            model,
            is_stale: false,
            choices: None,
            places: FxHashMap::default(),
            told: None,
        }
    }

    /// Takes note of new steps. The document must be one of the walk's model.
    pub(super) fn renew(&mut self, document: &dyn Document) {
        self.id = next_id();
        let Evidence { variables, steps, .. } = &self.evidence;
        let of_steps = steps.iter().flat_map(|step| step.fired.iter().chain(&step.alternatives));
        for &anchor in variables.iter().map(|variable| &variable.anchor).chain(of_steps) {
            self.places.entry(anchor).or_insert_with(|| document.locate(anchor));
        }
    }

    pub(super) fn carry(&mut self, edit: &Edit) {
        for place in self.places.values_mut() {
            *place = place.and_then(|span| text::carry(span, edit));
        }
    }

    /// Follows a new text. Says whether the client has to hear of it.
    pub(super) fn follow(
        &mut self,
        ledger: &Ledger,
        document: Option<&dyn Document>,
        text: &Text,
    ) -> bool {
        let document = document.filter(|_| ledger.model() == Some(self.model));
        if let Some(document) = document {
            for (&anchor, place) in &mut self.places {
                *place = document.locate(anchor);
            }
        }
        self.is_stale = document.is_none()
            || matches!(&self.origin, Origin::Property { query, .. }
                if ledger.slots.iter().all(|slot| slot.property.query.key() != query.key()));
        let ranges: Vec<Option<Range>> =
            self.places.values().map(|place| place.map(|span| text.range(span))).collect();
        let fingerprint = Some(Key::of(&(self.is_stale, ranges)));
        std::mem::replace(&mut self.told, fingerprint) != fingerprint
    }

    pub(super) fn place(&self, anchor: Anchor) -> Option<Span> {
        *self.places.get(&anchor)?
    }

    /// The most telling line that fired at a step.
    pub(super) fn place_of(&self, step: &Step) -> Option<Span> {
        self.place(*step.fired.first()?)
    }

    pub(super) fn step(&self) -> Option<&Step> {
        Some(&self.evidence.steps[self.current?])
    }

    /// Where the walk stands in the text.
    pub(super) fn here(&self) -> Option<Span> {
        self.place_of(self.step()?)
    }

    pub(super) fn last(&self) -> Option<usize> {
        self.evidence.steps.len().checked_sub(1)
    }

    pub(super) fn next(&self) -> Option<usize> {
        Some(self.current.map_or(0, |step| step + 1))
            .filter(|&next| next < self.evidence.steps.len())
    }

    pub(super) fn is_simulation(&self) -> bool {
        matches!(self.origin, Origin::Simulation)
    }

    /// Whether `gainsay.another` applies.
    pub(super) fn has_others(&self) -> bool {
        matches!(self.origin, Origin::Property { .. }) && !self.is_stale
    }

    pub(super) fn kind(&self) -> &'static str {
        match &self.origin {
            Origin::Property { want, .. } if want.witness => "witness",
            Origin::Property { .. } => "counterexample",
            Origin::Flaw => "flaw",
            Origin::Simulation => "simulation",
        }
    }
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
