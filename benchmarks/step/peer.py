"""Makes one LangGraph run for each line that it reads, and prints its moments."""

import json
import sys
from functools import wraps
from time import perf_counter

sys.dont_write_bytecode = True
sys.path[0], model_url = sys.argv.pop(1), sys.argv.pop(1)

import runtime_peers  # noqa: E402

moments, tool = [], runtime_peers.TOOLS[0]


@wraps(tool)
def timed_tool(order: str) -> str:
    moments.append(perf_counter())
    return tool(order)


runtime_peers.TOOLS[0] = timed_tool
run = runtime_peers.langgraph_postgres(model_url)
for _line in sys.stdin:
    moments[:] = [perf_counter()]
    run()
    print(json.dumps([*moments, perf_counter()]), flush=True)
