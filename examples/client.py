"""A scripted MCP client: it serves the example folder, asks one question, and follows a lead."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

FOLDER = Path(__file__).parent / "office"
QUESTION = "Who leads the team that owns the service that failed in INC-2041?"


async def main(store):
    arguments = ["-m", "hoptrail", "serve", str(FOLDER), "--store", store]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool, **given):
            result = await client.call_tool(tool, given)
            if result.is_error:
                sys.exit(result.content[0].text)
            return result.structured_content

        while (await call("status"))["syncing"]:
            await asyncio.sleep(0.2)

        evidence = await call("find_evidence", question=QUESTION)
        passages = {passage["id"]: passage for passage in evidence["passages"]}
        chain = evidence["chains"][0]
        print(QUESTION)
        for join, id_ in zip(["the question", *chain["joins"]], chain["evidence"], strict=True):
            print(f"  by {join}: {passages[id_]['document']}, {passages[id_]['location']}")

        for lead in evidence["leads"][:1]:
            mentions = await call("read", id=lead["id"])
            print(f"{lead['name']} is in:", ", ".join(passage["document"] for passage in mentions["passages"]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(folder))
