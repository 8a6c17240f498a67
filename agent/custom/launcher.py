"""Sets a script's limits and then becomes it: `launcher.py SCRIPT SECONDS BYTES STATUS`.

A program of its own, because `preexec_fn` is not safe in a process that has threads.
"""

import os
import resource
import signal
import sys

if __name__ == "__main__":
    script, (seconds, memory, not_started) = sys.argv[1], map(int, sys.argv[2:])
    try:
        # Not RLIMIT_AS: Node, Go and Java reserve far more addresses than they use.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.alarm(seconds)  # Ends it even if the desk has died meanwhile.
        os.execv(script, [script])  # noqa: S606
    except (OSError, ValueError) as error:
        sys.stdout.write(f"It could not be started ({error.args[-1]}). Check its #! line.")
        sys.exit(not_started)
