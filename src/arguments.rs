//! JSON arguments as clients really send them. SKELETON
pub(crate) fn request_from_json(
    arguments: &serde_json::Map<String, serde_json::Value>,
) -> crate::error::Result<crate::Request> {
    crate::Request::new(arguments.get("topic").and_then(|t| t.as_str()).unwrap_or(""))
}
