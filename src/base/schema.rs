//! JSON Schemas, kept to the small part that every MCP client accepts.
//!
//! As derived they have `"type": [..., "null"]`, `"default": null`, `$ref` and `"format": "uint64"`, and each of those
//! makes some client reject the tool. These have one type a property and nothing to resolve.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

/// The schema of what `T` is read from.
pub(crate) fn input<T: JsonSchema>() -> Map<String, Value> {
    flat::<T>(SchemaSettings::default().for_deserialize())
}

/// The schema of what `T` is written as.
pub(crate) fn output<T: JsonSchema>() -> Map<String, Value> {
    flat::<T>(SchemaSettings::default().for_serialize())
}

fn flat<T: JsonSchema>(mut settings: SchemaSettings) -> Map<String, Value> {
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut root = std::mem::take(generator.into_root_schema_for::<T>().ensure_object());
    // The type's own name and doc comment are for readers of the code.
    root.retain(|keyword, _| keyword != "title" && keyword != "description");
    root.entry("properties").or_insert(Map::new().into());
    root
}

fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, value| keyword != "format" && !value.is_null());
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
