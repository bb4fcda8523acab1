//! The page's files, embedded in the binary.

use axum::Router;

pub(super) fn router() -> Router {
    Router::new()
}
