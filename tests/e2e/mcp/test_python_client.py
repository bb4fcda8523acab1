"""The official Python client, which also checks every result against its tool's output schema."""

import json

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters

pytestmark = pytest.mark.anyio

# The client's mode, and the protocol version that it must end up with.
ERAS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


@pytest.fixture(params=["stdio", "http"])
def target(request, binary, env):
    if request.param == "http":
        return f"{request.getfixturevalue('server').url}/mcp"
    return StdioServerParameters(command=binary, args=["serve"], env=env, cwd="/")


async def call(client, tool, arguments, **options):
    result = await client.call_tool(tool, arguments, **options)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


@pytest.mark.parametrize("mode", ERAS)
async def test_every_feature_works(target, mode, binary, env):
    command = [binary, "generate", "Ocean Life", "--model", "dictionary", "--seed", "42", "--no-save", "--json"]
    expected = json.loads((await anyio.run_process(command, env=env, cwd=env["HOME"])).stdout)["words"]
    steps = []

    async def on_progress(progress, total, message):
        steps.append(message)

    async with Client(target, mode=mode) as client:
        assert (client.protocol_version, client.server_info.name) == (ERAS[mode], "wrdler")
        tools = (await client.list_tools()).tools
        assert len(tools) == 10 and all(tool.output_schema and tool.annotations for tool in tools)

        arguments = {"topic": "Ocean Life", "model_name": "dictionary", "seed": 42}
        assert (await call(client, "generate_ai_words", arguments, progress_callback=on_progress))["words"] == expected
        assert steps

        added = await call(client, "add_words", {"name": "ocean_life", "words": ["piano", "ox"]})
        assert (added["added"], len(added["skipped"])) == (["PIANO"], 1)
        assert (await call(client, "remove_words", {"name": "Ocean Life", "words": ["piano"]}))["removed"] == ["PIANO"]
        clued = await call(client, "add_words", {"name": "ocean_life", "clues": {"nemo": "A clownfish in a film"}})
        assert clued["clued"] == ["NEMO"]
        cards = await call(client, "export_word_list", {"name": "ocean_life", "format": "anki"})
        assert "NEMO\tA clownfish in a film" in cards["text"]
        assert (await call(client, "rename_word_list", {"name": "ocean_life", "new_name": "Sea"}))["name"] == "sea"
        assert "NEMO" in (await call(client, "delete_word_list", {"name": "sea"}))["removed"]
        for name, undone in [
            ("sea", "delete"),
            ("sea", "rename"),
            *(("ocean_life", a) for a in ["add", "remove", "add"]),
        ]:
            assert (await call(client, "undo_word_list", {"name": name}))["undone"] == undone
        assert set((await call(client, "read_word_list", {"name": "ocean_life"}))["words"]) == set(expected)
        [saved] = (await call(client, "list_word_lists", {}))["lists"]
        assert (saved["title"], saved["counts"], saved["playable"]) == ("Ocean Life", {"4": 25, "5": 25, "6": 25}, True)
        assert (await call(client, "check_words", {"words": ["whale"]}))["words"][0]["in_dictionary"]

        [resource] = (await client.list_resources()).resources
        assert set(expected) <= set((await client.read_resource(resource.uri)).contents[0].text.split())
        worksheet = await client.get_prompt("worksheet", {"name": "Ocean Life"})
        assert all(word in worksheet.messages[0].content.text for word in expected)

        refused = await client.call_tool("generate_ai_words", {"topic": " "})
        assert refused.is_error and refused.structured_content is None
        with pytest.raises(MCPError):
            await client.read_resource("wrdler://lists/missing")


@pytest.mark.parametrize("path", ["/mcp/", "/gradio_api/mcp", "/gradio_api/mcp/"])
async def test_the_other_paths_serve_the_tools_of_the_gradio_schema(server, path):
    async with httpx2.AsyncClient() as http:
        schema = (await http.get(f"{server.url}/gradio_api/mcp/schema")).json()
    async with Client(server.url + path) as client:
        tools = (await client.list_tools()).tools
    assert schema == [{"name": t.name, "description": t.description, "inputSchema": t.input_schema} for t in tools]


async def test_a_caller_over_http_can_name_only_catalog_models(server):
    async with Client(f"{server.url}/mcp") as client:
        result = await client.call_tool("generate_ai_words", {"topic": "Rome", "model_name": "someone/some-model"})
    assert result.is_error and "catalog" in result.content[0].text
