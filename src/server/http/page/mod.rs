//! The page's files, embedded in the binary and served as they are written.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// Path, media type and content.
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/page/icon.svg", "image/svg+xml", include_str!("icon.svg")),
    ("/page/style.css", STYLE, include_str!("style.css")),
    ("/page/print.css", STYLE, include_str!("print.css")),
    ("/page/api.js", SCRIPT, include_str!("api.js")),
    ("/page/board.js", SCRIPT, include_str!("board.js")),
    ("/page/connection.js", SCRIPT, include_str!("connection.js")),
    ("/page/dom.js", SCRIPT, include_str!("dom.js")),
    ("/page/draft.js", SCRIPT, include_str!("draft.js")),
    ("/page/editor.js", SCRIPT, include_str!("editor.js")),
    ("/page/form.js", SCRIPT, include_str!("form.js")),
    ("/page/game.js", SCRIPT, include_str!("game.js")),
    ("/page/importer.js", SCRIPT, include_str!("importer.js")),
    ("/page/library.js", SCRIPT, include_str!("library.js")),
    ("/page/main.js", SCRIPT, include_str!("main.js")),
    ("/page/maker.js", SCRIPT, include_str!("maker.js")),
    ("/page/notes.js", SCRIPT, include_str!("notes.js")),
    ("/page/notice.js", SCRIPT, include_str!("notice.js")),
    ("/page/saving.js", SCRIPT, include_str!("saving.js")),
    ("/page/sharing.js", SCRIPT, include_str!("sharing.js")),
    ("/page/storage.js", SCRIPT, include_str!("storage.js")),
    ("/page/text.js", SCRIPT, include_str!("text.js")),
];

pub(super) fn router() -> Router {
    FILES.iter().fold(Router::new(), |router, &(path, media_type, content)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, media_type)], content) }))
    })
}
