//! Which of a Gradio app's functions takes a prompt, what to send it, and where its answer is.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Cause;
use crate::base::error::quoted;

/// The names that Gradio's ready-made interfaces give their main function, best first.
const USUAL_NAMES: [&str; 3] = ["chat", "predict", "generate"];
const TEXT_INPUTS: [&str; 3] = ["textbox", "multimodaltextbox", "api"];
/// Best first: a hand-built chat also returns its emptied text box.
const TEXT_OUTPUTS: [&str; 7] = ["chatbot", "textbox", "markdown", "json", "api", "code", "html"];

/// The parts of an app's `/config` that we read. `/info` would not do: it leaves out hidden inputs.
#[derive(Deserialize)]
pub(super) struct Layout {
    /// Empty before Gradio 5.
    #[serde(default)]
    pub api_prefix: String,
    components: Vec<Component>,
    dependencies: Vec<Function>,
}

#[derive(Deserialize)]
struct Component {
    id: u64,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    props: Value,
}

#[derive(Deserialize)]
struct Function {
    /// A name, or `false` or null for a function outside the API.
    #[serde(default)]
    api_name: Value,
    #[serde(default)]
    inputs: Vec<u64>,
    #[serde(default)]
    outputs: Vec<u64>,
    /// Gradio 5's way to hide a function.
    show_api: Option<bool>,
    /// Gradio 6's.
    api_visibility: Option<String>,
}

pub(super) struct Endpoint {
    pub name: String,
    /// A value for every input, because the server fills in no defaults.
    defaults: Vec<Value>,
    prompt_at: usize,
    multimodal: bool,
    answer_at: usize,
}

impl Layout {
    /// The endpoint called `wanted`, or else the likeliest public one from text to text.
    pub(super) fn choose(&self, wanted: Option<&str>) -> Result<Endpoint, Cause> {
        let usable = self.dependencies.iter().filter_map(|function| Some((function, self.endpoint(function)?)));
        let (public, hidden): (Vec<_>, Vec<_>) = usable.partition(|(function, _)| function.is_public());
        let Some(wanted) = wanted.map(|name| name.trim_start_matches('/')) else {
            let rank = |name: &str| USUAL_NAMES.iter().position(|usual| *usual == name).unwrap_or(USUAL_NAMES.len());
            let best = public.into_iter().map(|(_, endpoint)| endpoint).min_by_key(|endpoint| rank(&endpoint.name));
            return best.ok_or_else(|| "has no public endpoint from text to text; use a chat or text app".into());
        };
        /// How many of the other endpoints an error suggests.
        const MAX_SUGGESTED: usize = 10;
        let names: Vec<String> =
            public.iter().take(MAX_SUGGESTED).map(|(_, endpoint)| quoted(&endpoint.name)).collect();
        let found =
            public.into_iter().chain(hidden).map(|(_, endpoint)| endpoint).find(|endpoint| endpoint.name == wanted);
        found.ok_or_else(|| {
            format!(
                "has no text endpoint {}; set HF_WORD_LIST_API_NAME to one of [{}]",
                quoted(wanted),
                names.join(", ")
            )
        })
    }

    fn endpoint(&self, function: &Function) -> Option<Endpoint> {
        let find = |ids: &[u64]| -> Option<Vec<&Component>> {
            ids.iter().map(|&id| self.components.iter().find(|component| component.id == id)).collect()
        };
        let (name, inputs, outputs) = (function.api_name.as_str()?, find(&function.inputs)?, find(&function.outputs)?);
        let boxes = inputs.iter().enumerate().filter(|(_, input)| TEXT_INPUTS.contains(&input.kind.as_str()));
        let (prompt_at, prompt_box) = boxes.min_by_key(|(_, input)| input.is_setting())?;
        Some(Endpoint {
            name: name.to_owned(),
            defaults: inputs.iter().map(|input| input.default()).collect(),
            prompt_at,
            multimodal: prompt_box.kind == "multimodaltextbox",
            answer_at: TEXT_OUTPUTS.iter().find_map(|kind| outputs.iter().position(|output| output.kind == *kind))?,
        })
    }
}

impl Function {
    fn is_public(&self) -> bool {
        self.show_api != Some(false) && self.api_visibility.as_deref().is_none_or(|visibility| visibility == "public")
    }
}

impl Component {
    /// Whether a text box is for a system prompt or a key, and so not for the question.
    fn is_setting(&self) -> bool {
        let label = self.props["label"].as_str().unwrap_or_default().to_lowercase();
        label.contains("system") || self.props["type"] == "password"
    }

    fn default(&self) -> Value {
        match (&self.props["value"], self.kind.as_str()) {
            (_, "state") => Value::Null,
            (Value::Null, "chatbot") => json!([]),
            (Value::Null, "textbox") => json!(""),
            (value, _) => value.clone(),
        }
    }
}

impl Endpoint {
    pub(super) fn request(&self, prompt: &str) -> Value {
        let mut data = self.defaults.clone();
        data[self.prompt_at] = if self.multimodal { json!({"text": prompt, "files": []}) } else { json!(prompt) };
        json!({"data": data})
    }

    /// The text among a call's outputs.
    pub(super) fn answer(&self, outputs: &Value) -> Option<String> {
        text_of(outputs.get(self.answer_at)?)
    }
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => match items.last()? {
            // A chat's history, as messages or as pairs: the answer is its end.
            last if last.get("role").is_some() => text_of(last),
            Value::Array(pair) if pair.len() == 2 => text_of(&pair[1]),
            last if last.get("text").is_some() => Some(items.iter().filter_map(text_of).collect::<Vec<_>>().join("\n")),
            _ => Some(value.to_string()),
        },
        Value::Object(fields) => {
            let inner = ["content", "text", "value"].iter().find_map(|key| fields.get(*key));
            inner.map_or_else(|| Some(value.to_string()), text_of)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout() -> Layout {
        serde_json::from_value(json!({
            "components": [
                {"id": 1, "type": "textbox", "props": {"label": "System message", "value": "Be kind."}},
                {"id": 2, "type": "textbox", "props": {}},
                {"id": 3, "type": "state", "props": {}},
                {"id": 4, "type": "slider", "props": {"value": 512}},
                {"id": 5, "type": "chatbot", "props": {}},
                {"id": 6, "type": "image", "props": {}},
            ],
            "dependencies": [
                {"api_name": false, "inputs": [2], "outputs": [2]},
                {"api_name": "clear", "inputs": [2], "outputs": [2], "show_api": false},
                {"api_name": "predict", "inputs": [2], "outputs": [6]},
                {"api_name": "respond", "inputs": [1, 2, 3, 4, 5], "outputs": [2, 5]},
            ],
        }))
        .unwrap()
    }

    #[test]
    fn the_prompt_goes_to_the_question_box_and_every_other_input_gets_its_default() {
        let endpoint = layout().choose(None).unwrap();
        assert_eq!(endpoint.name, "respond");
        assert_eq!(endpoint.request("hi"), json!({"data": ["Be kind.", "hi", null, 512, []]}));
    }

    #[test]
    fn a_named_endpoint_may_be_hidden_and_a_wrong_name_lists_the_others() {
        assert_eq!(layout().choose(Some("/clear")).unwrap().name, "clear");
        assert!(layout().choose(Some("nope")).err().unwrap().ends_with("[\"respond\"]"));
    }

    #[test]
    fn the_answer_is_the_end_of_a_history_in_any_of_its_shapes() {
        let endpoint = layout().choose(None).unwrap();
        for history in [
            json!([["hi", "reef"]]),
            json!([{"role": "user", "content": "hi"}, {"role": "assistant", "content": "reef"}]),
            json!([{"role": "assistant", "content": [{"type": "text", "text": "reef"}]}]),
        ] {
            assert_eq!(endpoint.answer(&json!(["", history])).unwrap(), "reef");
        }
    }
}
