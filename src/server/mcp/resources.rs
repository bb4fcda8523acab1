//! Saved lists as resources.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::json;

use super::{Reply, lists, protocol_error};
use crate::base::error::{Error, quoted};
use crate::lists::{Choices, Format, Store, Summary};
use crate::server::service::Service;

const PREFIX: &str = "wrdler://lists/";
const MEDIA_TYPE: &str = "text/plain";
/// All but the unreserved characters of a URI. A file that a person named may hold any other.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn template() -> ResourceTemplate {
    ResourceTemplate::new(format!("{PREFIX}{{name}}"), "word_list")
        .with_title("A saved word list")
        .with_description("A saved list as the game reads it: one uppercase word a line.")
        .with_mime_type(MEDIA_TYPE)
}

pub(super) async fn list(service: &Service, cursor: Option<String>) -> Reply<ListResourcesResult> {
    let resource = |Summary { name, title, counts: [four, five, six], total, .. }| {
        Resource::new(format!("{PREFIX}{}", utf8_percent_encode(&name, ESCAPED)), name)
            .with_title(title)
            .with_description(format!("A list of {total} words, with {four}, {five} and {six} of 4, 5 and 6 letters."))
            .with_mime_type(MEDIA_TYPE)
    };
    let page = service.with_store(move |store| lists::page(store, cursor.as_deref(), ""));
    let (lists, next_cursor) = page.await.map_err(protocol_error)?;
    let mut result = ListResourcesResult::with_all_items(lists.into_iter().map(resource).collect());
    result.next_cursor = next_cursor;
    Ok(result)
}

pub(super) async fn read(service: &Service, uri: &str) -> Reply<ReadResourceResult> {
    let not_found = |message| ErrorData::resource_not_found(message, Some(json!({"uri": uri})));
    let Some(name) = uri.strip_prefix(PREFIX) else {
        return Err(not_found(format!("there is no resource {}; saved lists are at {PREFIX}NAME", quoted(uri))));
    };
    let name = percent_decode_str(name).decode_utf8_lossy().into_owned();
    let export = move |store: &Store| store.export(&store.read(&name)?, Format::Text, Choices::default());
    let file = service.with_store(export).await.map_err(|error| match error {
        Error::NotFound(message) => not_found(message),
        other => protocol_error(other),
    })?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(file.text, uri).with_mime_type(MEDIA_TYPE)]))
}
