"""A command as an MCP transport.

The SDK's own reads a line of any length, and spares whatever the server has started if the server
itself exits. So a flood would fill the desk's memory, and helpers would pile up.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from subprocess import DEVNULL

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream, Process
from django.utils.translation import gettext as _
from mcp.client._transport import TransportStreams
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from agent.mcp_client import commands
from agent.mcp_client.wire import Wire
from infrastructure.refusals import Refusal

SECONDS_TO_EXIT = 1
# Kills the server's process group when its own input closes, which a killed desk's does too.
REAPER = ["/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"']


@asynccontextmanager
async def connect(command: commands.Command, wire: Wire) -> AsyncIterator[TransportStreams]:
    heard, to_read = anyio.create_memory_object_stream[SessionMessage | Exception]()
    to_write, said = anyio.create_memory_object_stream[SessionMessage]()
    async with AsyncExitStack() as stack:
        for stream in (heard, to_read, to_write, said):
            stack.enter_context(stream)
        with anyio.CancelScope(shield=True):
            server = await _start(command)
            stack.push_async_callback(_close, server)
            reaper = await anyio.open_process(
                [*REAPER, str(server.pid)], stdout=DEVNULL, env={}, start_new_session=True
            )
            stack.push_async_callback(_stop, server, reaper)
        tasks = await stack.enter_async_context(anyio.create_task_group())
        stack.callback(tasks.cancel_scope.cancel)
        tasks.start_soon(_read, server, heard, wire)
        tasks.start_soon(_write, server, said)
        yield to_read, to_write


async def _start(command: commands.Command) -> Process:
    try:
        return await anyio.open_process(
            [command.command, *command.args],
            env=get_default_environment() | command.env,
            cwd=commands.path().parent / command.cwd,
            stderr=DEVNULL,  # It may hold secrets, which the desk's log must not.
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        detail = error.strerror if isinstance(error, OSError) else error
        raise Refusal("unreachable", _("Its command could not be started: %s") % detail) from None


async def _read(
    server: Process, heard: ObjectSendStream[SessionMessage | Exception], wire: Wire
) -> None:
    assert server.stdout  # noqa: S101
    rest = b""
    async with heard:
        async for piece in server.stdout:
            wire.count(piece)
            *lines, rest = (rest + piece).split(b"\n")
            # Many servers also print banners and logs there.
            for line in (line for line in lines if line.lstrip().startswith(b"{")):
                await anyio.lowlevel.checkpoint()
                with suppress(ValueError, anyio.BrokenResourceError):
                    message = jsonrpc_message_adapter.validate_json(line, by_name=False)
                    await heard.send(SessionMessage(message))
        with anyio.move_on_after(SECONDS_TO_EXIT):
            cause = _("Its command ended with status %s, without answering.") % await server.wait()
            wire.fault = Refusal("connection_lost", cause)


async def _write(server: Process, said: ObjectReceiveStream[SessionMessage]) -> None:
    assert server.stdin  # noqa: S101
    async for each in said:
        line = each.message.model_dump_json(by_alias=True, exclude_unset=True)
        with suppress(anyio.BrokenResourceError, OSError):  # The reader tells of its end.
            await server.stdin.send(f"{line}\n".encode())


async def _stop(server: Process, reaper: Process) -> None:
    assert server.stdin  # noqa: S101
    with anyio.move_on_after(SECONDS_TO_EXIT, shield=True):
        await server.stdin.aclose()
        await server.wait()
    await _close(reaper)


async def _close(process: Process) -> None:
    with anyio.move_on_after(5 * SECONDS_TO_EXIT, shield=True):
        await process.aclose()
