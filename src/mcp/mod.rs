//! The MCP server: one handler behind two transports.

mod generate;
mod lists;
mod resources;
mod schema;
mod tools;
mod transport;
mod worksheet;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use self::tools::Tool;
pub(crate) use self::transport::{router, serve_stdio};
use crate::config::Config;
use crate::error::Error;
use crate::service::{Caller, Service};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Reply<T> = Result<T, ErrorData>;

pub(crate) fn tool_names(config: &Config) -> Vec<String> {
    Tool::registered(config).map(|tool| tool.name().to_owned()).collect()
}

/// One line for start-up and `doctor`: the mode, why, and whether `generate_ai_words` is registered.
pub(crate) fn describe_mode(config: &Config) -> String {
    let tool = Tool::Generate.name();
    if config.use_hf_words {
        format!("remote mode (USE_HF_WORDS is true): no local model is loaded, and {tool} is not registered")
    } else {
        format!("local mode (USE_HF_WORDS is false or unset): {tool} is registered")
    }
}

#[derive(Clone)]
struct Server {
    service: Service,
    caller: Caller,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().build();
        let instructions = format!(
            "Wrdler keeps word lists for a family vocabulary game. Words have 4 to 6 letters, A to Z, and a list is \
             playable with 25 of each length. This server is in {}.",
            describe_mode(self.service.config())
        );
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("wrdler", env!("CARGO_PKG_VERSION")).with_title("Wrdler"))
            .with_instructions(instructions)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Reply<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(Tool::registered(self.service.config()).map(Tool::definition).collect()))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        let tool = Tool::named(&request.name, self.service.config())?;
        Ok(tool.call(self, request.arguments.unwrap_or_default(), &context).await.into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Reply<ListResourcesResult> {
        resources::list(&self.service).await.map(ListResourcesResult::with_all_items)
    }

    async fn list_resource_templates(&self, _: Page, _: Context) -> Reply<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::template()]))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, _: Context) -> Reply<ReadResourceResponse> {
        resources::read(&self.service, &request.uri).await.map(Into::into)
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Reply<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(vec![worksheet::definition()]))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Reply<GetPromptResponse> {
        worksheet::prompt(&self.service, request).await.map(Into::into)
    }
}

/// For resources and prompts, whose failures are errors of the protocol. A tool's failure is a result.
fn protocol_error(error: Error) -> ErrorData {
    match error {
        Error::Invalid(message) | Error::NotFound(message) => ErrorData::invalid_params(message, None),
        other => ErrorData::internal_error(other.to_string(), None),
    }
}
