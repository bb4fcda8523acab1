//! Which tools there are, and what every call of one has in common.

use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};

use super::{Context, Reply, Server, describe_mode, generate, lists};
use crate::config::Config;
use crate::error::{Error, quoted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Generate,
    List,
    Read,
    Add,
    Remove,
    Check,
}

/// What a client is told about a tool.
pub(super) struct Description {
    pub title: &'static str,
    pub text: &'static str,
    pub input: JsonObject,
    pub output: JsonObject,
}

impl Tool {
    const ALL: [Self; 6] = [Self::Generate, Self::List, Self::Read, Self::Add, Self::Remove, Self::Check];

    pub(super) fn registered(config: &Config) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&tool| !(config.use_hf_words && tool == Self::Generate))
    }

    pub(super) fn named(name: &str, config: &Config) -> Reply<Self> {
        Self::registered(config).find(|tool| tool.name() == name).ok_or_else(|| {
            let why = if name == Self::Generate.name() {
                format!("the server is in {}", describe_mode(config))
            } else {
                format!("the tools are {}", super::tool_names(config).join(", "))
            };
            ErrorData::invalid_params(format!("unknown tool {}; {why}", quoted(name)), None)
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Generate => "generate_ai_words",
            Self::List => "list_word_lists",
            Self::Read => "read_word_list",
            Self::Add => "add_words",
            Self::Remove => "remove_words",
            Self::Check => "check_words",
        }
    }

    pub(super) fn definition(self) -> rmcp::model::Tool {
        let Description { title, text, input, output } = match self {
            Self::Generate => generate::describe(),
            Self::List => lists::describe_list(),
            Self::Read => lists::describe_read(),
            Self::Add => lists::describe_add(),
            Self::Remove => lists::describe_remove(),
            Self::Check => lists::describe_check(),
        };
        let annotations = ToolAnnotations::with_title(title)
            .read_only(matches!(self, Self::List | Self::Read | Self::Check))
            .destructive(self == Self::Remove)
            .idempotent(self != Self::Generate)
            // It may download a model.
            .open_world(self == Self::Generate);
        rmcp::model::Tool::new(self.name(), text, input)
            .with_title(title)
            .with_raw_output_schema(Arc::new(output))
            .with_annotations(annotations)
    }

    pub(super) async fn call(self, server: &Server, arguments: JsonObject, context: &Context) -> CallToolResult {
        let work = async {
            let on_store = match self {
                Self::Generate => return generate::call(server, &arguments, context).await,
                Self::List => lists::list,
                Self::Read => lists::read,
                Self::Add => lists::add,
                Self::Remove => lists::remove,
                Self::Check => lists::check,
            };
            server.service.with_store(move |store| on_store(store, &arguments)).await
        };
        match context.ct.run_until_cancelled(work).await.unwrap_or(Err(Error::Cancelled)) {
            // Both as text and as structure, since some clients read only the one and some only the other.
            Ok(result) => CallToolResult::structured(result),
            // As text alone, since clients check any structure against the output schema.
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::request::Request;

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
        for tool in Tool::ALL.map(Tool::definition) {
            assert_plain(&json!(*tool.input_schema));
            assert_plain(&json!(*tool.output_schema.unwrap()));
        }
    }

    #[test]
    fn the_generator_s_schema_has_each_field_of_a_request_with_its_true_default() {
        let schema = Tool::Generate.definition().input_schema;
        let properties = schema["properties"].as_object().unwrap();
        let request = json!(Request::new("Rome").unwrap());
        assert!(properties.keys().eq(request.as_object().unwrap().keys()));
        for (name, property) in properties.iter().filter(|(_, property)| property.get("default").is_some()) {
            assert_eq!(property["default"], request[name], "{name}");
        }
    }
}
