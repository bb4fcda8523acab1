//! The MCP server: one handler behind two transports.

mod check;
mod export;
mod generate;
mod lists;
mod resources;
mod tools;
mod transport;
mod worksheet;

use std::sync::Arc;

use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub(crate) use self::transport::{router, serve_stdio};
use crate::base::config::{Config, Mode};
use crate::base::error::{Error, quoted};
use crate::server::service::{Caller, Service};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Reply<T> = Result<T, ErrorData>;

const GENERATE: &str = "generate_ai_words";

fn tools(mode: Mode) -> ToolRouter<Server> {
    let without_model = Server::saved_list_tools() + Server::export_tools() + Server::check_tools();
    match mode {
        Mode::Local => Server::generation_tools() + without_model,
        Mode::Remote => without_model,
    }
}

/// By name, but for the generator, which comes first.
fn in_order(tools: &ToolRouter<Server>) -> Vec<Tool> {
    let mut tools = tools.list_all();
    tools.sort_by_key(|tool| tool.name != GENERATE);
    tools
}

pub(crate) fn tool_names(config: &Config) -> Vec<String> {
    in_order(&tools(config.mode)).into_iter().map(|tool| tool.name.into()).collect()
}

/// One line for start-up and `doctor`: the mode, why, and whether `generate_ai_words` is registered.
pub(crate) fn describe_mode(config: &Config) -> String {
    match config.mode {
        Mode::Local => format!("local mode (USE_HF_WORDS is false or unset): {GENERATE} is registered"),
        Mode::Remote => {
            format!("remote mode (USE_HF_WORDS is true): no local model is loaded, and {GENERATE} is not registered")
        }
    }
}

#[derive(Clone)]
struct Server {
    service: Service,
    caller: Caller,
    tools: Arc<ToolRouter<Self>>,
}

impl Server {
    fn new(service: Service, caller: Caller) -> Self {
        Self { tools: Arc::new(tools(service.config().mode)), service, caller }
    }

    fn unknown_tool(&self, name: &str) -> ErrorData {
        let config = self.service.config();
        let why = match name {
            GENERATE => format!("the server is in {}", describe_mode(config)),
            _ => format!("the tools are {}", tool_names(config).join(", ")),
        };
        ErrorData::invalid_params(format!("unknown tool {}; {why}", quoted(name)), None)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().build();
        let instructions = format!(
            "Wrdler keeps word lists for a family vocabulary game and for teaching, with meanings and worksheets. \
             Words have 3 to 15 letters, A to Z. The game plays a list that has 25 words each of 4, 5 and 6 letters. \
             Any change to a saved list can be undone. This server is in {}.",
            describe_mode(self.service.config())
        );
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("wrdler", env!("CARGO_PKG_VERSION")).with_title("Wrdler"))
            .with_instructions(instructions)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Reply<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(in_order(&self.tools)))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        if !self.tools.has_route(&request.name) {
            return Err(self.unknown_tool(&request.name));
        }
        let cancellation = context.ct.clone();
        let call = self.tools.call(ToolCallContext::new(self, request, context));
        let answer = cancellation.run_until_cancelled(call).await;
        answer.unwrap_or_else(|| Ok(tools::answer(Err::<(), _>(Error::Cancelled)).into()))
    }

    async fn list_resources(&self, page: Page, _: Context) -> Reply<ListResourcesResult> {
        resources::list(&self.service, page.and_then(|page| page.cursor)).await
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
