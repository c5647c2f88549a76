//! The client: what it can do, and messages to it.

use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;
use tokio::sync::{mpsc, watch};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{Notification, ShowMessage};
use tower_lsp_server::ls_types::request::Request;
use tower_lsp_server::ls_types::{
    InitializeParams, MessageType, PositionEncodingKind, ProgressToken, ShowMessageParams,
};

use super::text::Encoding;

#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "the client declares each on its own")]
pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) extensions: bool,
    pub(super) lens_refresh: bool,
    pub(super) hint_refresh: bool,
    pub(super) progress: bool,
    pub(super) show_document: bool,
    pub(super) snippets: bool,
}

#[derive(Clone)]
pub(super) struct Peer {
    pub(super) client: Client,
    pub(super) can: Abilities,
    outbox: mpsc::UnboundedSender<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

/// A progress report in the client, which ends when this is dropped.
pub(super) struct Progress {
    pub(super) token: ProgressToken,
    latest: watch::Sender<(String, u32)>,
}

impl Abilities {
    pub(super) fn of(params: &InitializeParams) -> Self {
        let all = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let has = |path: &str| all.pointer(path) == Some(&Value::Bool(true));
        let encodings = params.capabilities.general.iter().flat_map(|it| &it.position_encodings);
        let has_utf8 = encodings.flatten().any(|kind| *kind == PositionEncodingKind::UTF8);
        let options = params.initialization_options.as_ref();
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            extensions: options.is_some_and(|options| options["extensions"] == true),
            lens_refresh: has("/workspace/codeLens/refreshSupport"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
            progress: has("/window/workDoneProgress"),
            show_document: has("/window/showDocument/support"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
        }
    }
}

impl Peer {
    pub(super) fn new(client: Client) -> Self {
        let (outbox, mut queue) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(sending) = queue.recv().await {
                sending.await;
            }
        });
        Self { client, can: Abilities::default(), outbox }
    }

    /// Notifications arrive in the order of these calls.
    pub(super) fn notify<N: Notification + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.outbox.send(Box::pin(async move { client.send_notification::<N>(params).await })).ok();
    }

    /// Sends a request whose answer does not matter.
    pub(super) fn request<R: Request + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        tokio::spawn(async move { client.send_request::<R>(params).await.ok() });
    }

    pub(super) fn show(&self, typ: MessageType, message: impl Into<String>) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message: message.into() });
    }

    pub(super) fn begin_progress(&self, title: String) -> Progress {
        static NEXT_TOKEN: AtomicU64 = AtomicU64::new(0);
        let number = NEXT_TOKEN.fetch_add(1, Ordering::Relaxed);
        let token = ProgressToken::String(format!("gainsay-{number}"));
        let (latest, mut updates) = watch::channel((String::new(), 0));
        let (client, name) = (self.client.clone(), token.clone());
        tokio::spawn(async move {
            client.create_work_done_progress(name.clone()).await.ok()?;
            let builder = client.progress(name, title).with_percentage(0).with_cancel_button();
            let progress = builder.begin().await;
            while updates.changed().await.is_ok() {
                let (message, percentage) = updates.borrow_and_update().clone();
                progress.report_with_message(message, percentage, None).await;
            }
            progress.finish().await;
            Some(())
        });
        Progress { token, latest }
    }
}

impl Progress {
    pub(super) fn report(&self, message: String, percentage: u32) {
        let update = (message, percentage);
        if *self.latest.borrow() != update {
            self.latest.send_replace(update);
        }
    }
}
