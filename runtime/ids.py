"""Ids for addresses: random, so that a link can be private."""

import secrets

LENGTH = 12
# No 0, O, 1, l or I, which people confuse.
_ALPHABET = "23456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


def new_id() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(LENGTH))
