//! The page's files, embedded in the binary and served as they are written.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// Path, media type and content.
const FILES: [(&str, &str, &str); 10] = [
    ("/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/page/icon.svg", "image/svg+xml", include_str!("icon.svg")),
    ("/page/style.css", STYLE, include_str!("style.css")),
    ("/page/print.css", STYLE, include_str!("print.css")),
    ("/page/api.js", SCRIPT, include_str!("api.js")),
    ("/page/board.js", SCRIPT, include_str!("board.js")),
    ("/page/dom.js", SCRIPT, include_str!("dom.js")),
    ("/page/library.js", SCRIPT, include_str!("library.js")),
    ("/page/main.js", SCRIPT, include_str!("main.js")),
    ("/page/maker.js", SCRIPT, include_str!("maker.js")),
];

pub(super) fn router() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (path, media_type, content)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, media_type)], content) }))
    })
}
