//! What is wrong with a file: in its text, in its model, and with its properties.

use gainsay_base::{Document, Evidence, Severity, Span};
use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
};

use super::status;
use crate::lsp::file::File;
use crate::lsp::ledger::Slot;
use crate::trail;
use crate::verdict::{self, Cause, Kind};

/// Editors show no more than this for a file, and each keystroke would pay for the rest.
const MOST_DIAGNOSTICS: usize = 1000;

/// Longer evidence has related locations for this many steps at each end.
const END_STEPS: usize = 50;

pub(in crate::lsp) fn all(file: &File) -> Vec<Diagnostic> {
    let document = match &file.document {
        Ok(document) => &**document,
        Err(reason) => {
            let severity = DiagnosticSeverity::ERROR;
            return vec![new(file, Span::default(), severity, "unreadable", reason.clone())];
        }
    };
    let of_text = document.diagnostics();
    let of_text_with = |pick: fn(Severity) -> bool| {
        of_text.iter().filter(move |it| pick(it.severity)).map(|it| convert(file, it))
    };
    let of_properties = file.ledger.slots.iter().filter_map(|it| of_property(file, document, it));
    let of_model = file.findings().into_iter().map(|(span, finding)| Diagnostic {
        related_information: finding.evidence.as_ref().map(|it| steps(file, document, it)),
        ..new(file, span, severity(finding.severity), &finding.code, finding.message.clone())
    });
    // The order decides what is left out past the limit.
    of_text_with(|severity| severity == Severity::Error)
        .chain(of_properties)
        .chain(of_model)
        .chain(of_text_with(|severity| severity != Severity::Error))
        .take(MOST_DIAGNOSTICS)
        .collect()
}

pub(super) fn convert(file: &File, diagnostic: &gainsay_base::Diagnostic) -> Diagnostic {
    let gainsay_base::Diagnostic { code, message, span, related, .. } = diagnostic;
    let related = related.iter().map(|(span, message)| relate(file, *span, message.clone()));
    Diagnostic {
        related_information: Some(related.collect::<Vec<_>>()).filter(|all| !all.is_empty()),
        ..new(file, *span, severity(diagnostic.severity), code, message.clone())
    }
}

fn of_property(file: &File, document: &dyn Document, slot: &Slot) -> Option<Diagnostic> {
    let decision = status::shown(file, slot)?;
    let (kind, expect) = (Kind::of(decision), slot.property.expect);
    let (severity, code) = match decision {
        Err(unknown) if unknown.cause == Cause::Stopped => return None,
        Err(unknown) if unknown.cause.is_fault() => (DiagnosticSeverity::WARNING, kind.word()),
        Err(_) => (DiagnosticSeverity::INFORMATION, kind.word()),
        Ok(_) if !kind.disappoints(expect) => return None,
        Ok(_) if kind == Kind::Holds => (DiagnosticSeverity::ERROR, "unexpected"),
        Ok(_) if kind == Kind::Vacuous => (DiagnosticSeverity::WARNING, kind.word()),
        Ok(_) => (DiagnosticSeverity::ERROR, kind.word()),
    };
    let outcome = decision.as_ref().ok();
    let mut message = verdict::sentence(decision);
    for aside in kind.against(expect).into_iter().chain(outcome.and_then(|it| it.caveat.as_deref()))
    {
        message += &format!(" ({aside})");
    }
    let evidence = outcome.and_then(|outcome| outcome.evidence.as_ref());
    Some(Diagnostic {
        related_information: evidence.map(|evidence| steps(file, document, evidence)),
        ..new(file, slot.property.span, severity, code, message)
    })
}

fn steps(
    file: &File,
    document: &dyn Document,
    evidence: &Evidence,
) -> Vec<DiagnosticRelatedInformation> {
    let total = evidence.steps.len();
    let shown =
        (0..total.min(END_STEPS)).chain(total.saturating_sub(END_STEPS).max(END_STEPS)..total);
    let step = |index: usize| {
        let span = document.locate(*evidence.steps[index].fired.first()?)?;
        Some(relate(file, span, format!("step {index}: {}", trail::describe(evidence, index))))
    };
    shown.filter_map(step).collect()
}

fn relate(file: &File, span: Span, message: String) -> DiagnosticRelatedInformation {
    DiagnosticRelatedInformation { location: file.location(span), message }
}

fn new(
    file: &File,
    span: Span,
    severity: DiagnosticSeverity,
    code: &str,
    message: String,
) -> Diagnostic {
    Diagnostic {
        range: file.text.range(span),
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("gainsay".into()),
        message,
        ..Diagnostic::default()
    }
}

fn severity(severity: Severity) -> DiagnosticSeverity {
    match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    }
}
