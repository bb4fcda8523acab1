//! SKELETON
use crate::{error::Result, service::Service};

pub(crate) async fn serve_stdio(_service: Service) -> Result<()> {
    todo!()
}
/// All the MCP routes, schema included. The caller's middleware checks Host, Origin, token and body size.
pub(crate) fn router(_service: Service) -> axum::Router {
    axum::Router::new()
}
pub(crate) fn tool_names(_config: &crate::Config) -> Vec<String> {
    Vec::new()
}
/// One line for start-up and `doctor`: the mode, why, and whether `generate_ai_words` is registered.
pub(crate) fn describe_mode(_config: &crate::Config) -> String {
    String::new()
}
