"""compose.yaml, as Compose reads it with the recipe's .env."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
DOCKERFILE, CADDYFILE = (ROOT / "Dockerfile").read_text(), (ROOT / "deploy/Caddyfile").read_text()


def services(domain="help.shop.example"):
    given = {"DESK_DOMAIN": domain, "POSTGRES_PASSWORD": "hush"}
    text = (ROOT / "compose.yaml").read_text()
    return yaml.safe_load(re.sub(r"\$\{(\w+)[^}]*}", lambda found: given[found[1]], text))[
        "services"
    ]
