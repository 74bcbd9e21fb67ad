"""Quoting for Hydra, so that paths and column names are read as the user typed them."""

import re

from hydra.core.override_parser.types import Quote, QuotedString

_LISTS = {"corpus.text", "representation.stop_words"}
_FOLDERS = {"hydra.run.dir", "hydra.sweep.dir"}
_TEXT = {
    *_LISTS,
    *(f"corpus.{key}" for key in ("path", "label", "id", "split", "sheet", "where")),
    *(f"representation.{key}" for key in ("roots", "table", "model", "prompt", "revision")),
}
_FLAGS_WITH_VALUE = {
    "-c",
    "--cfg",
    "-p",
    "--package",
    "-cd",
    "--config-dir",
    "-cn",
    "--config-name",
}
_QUOTED = re.compile(r"""(['"]).*\1""", re.DOTALL)
_CHOICE = re.compile(r"choice\((.*)\)", re.DOTALL)
_OTHER_FUNCTION = re.compile(r"(range|sort|shuffle|tag|str|int)\(.*\)", re.DOTALL)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])(?![^{]*\})")


def is_sweep(arguments: list[str]) -> bool:
    return "-m" in arguments or "--multirun" in arguments


def for_hydra(arguments: list[str]) -> list[str]:
    """The same arguments with text values quoted, and flags first as argparse needs them."""
    sweep = is_sweep(arguments)
    flags, overrides = [], []
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith("-") or previous in _FLAGS_WITH_VALUE:
            flags.append(argument)
        else:
            overrides.append(_override(argument, sweep))
    return flags + overrides


def _override(argument: str, sweep: bool) -> str:
    written, equals, value = argument.partition("=")
    key = written.lstrip("+")
    if not equals or _QUOTED.fullmatch(value):
        return argument
    if key in _FOLDERS:  # these may hold ${now:...}
        return f"{written}={quoted(value)}"
    if key not in _TEXT:
        return argument
    if sweep and _OTHER_FUNCTION.fullmatch(value):
        return argument
    choice = _CHOICE.fullmatch(value)
    if choice:
        items = [item.strip() for item in _COMMA_OUTSIDE_BRACKETS.split(choice[1])]
    else:
        items = _COMMA_OUTSIDE_BRACKETS.split(value) if sweep else [value]
    values = ",".join(_text(item, key in _LISTS) for item in items)
    return f"{written}=choice({values})" if choice else f"{written}={values}"


def _text(value: str, may_be_list: bool) -> str:
    if value == "null" or _QUOTED.fullmatch(value):
        return value
    if may_be_list and value.startswith("[") and value.endswith("]"):
        items = [item.strip().strip("'\"") for item in value[1:-1].split(",") if item.strip()]
        return f"[{','.join(_text(item, False) for item in items)}]"
    # OmegaConf would expand ${...}, and halves the backslashes before it.
    return quoted(re.sub(r"(\\*)\$\{", r"\1\1\\${", value))


def quoted(value: str) -> str:
    return QuotedString(value, Quote.single).with_quotes()
