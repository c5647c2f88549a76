//! Hovers: what the text tells, and what the engine adds if it is quick about it.

use std::time::Duration;

use gainsay_base::{Key, Payload};
use itertools::Itertools;
use tower_lsp_server::ls_types::{
    Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams, Uri,
};

use crate::lsp::file::File;
use crate::lsp::server::Shared;
use crate::lsp::verification::Promise;
use crate::worker::{Answer, Job};

/// How long a hover waits for an idle worker, and for one that is verifying.
const PATIENCE: Duration = Duration::from_millis(200);
const PATIENCE_WHEN_BUSY: Duration = Duration::from_millis(20);

/// How many of the engine's answers are kept for a file.
const MOST_ANSWERS: usize = 256;

const UNFINISHED: &str = "*Still working out the rest; hover again in a moment.*";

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
    if let Some(known) = file.hovers.get(&key) {
        return Some(Rest::Ready(known.clone().unwrap_or_else(|| UNFINISHED.into())));
    }
    let verification = &file.verification;
    let can_warm_up =
        !verification.is_running() && (walk.is_some() || verification.is_quick(subject));
    if !file.ledger.is_explored() && walk.is_none()
        || !verification.is_warm(subject) && !can_warm_up
    {
        return None;
    }
    let patience = if verification.is_running() { PATIENCE_WHEN_BUSY } else { PATIENCE };
    let promise = file.ask(Job::Answer(question, point)).ok()?;
    if file.hovers.len() >= MOST_ANSWERS {
        file.hovers.clear();
    }
    file.hovers.insert(key, None);
    Some(Rest::Asked { key, promise, patience })
}

async fn remember(shared: Shared, uri: Uri, key: Key, promise: Promise) -> String {
    let markdown = match promise.await {
        Ok(Ok(Answer::Markdown(markdown))) => Some(markdown),
        _ => None,
    };
    shared.file(&uri, |file| match &markdown {
        Some(_) => file.hovers.insert(key, markdown.clone()),
        None => file.hovers.remove(&key),
    });
    markdown.unwrap_or_default()
}
