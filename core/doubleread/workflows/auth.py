"""The team file: who may use a shared app, in which role, and how they prove who they are.

Whatever is doubtful in it is an error, so that a slip never leaves the app open.
"""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name

FILE_VARIABLE = "DOUBLEREAD_TEAM"
_SHORTEST_SECRET = 32
_ANY_TENANT = re.compile(r"/+(common|organizations|consumers)/+(v2\.0/+)?\.well-known/", re.I)


@dataclass(frozen=True)
class Member:
    name: str
    manager: bool


@dataclass(frozen=True)
class Oidc:
    server_metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)
    claim: str
    assume_email_verified: bool  # where the provider does not say
    prompt: str  # empty for none


@dataclass(frozen=True)
class Proxy:
    addresses: tuple[IPv4Network | IPv6Network, ...]
    header: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class Team:
    url: str  # as a browser spells its origin
    sign_in: Oidc | Proxy
    members: Mapping[bytes, Member]

    def member(self, name: str) -> Member | None:
        return self.members.get(_folded(name))


def configured() -> Team | None:
    """None only if no team file is named. It is read each time, so that edits hold at once."""
    if (name := os.environ.get(FILE_VARIABLE)) is None:
        return None
    try:
        return _parse(Path(name).read_text(encoding="utf-8-sig"))
    except OSError as error:
        trouble = f"It cannot be read ({error.strerror}). Check its path and permissions."
    except UnicodeError:
        trouble = "It is not UTF-8. Save it in that encoding."
    except tomllib.TOMLDecodeError as error:
        trouble = f"It is not TOML: {error}. Correct it there."
    except ValueError as error:
        trouble = str(error)
    raise DoublereadError(f"The team file “{name}” cannot be used. {trouble}")


def team_for(address: str | None) -> Team | None:
    """The team, if there is one. Without one, the app may listen on loopback only."""
    team = configured()
    if team is None and not is_loopback(address):
        raise DoublereadError(
            f"On {address or 'every address'}, other computers could read the documents, so the "
            "app does not start without sign-in. Listen on 127.0.0.1, or name a team file with "
            f"--team or {FILE_VARIABLE}: see “Running for a team” in the manual."
        )
    return team


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _folded(name: str) -> bytes:
    """Only A to Z are folded: Unicode's rules would make the Kelvin sign somebody's K."""
    return name.strip().encode(errors="replace").lower()


@lru_cache(maxsize=1)
def _parse(text: str) -> Team:
    given = _table(
        tomllib.loads(text), "The file", ("url", "managers", "reviewers", "oidc", "proxy")
    )
    if ("oidc" in given) == ("proxy" in given):
        raise ValueError("It needs one way to sign in. Give either [oidc] or [proxy].")
    sign_in = _oidc(given["oidc"]) if "oidc" in given else _proxy(given["proxy"])
    managers = {_folded(name): Member(name, True) for name in _texts(given, "managers")}
    reviewers = {_folded(name): Member(name, False) for name in _texts(given, "reviewers")}
    if not managers:
        raise ValueError("It names no manager. Put at least one name in “managers”.")
    if both := managers.keys() & reviewers.keys():
        raise ValueError(f"“{managers[min(both)].name}” has both roles. Take one away.")
    return Team(_origin(_text(given, "url")), sign_in, managers | reviewers)


def _oidc(section: object) -> Oidc:
    given = {"claim": "email"} | _table(section, "[oidc]", Oidc.__annotations__)
    provider = urlsplit(metadata := _text(given, "server_metadata_url"))
    if provider.scheme != "https" and not (
        provider.scheme == "http" and is_loopback(provider.hostname)
    ):
        raise ValueError(
            "“server_metadata_url” must begin with https://. Ask your provider for it."
        )
    if _ANY_TENANT.match(unquote(provider.path)):
        raise ValueError(
            "“server_metadata_url” is Microsoft's address for the accounts of any organisation. "
            "Put your own tenant's id in it."
        )
    if find_spec("authlib") is None:
        raise ValueError("[oidc] needs Doubleread's extra “auth”. Install it.")
    client = _text(given, "client_id"), _text(given, "client_secret")
    if not isinstance(assumed := given.get("assume_email_verified", False), bool):
        raise ValueError("“assume_email_verified” must be true or false, without quotation marks.")
    prompt = _text(given, "prompt") if given.get("prompt", "") != "" else ""
    cookie_secret = _secret(given, "cookie_secret")
    return Oidc(metadata, *client, cookie_secret, _text(given, "claim"), assumed, prompt)


def _proxy(section: object) -> Proxy:
    given = _table(section, "[proxy]", Proxy.__annotations__)
    written = _texts(given, "addresses")
    try:
        addresses = tuple(map(ip_network, written))
    except ValueError:
        addresses = ()
    if not addresses or not all(network.prefixlen for network in addresses):
        raise ValueError('“addresses” must list the proxy\'s IP addresses, such as ["127.0.0.1"].')
    if not re.fullmatch(r"[A-Za-z0-9_-]+", header := _text(given, "header")):
        raise ValueError("“header” must be a header's name alone, such as X-Remote-User.")
    return Proxy(addresses, header, _secret(given, "secret"))


def _origin(url: str) -> str:
    parts = re.fullmatch(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d+)?/?", url.lower())
    if parts is None:
        raise ValueError(
            "“url” must be what people type into the browser, with no path, such as "
            "https://doubleread.example.org."
        )
    scheme, host, port = parts.groups("")
    return f"{scheme}://{host}{'' if port == {'http': ':80', 'https': ':443'}[scheme] else port}"


def _table(value: object, name: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a heading, with its settings on the lines below.")
    if unknown := value.keys() - set(keys):
        raise ValueError(f"{name} has no setting “{min(unknown)}”. It has: {', '.join(keys)}.")
    return value


def _text(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"“{key}” is missing. Give it, in quotation marks.")
    return value.strip()


def _texts(table: Mapping[str, Any], key: str) -> list[str]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(v, str) and v.strip() for v in values):
        raise ValueError(f'“{key}” must be a list with no empty entry, written as ["…", "…"].')
    return list(map(clean_name, values))


def _secret(table: Mapping[str, Any], key: str) -> str:
    if not re.fullmatch(rf"[!-~]{{{_SHORTEST_SECRET},}}", value := _text(table, key)):
        raise ValueError(
            f"“{key}” must be {_SHORTEST_SECRET} or more random characters, with no space. "
            "Make it with: openssl rand -hex 32"
        )
    return value
