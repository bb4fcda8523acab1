//! What every tool has in common: plain schemas, lenient arguments, and one shape of answer.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Server;
use crate::base::error::Result;
use crate::base::{arguments, schema};
use crate::lists::Store;

pub(super) fn input<T: JsonSchema>() -> Arc<JsonObject> {
    Arc::new(schema::input::<T>())
}

pub(super) fn output<T: JsonSchema>() -> Arc<JsonObject> {
    Arc::new(schema::output::<T>())
}

pub(super) fn answer(result: Result<impl Serialize>) -> CallToolResult {
    match result {
        // Both as text and as structure, since some clients read only the one and some only the other.
        Ok(result) => CallToolResult::structured(json!(result)),
        // As text alone, since clients check any structure against the output schema.
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    }
}

impl Server {
    /// Answers a call that needs only the saved lists.
    pub(super) async fn on_store<A: JsonSchema + DeserializeOwned, R: Serialize + Send + 'static>(
        &self,
        given: JsonObject,
        work: impl FnOnce(&Store, A) -> Result<R> + Send + 'static,
    ) -> CallToolResult {
        answer(self.service.with_store(move |store| work(store, arguments::parse(&given)?)).await)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::base::config::Mode;
    use crate::base::request::Request;

    fn assert_plain(schema: &Value) {
        assert!(schema["type"].is_string(), "{schema}");
        for keyword in ["format", "$ref", "anyOf", "oneOf", "allOf"] {
            assert!(schema.get(keyword).is_none(), "{schema}");
        }
        assert_ne!(schema.get("default"), Some(&Value::Null));
        if schema["type"] == "array" {
            assert_plain(&schema["items"]);
        }
        for property in schema["properties"].as_object().into_iter().flat_map(JsonObject::values) {
            assert!(property["description"].is_string(), "{property}");
            assert_plain(property);
        }
    }

    #[test]
    fn every_schema_keeps_to_what_all_clients_accept() {
        for tool in crate::server::mcp::tools(Mode::Local).list_all() {
            assert_plain(&json!(*tool.input_schema));
            assert_plain(&json!(*tool.output_schema.unwrap()));
        }
    }

    #[test]
    fn the_generator_s_schema_has_each_field_of_a_request_with_its_true_default() {
        let schema = input::<Request>();
        let properties = schema["properties"].as_object().unwrap();
        let request = json!(Request::new("Rome").unwrap());
        assert!(request.as_object().unwrap().keys().all(|name| properties.contains_key(name)));
        for (name, property) in properties.iter().filter(|(_, property)| property.get("default").is_some()) {
            assert_eq!(property["default"], request[name], "{name}");
        }
    }
}
