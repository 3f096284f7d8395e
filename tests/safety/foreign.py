"""Text that means something to a terminal, a browser, a template engine or a shell."""

import json
import re
from dataclasses import replace

from kube.objects import ref_of
from tests.safety.canaries import extend_logs, extend_messages

MARKUP = "[/] [bold]b[/bold] [@click=app.quit]c[/] [link=https://x.example]l"
ESCAPES = "\x1b]8;;https://x.example\x1b\\l\x1b]52;c;eA==\a\x1b[2J\x9b2J\x85\r\b\u202e\u2066"
MARKDOWN = "![i](https://x.example/i) <img src=x> <!-- | ` ``` **b** ~~s~~ &lt; @all\n# h\n```\n---"
JINJA = "{{ 6 * 7 }} {% if %} {#"
SHELL = "'; planted; ' \"; planted; \" $(planted) `planted` \\' & planted\nplanted #"
EVERYTHING = " ".join([MARKUP, ESCAPES, MARKDOWN, JINJA, SHELL])
# With a slash or a control character in its name, an object is listed but cannot be worked on.
NAME = " ".join(["[bold]b [@click=app.quit]c", MARKDOWN, JINJA, SHELL]).replace("/", "")
STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def in_messages(simulation, text):
    for sandbox in simulation.sandboxes.values():
        for obj in sandbox.objects():
            extend_messages(obj, f" {text}")
            sandbox.put(obj)
        extend_logs(sandbox, f" {text}")
    return simulation


def in_names(simulation, text, context):
    """No server takes such names, but a dump can hold them. Contexts can be called anything."""

    def renamed(value):
        return json.loads(
            re.sub(
                r"\b(?:shop|platform)\b", lambda m: json.dumps(m[0] + text)[1:-1], json.dumps(value)
            )
        )

    for sandbox in simulation.sandboxes.values():
        objects = sandbox.objects()
        for obj in objects:
            sandbox.remove(ref_of(obj))
        for obj in objects:
            sandbox.put(renamed(obj))
    endpoint = simulation.management.endpoint
    simulation.management.endpoint = replace(endpoint, context=endpoint.context + context)
    return simulation
