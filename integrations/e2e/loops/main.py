"""The application around the manual's Python recipe, which comes before this text."""

import json
import os
import pathlib
import sys
import urllib.request


def ask(history):
    body = json.dumps({"messages": history, "tools": ["read"]}).encode()
    with urllib.request.urlopen(os.environ["MODEL_URL"] + "/chat/completions", body) as response:
        return json.load(response)["choices"][0]["message"]


def run_tools(reply):
    for call in reply["tool_calls"]:
        path = json.loads(call["function"]["arguments"])["path"]
        yield {"role": "tool", "tool_call_id": call["id"], "content": pathlib.Path(path).read_text()}


messages = []
for request in sys.argv[1:]:
    messages = answer([*messages, {"role": "user", "content": request}])
