"""Remote mode against real Gradio apps, whose functions stand in for a model."""

import json
import os
import socket
import subprocess

import gradio as gr
import pytest

WORDS = ["REEF", "KELP", "CORAL", "WHALE", "SHRIMP", "OYSTER"]
NUMBERED = "\n".join(f"{number}. **{word.title()}** - found near every coast" for number, word in enumerate(WORDS, 1))
REPLY = f"Sure, here are some words:\n\n{NUMBERED}\n\nHope these help!"
MAJOR = int(gr.__version__.split(".")[0])
MESSAGES = {"type": "messages"} if MAJOR < 6 else {}
CLOSED = {"api_name": False} if MAJOR < 6 else {"api_visibility": "private"}


@pytest.fixture
def generate(tmp_path):
    """Serves an app, and returns the list that the real binary makes with it."""

    def run(app, **settings):
        # Left to itself, Gradio would try the ports from 7860 up, where a developer's own server may be.
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        _, url, _ = app.launch(
            server_name="127.0.0.1", server_port=port, prevent_thread_lock=True, quiet=True, ssr_mode=False
        )
        env = {"HOME": str(tmp_path), "USE_HF_WORDS": "true", "HF_WORD_LIST_REPO_ID": url, **settings}
        command = [os.environ["WRDLER"], "generate", "Ocean Life", "--per-length", "2", "--json"]
        try:
            return json.loads(subprocess.check_output(command, env=env, cwd=tmp_path, timeout=120))
        finally:
            app.close()

    return run


def assert_from_space(result):
    assert result["metadata"]["source"] == "space", result["warnings"]
    assert sorted(result["words"]) == sorted(WORDS), result["metadata"]["raw_output_snippet"]
    assert result["metadata"]["raw_output_length"] == str(len(REPLY))


def test_a_text_app(generate):
    prompts = []

    def complete(prompt):
        prompts.append(prompt)
        return REPLY

    assert_from_space(generate(gr.Interface(complete, "text", "text", flagging_mode="never")))
    assert len(prompts) == 1
    assert "Ocean Life" in prompts[0]


def test_a_streaming_chat_gets_the_defaults_of_its_other_inputs(generate):
    calls = []

    def respond(message, history, system, max_tokens):
        calls.append(("Ocean Life" in message, history, system, max_tokens))
        for end in range(0, len(REPLY) + 20, 20):
            yield REPLY[:end]

    extras = [gr.Textbox("Be kind.", label="System message"), gr.Slider(1, 2048, value=512)]
    assert_from_space(generate(gr.ChatInterface(respond, additional_inputs=extras)))
    assert calls == [(True, [], "Be kind.", 512)]


def test_a_multimodal_chat(generate):
    def respond(message, _history):
        return REPLY if "Ocean Life" in message["text"] else ""

    assert_from_space(generate(gr.ChatInterface(respond, multimodal=True)))


def test_a_chat_built_from_blocks(generate):
    def respond(message, history):
        return "", [*history, {"role": "user", "content": message}, {"role": "assistant", "content": REPLY}]

    with gr.Blocks() as app:
        chat, box = gr.Chatbot(**MESSAGES), gr.Textbox()
        box.submit(respond, [box, chat], [box, chat])
    assert_from_space(generate(app))


def two_step_chat(**bot_options):
    def user(message, history):
        return gr.Textbox(value="", interactive=False), [*history, {"role": "user", "content": message}], message

    def bot(history, remembered):
        assert "Ocean Life" in str(history[-1]["content"])
        assert "Ocean Life" in remembered
        for end in range(0, len(REPLY) + 20, 20):
            yield [*history, {"role": "assistant", "content": REPLY[:end]}]

    with gr.Blocks() as app:
        chat, box, state = gr.Chatbot(**MESSAGES), gr.Textbox(), gr.State("")
        asked = box.submit(user, [box, chat], [box, chat, state], queue=False)
        asked.then(bot, [chat, state], chat, **bot_options).then(lambda: gr.Textbox(interactive=True), None, box)
    return app


def test_a_chat_whose_second_step_answers(generate):
    assert_from_space(generate(two_step_chat()))


def test_a_chat_whose_second_step_is_closed_says_so(generate):
    result = generate(two_step_chat(**CLOSED))
    assert result["metadata"]["source"] == "dictionary"
    assert any("only repeated the prompt" in warning for warning in result["warnings"]), result["warnings"]


def test_a_named_endpoint_is_asked_in_place_of_the_first(generate):
    with gr.Blocks() as app:
        question, answer = gr.Textbox(), gr.Markdown()
        gr.Button().click(lambda _: "Hello there.", question, answer, api_name="greet")
        gr.Button().click(lambda _: REPLY, question, answer, api_name="words")
    assert_from_space(generate(app, HF_WORD_LIST_API_NAME="/words"))


@pytest.mark.parametrize(
    ("error", "cause"),
    [(gr.Error("You have exceeded your GPU quota"), "exceeded your GPU quota"), (ValueError(), "reported an error")],
)
def test_an_app_that_fails_gives_a_dictionary_list_and_the_cause(generate, error, cause):
    def complete(_prompt):
        raise error

    result = generate(gr.Interface(complete, "text", "text", flagging_mode="never"))
    assert result["metadata"]["source"] == "dictionary"
    assert len(result["words"]) == len(WORDS)
    assert any(cause in warning for warning in result["warnings"]), result["warnings"]
