#!/usr/bin/env python3
"""Gives a customer store credit, and keeps the ledger in a file beside this script."""

import json
import os
import sys
from decimal import Decimal
from pathlib import Path

call = json.load(sys.stdin)
if Decimal(call["amount"]) > 200:
    sys.stdout.write("Store credit is limited to 200.")
    sys.exit(10)  # Tells the desk that nothing was done.

key = os.environ["IDEMPOTENCY_KEY"]
with Path(__file__).with_name("credits.jsonl").open("a") as ledger:
    ledger.write(json.dumps({"key": key, **call}) + "\n")
json.dump({"reference": f"CR-{key[:8]}"}, sys.stdout)
