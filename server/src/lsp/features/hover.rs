//! Hovers: what the text tells, and what the engine adds if it is quick about it.

use std::time::{Duration, Instant};

use gainsay_base::{Key, Payload};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp_server::ls_types::{
    Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams, Uri,
};

use crate::lsp::file::File;
use crate::lsp::server::Shared;
use crate::lsp::verification::Promise;
use crate::verdict::{Cause, Unknown};
use crate::worker::{Answer, Job};

/// How long a hover waits for the engine.
const PATIENCE: Duration = Duration::from_millis(100);

/// Likewise once the model has shown that the wait is often in vain.
const SHORT_PATIENCE: Duration = Duration::from_millis(5);

/// How many hovers the engine works on at once. A pointer that sweeps the text must not swamp it.
const MOST_OPEN: usize = 3;

/// How many of the engine's answers are kept for a file.
const MOST_ANSWERS: usize = 256;

const UNFINISHED: &str = "*Still working out the rest; hover again in a moment.*";

/// The engine's parts of a file's hovers, by model, question and step.
#[derive(Default)]
pub(in crate::lsp) struct Hovers {
    answers: FxHashMap<Key, String>,
    open: FxHashSet<Key>,
    /// A bit for each of the latest answers, set if it took longer than [`PATIENCE`].
    late: u16,
}

/// The engine's part of a hover.
enum Rest {
    Ready(String),
    Asked { key: Key, promise: Promise, patience: Duration },
}

pub(in crate::lsp) async fn hover(
    shared: &Shared,
    at: &TextDocumentPositionParams,
) -> Option<Hover> {
    let uri = &at.text_document.uri;
    let (range, text, rest) = shared.file(uri, |file| {
        let hover = file.document.as_ref().ok()?.hover(file.text.offset(at.position))?;
        let rest = hover.question.and_then(|question| consult(file, question));
        Some((file.text.range(hover.span), hover.markdown, rest))
    })??;
    let rest = match rest {
        None => String::new(),
        Some(Rest::Ready(markdown)) => markdown,
        Some(Rest::Asked { key, promise, patience }) => {
            // The task goes on after a timeout, so that the next hover finds the answer.
            let task = tokio::spawn(remember(shared.clone(), uri.clone(), key, promise));
            let answer = tokio::time::timeout(patience, task).await;
            answer.map_or_else(|_| UNFINISHED.into(), Result::unwrap_or_default)
        }
    };
    let value = [text, rest].iter().filter(|part| !part.is_empty()).join("\n\n");
    let content = MarkupContent { kind: MarkupKind::Markdown, value };
    (!content.value.is_empty())
        .then_some(Hover { contents: HoverContents::Markup(content), range: Some(range) })
}

/// Asks the engine, unless that would mean a long exploration or would end a run.
fn consult(file: &mut File, question: Payload) -> Option<Rest> {
    let subject = file.ledger.subject()?;
    let walk = file.walk.as_ref().filter(|walk| walk.model == subject.model.key());
    let point = walk.and_then(|walk| Some(walk.step()?.point.clone()));
    let key = Key::of(&(subject.model.key(), question.key(), &point));
    if let Some(answer) = file.hovers.answers.get(&key) {
        return Some(Rest::Ready(answer.clone()));
    }
    let verification = &file.verification;
    let can_warm_up =
        !verification.is_running() && (walk.is_some() || verification.is_quick(subject));
    if !file.ledger.is_explored() && walk.is_none()
        || !verification.is_warm(subject) && !can_warm_up
    {
        return None;
    }
    if file.hovers.open.contains(&key) || file.hovers.open.len() >= MOST_OPEN {
        return Some(Rest::Ready(UNFINISHED.into()));
    }
    let promise = file.ask(Job::Answer(question, point)).ok()?;
    file.hovers.open.insert(key);
    // One late answer may be a hard formula; more mean a large model.
    let patience = if file.hovers.late.count_ones() > 1 { SHORT_PATIENCE } else { PATIENCE };
    Some(Rest::Asked { key, promise, patience })
}

async fn remember(shared: Shared, uri: Uri, key: Key, promise: Promise) -> String {
    let asked = Instant::now();
    let markdown = match promise.await {
        Ok(Ok(Answer::Markdown(markdown))) => Some(markdown),
        // These would come again, so they are the answer.
        Ok(Err(Unknown { cause: cause @ (Cause::Limit(_) | Cause::Internal(_)), .. })) => {
            Some(format!("No more can be told:\n\n    {cause}"))
        }
        _ => None,
    };
    shared.file(&uri, |File { hovers, .. }| {
        hovers.open.remove(&key);
        hovers.late = hovers.late << 1 | u16::from(asked.elapsed() > PATIENCE);
        if hovers.answers.len() >= MOST_ANSWERS {
            hovers.answers.clear();
        }
        hovers.answers.extend(markdown.clone().map(|markdown| (key, markdown)));
    });
    markdown.unwrap_or_default()
}
