//! Which of a Gradio app's functions takes a prompt, what to send it, and where its answer is.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Cause;
use crate::base::error::quoted;

/// The names that Gradio's ready-made interfaces give their main function, best first.
const USUAL_NAMES: [&str; 3] = ["chat", "predict", "generate"];
const TEXT_INPUTS: [&str; 3] = ["textbox", "multimodaltextbox", "api"];
/// Best first: a hand-built chat also returns its emptied text box.
const TEXT_OUTPUTS: [&str; 7] = ["chatbot", "textbox", "markdown", "json", "api", "code", "html"];
/// The longest chain of functions that one prompt sets off.
const MAX_STEPS: usize = 8;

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
    /// Early releases of Gradio 4 go by its place in the list.
    id: Option<usize>,
    /// The function that it follows, through `.then` or `.success`.
    trigger_after: Option<usize>,
    /// False for one that runs in the browser.
    backend_fn: Option<bool>,
    /// True for one that follows only a failure.
    trigger_only_on_failure: Option<bool>,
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

/// A function that takes the prompt, and those that follow it up to the answer, as in `submit(user).then(bot)`.
pub(super) struct Endpoint {
    pub name: String,
    pub steps: Vec<Step>,
    /// A value for every input, because the server fills in no defaults.
    defaults: HashMap<u64, Value>,
    prompt_box: u64,
    multimodal: bool,
    answer_box: u64,
}

pub(super) struct Step {
    pub id: usize,
    pub name: String,
    inputs: Vec<u64>,
    outputs: Vec<u64>,
}

/// What the app's page would hold, by component, as the steps fill it in.
pub(super) struct Form {
    values: HashMap<u64, Value>,
    answer_box: u64,
    answer: Option<String>,
}

impl Layout {
    /// The endpoint called `wanted`, or else the likeliest public one from text to text.
    pub(super) fn choose(&self, wanted: Option<&str>) -> Result<Endpoint, Cause> {
        let usable = self.functions().filter_map(|(id, function)| Some((function, self.endpoint(id, function)?)));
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

    fn functions(&self) -> impl Iterator<Item = (usize, &Function)> {
        self.dependencies.iter().enumerate().map(|(place, function)| (function.id.unwrap_or(place), function))
    }

    fn components<'a>(&self, ids: impl IntoIterator<Item = &'a u64>) -> impl Iterator<Item = &Component> {
        ids.into_iter().filter_map(|&id| self.components.iter().find(|component| component.id == id))
    }

    /// The functions that follow function `id` one after another, less those that we may not call.
    fn followers(&self, id: usize) -> impl Iterator<Item = Step> {
        let after = |id| {
            self.functions()
                .find(|(_, next)| next.trigger_after == Some(id) && next.trigger_only_on_failure != Some(true))
        };
        let chain = std::iter::successors(after(id), move |&(id, _)| after(id)).take(MAX_STEPS - 1);
        let open = chain.filter(|(_, function)| function.api_visibility.as_deref() != Some("private"));
        open.filter_map(|(id, function)| function.step(id))
    }

    fn endpoint(&self, id: usize, function: &Function) -> Option<Endpoint> {
        let boxes = self.components(&function.inputs).filter(|input| TEXT_INPUTS.contains(&input.kind.as_str()));
        let prompt_box = boxes.min_by_key(|input| input.is_setting())?;
        let mut steps: Vec<Step> = std::iter::once(function.step(id)?).chain(self.followers(id)).collect();
        let outputs = self.components(steps.iter().flat_map(|step| &step.outputs));
        let ranked =
            outputs.filter_map(|output| Some((output.id, TEXT_OUTPUTS.iter().position(|kind| *kind == output.kind)?)));
        let (answer_box, _) = ranked.min_by_key(|&(id, rank)| (id == prompt_box.id, rank))?;
        steps.truncate(steps.iter().rposition(|step| step.outputs.contains(&answer_box))? + 1);
        let inputs = self.components(steps.iter().flat_map(|step| &step.inputs));
        Some(Endpoint {
            name: steps[0].name.clone(),
            defaults: inputs.map(|input| (input.id, input.default())).collect(),
            steps,
            prompt_box: prompt_box.id,
            multimodal: prompt_box.kind == "multimodaltextbox",
            answer_box,
        })
    }
}

impl Function {
    /// None for a function that its owner has kept out of the API.
    fn step(&self, id: usize) -> Option<Step> {
        let name = self.api_name.as_str().filter(|_| self.backend_fn != Some(false))?.to_owned();
        Some(Step { id, name, inputs: self.inputs.clone(), outputs: self.outputs.clone() })
    }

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
    pub(super) fn form(&self, prompt: &str) -> Form {
        let mut values = self.defaults.clone();
        values.insert(
            self.prompt_box,
            if self.multimodal { json!({"text": prompt, "files": []}) } else { json!(prompt) },
        );
        Form { values, answer_box: self.answer_box, answer: None }
    }
}

impl Form {
    pub(super) fn inputs(&self, step: &Step) -> Vec<Value> {
        step.inputs.iter().map(|id| self.values.get(id).cloned().unwrap_or_default()).collect()
    }

    pub(super) fn fill(&mut self, step: &Step, outputs: Value) {
        let Value::Array(outputs) = outputs else { return };
        for (&id, output) in step.outputs.iter().zip(outputs) {
            // An update may change only how the component looks.
            let value = if output["__type__"] == "update" { output.get("value").cloned() } else { Some(output) };
            let Some(value) = value else { continue };
            if id == self.answer_box {
                // An app that streams may end with no value of its own.
                self.answer = text_of(&value).or(self.answer.take());
            }
            self.values.insert(id, value);
        }
    }

    pub(super) fn answer(self) -> Option<String> {
        self.answer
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
        assert_eq!(json!(endpoint.form("hi").inputs(&endpoint.steps[0])), json!(["Be kind.", "hi", null, 512, []]));
    }

    #[test]
    fn a_chain_is_followed_as_far_as_the_answer_and_past_steps_that_are_closed() {
        let dependencies = serde_json::from_value(json!([
            {"id": 10, "api_name": "user", "inputs": [2, 5], "outputs": [2, 5]},
            {"id": 11, "api_name": false, "trigger_after": 10, "outputs": [5]},
            {"id": 12, "api_name": "bot", "trigger_after": 11, "inputs": [5, 4], "outputs": [5]},
            {"id": 13, "api_name": "unlock", "trigger_after": 12, "outputs": [2]},
        ]));
        let endpoint = Layout { dependencies: dependencies.unwrap(), ..layout() }.choose(None).unwrap();
        let [user, bot] = &endpoint.steps[..] else { panic!("there should be two steps") };
        let mut form = endpoint.form("hi");
        form.fill(user, json!(["", {"__type__": "update", "value": [["hi", null]]}]));
        assert_eq!((bot.id, json!(form.inputs(bot))), (12, json!([[["hi", null]], 512])));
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
            let mut form = endpoint.form("hi");
            form.fill(&endpoint.steps[0], json!(["", history]));
            assert_eq!(form.answer().unwrap(), "reef");
        }
    }
}
