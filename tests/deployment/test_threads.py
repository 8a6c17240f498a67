import os
import subprocess
import sys

import pytest

PROGRAM = """
import django
django.setup()
import numpy, threadpoolctl
print(max((pool["num_threads"] for pool in threadpoolctl.threadpool_info()), default=1))
"""


@pytest.mark.parametrize("module", ["desk", "sandbox"])
def test_numpy_gets_one_thread_however_the_process_was_started(module, tmp_path):
    variables = {
        "DJANGO_SETTINGS_MODULE": f"countersign.settings.{module}",
        "COUNTERSIGN_DATA_DIR": str(tmp_path),
        "DATABASE_URL": "",
        "OPENBLAS_NUM_THREADS": "2",
    }

    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | variables)

    assert printed.split() == [b"1"]
