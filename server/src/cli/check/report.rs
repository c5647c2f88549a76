//! What is known about one file.

use std::time::Duration;

use gainsay_base::{Anchor, Diagnostic, Document, Finding, Options, Property, Severity, Span};
use itertools::Itertools;
use ropey::Rope;

use super::Tag;
use crate::cli::Exit;
use crate::cli::input::Input;
use crate::source;
use crate::verdict::{self, Decision, Kind, Unknown};
use crate::worker::{Answer, Done, Subject};

pub(super) struct Report {
    pub(super) name: String,
    pub(super) language: Option<&'static str>,
    /// The document, or why the file could not be read.
    pub(super) document: Result<Box<dyn Document>, String>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The texts of `--property` that have errors.
    pub(super) refused: Vec<(Rope, Vec<Diagnostic>)>,
    /// Absent if there is an error.
    pub(super) subject: Option<Subject>,
    pub(super) entries: Vec<Entry>,
    /// The entries that are decided, in the order in which they were.
    pub(super) decided: Vec<usize>,
    pub(super) states: Option<String>,
    findings: Vec<Finding>,
    /// Why the count of states or the search for warnings did not end.
    unfinished: Option<Unknown>,
    pub(super) time: Duration,
}

pub(super) struct Entry {
    pub(super) property: Property,
    /// Its line, unless it comes from `--property`.
    pub(super) line: Option<usize>,
    pub(super) decision: Option<Decision>,
    pub(super) time: Duration,
}

impl Report {
    /// Finds out all that the text alone tells. `asked` replaces the file's own properties.
    pub(super) fn read(input: &Input, options: Options, asked: &[String]) -> Self {
        let mut report = Self {
            name: input.name(),
            language: input.language.as_ref().ok().map(|language| language.name()),
            document: input.open(options).map(|spec| spec.document),
            diagnostics: Vec::new(),
            refused: Vec::new(),
            subject: None,
            entries: Vec::new(),
            decided: Vec::new(),
            states: None,
            findings: Vec::new(),
            unfinished: None,
            time: Duration::ZERO,
        };
        let (Ok(document), &Ok(language)) = (&report.document, &input.language) else {
            return report;
        };
        report.diagnostics = document.diagnostics();
        let Some(plan) = document.plan() else { return report };

        let mut properties = if asked.is_empty() { plan.properties } else { Vec::new() };
        for text in asked {
            match document.parse_properties(text) {
                Ok(parsed) => properties.extend(parsed),
                Err(errors) => report.refused.push((Rope::from_str(text), errors)),
            }
        }
        if report.refused.is_empty() {
            report.subject = Some(Subject { language, model: plan.model });
            let entry = |property: Property| Entry {
                line: asked.is_empty().then(|| source::line(document.text(), property.span.start)),
                property,
                decision: None,
                time: Duration::ZERO,
            };
            report.entries = properties.into_iter().map(entry).collect();
        }
        report
    }

    pub(super) fn record(&mut self, done: Done<Tag>) {
        match (done.tag, done.answer) {
            (Tag::Property(index), answer) => {
                let mut decision = answer.map(Answer::into_outcome);
                if let Ok(outcome) = &mut decision {
                    self.findings.append(&mut outcome.findings);
                }
                self.entries[index].decision = Some(decision);
                self.entries[index].time = done.time;
                self.decided.push(index);
            }
            (Tag::States, Ok(answer)) => self.states = answer.into_states(),
            (Tag::Findings, Ok(answer)) => self.findings.extend(answer.into_findings()),
            (_, Err(unknown)) => self.unfinished = Some(unknown),
        }
    }

    /// The engine's warnings and hints that the text does not silence, in order of position.
    pub(super) fn findings(&self) -> Vec<(Span, &Finding)> {
        let Ok(document) = &self.document else { return Vec::new() };
        verdict::place_findings(&**document, &self.findings)
    }

    /// Says that warnings may be missing, if so.
    pub(super) fn shortfall(&self) -> Option<(Severity, String)> {
        let unknown = self.unfinished.as_ref()?;
        let severity = if unknown.cause.is_fault() { Severity::Warning } else { Severity::Hint };
        Some((severity, format!("the search for flaws in the model did not finish: {unknown}")))
    }

    /// The line numbers of some parts of the model, without repeats.
    pub(super) fn lines(&self, anchors: &[Anchor]) -> Vec<usize> {
        let Ok(document) = &self.document else { return Vec::new() };
        let spans = anchors.iter().filter_map(|&anchor| document.locate(anchor));
        spans.map(|span| source::line(document.text(), span.start)).unique().collect()
    }

    pub(super) fn exit(&self) -> Exit {
        if self.subject.is_none() {
            return Exit::Error;
        }
        let of_entry = |entry: &Entry| match entry.kind() {
            Kind::Unknown => Exit::Unknown,
            kind if kind.disappoints(entry.property.expect) => Exit::Failure,
            _ => Exit::Success,
        };
        self.entries.iter().map(of_entry).fold(Exit::Success, Exit::and)
    }
}

impl Entry {
    pub(super) fn kind(&self) -> Kind {
        self.decision.as_ref().map_or(Kind::Unknown, Kind::of)
    }
}
