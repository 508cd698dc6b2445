"""A scripted MCP client that drives CoG step by step. It takes one wrong turn, and backtracks."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

FOLDER = Path(__file__).parent / "league"
QUESTION = "Where was the coach of Sami Lindqvist's club born?"


async def main(store):
    arguments = ["-m", "hoptrail", "serve", str(FOLDER), "--store", store]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool, **given):
            result = await client.call_tool(tool, given)
            if result.is_error:
                sys.exit(result.content[0].text)
            if tool != "status":
                print(f"> {tool} {given}\n{result.content[0].text}\n")
            return result.structured_content

        while (await call("status"))["syncing"]:
            await asyncio.sleep(0.2)

        step = await call("link_entities", question=QUESTION)
        step = await call("list_relations", trail=step["trail"], subgoal="his club")
        step = await call("follow_relations", trail=step["trail"], relations=["played_for"])
        step = await call("backtrack", trail=step["trail"], note="played_for is a former club")
        step = await call("follow_relations", trail=step["trail"], relations=["plays_for"])
        step = await call("follow_relations", trail=step["trail"], relations=["coached_by/born_in"])
        print("Answer:", step["ends"][0]["name"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(folder))
