"""`torchtext-som train`: hand the arguments to Hydra, and word its errors."""

import difflib
import os
import re
import sys
import textwrap
from collections.abc import Iterator

import hydra
from hydra import errors as hydra_errors
from omegaconf.errors import OmegaConfBaseException

from torchtext_som.cli import job, keys, sweep
from torchtext_som.cli.overrides import for_hydra, is_sweep
from torchtext_som.errors import UserError, missing_extra
from torchtext_som.matrix import sharding

_HELP = """\
usage: torchtext-som train [-m] [--config-dir DIR] [KEY=VALUE ...]     (or: python train.py ...)

Map documents with a self-organizing map, or train a classifier on them.

examples:
  train.py corpus=files corpus.path=news.csv                   map your documents
  train.py corpus=files corpus.path=news.csv model=svm         classify them
  train.py representation=char_ngrams representation.n=3 model.rows=12 model.topics=8
  train.py -m metric=cosine,manhattan seed=0,1,2               sweep, and compare in one table
  train.py -m experiment=reuters_som                           repeat a paper's experiment

groups, chosen as GROUP=NAME:
{groups}

other keys: seed, device, language, vocabulary.*, evaluation.*, report.text, score, overwrite,
hydra.run.dir (the output folder) and hydra.sweep.dir

flags:
  -m, --multirun     run every combination of comma-separated values
  --cfg job          print every option with its value for the given overrides, and stop
  --config-dir DIR   also look for groups in your own folder
  --hydra-help       Hydra's other flags"""


def run(arguments: list[str]) -> int:
    if "-h" in arguments or "--help" in arguments:
        print(_HELP.format(groups="\n".join(_group_lines())))
        return 0
    arguments = for_hydra(arguments)
    sweeps, given = is_sweep(arguments), {argument.partition("=")[0] for argument in arguments}
    if sweeps and "hydra.run.dir" in given and "hydra.sweep.dir" not in given:
        raise UserError("a sweep's folder is hydra.sweep.dir, not hydra.run.dir")
    if sharding.launched():
        if sweeps:
            raise UserError("torchrun trains one model; run a sweep with python train.py -m")
        if not sharding.leads():  # it writes nothing, so Hydra need not make it a folder
            arguments.append("hydra.run.dir=.")
    keys.register()
    return sweep.supervise(lambda *more: _launch([*arguments, *more]))


def _launch(arguments: list[str]) -> None:
    """Hydra reads `sys.argv`, and prints errors itself unless HYDRA_FULL_ERROR is set."""
    before = sys.argv
    sys.argv, os.environ["HYDRA_FULL_ERROR"] = ["torchtext-som train", *arguments], "1"
    try:
        hydra.main(f"pkg://{keys.CONFIG}", "config", version_base="1.3")(job.task)()
    except (hydra_errors.HydraException, OmegaConfBaseException) as error:
        raise _reworded(error) from error
    finally:
        sys.argv = before


def _group_lines() -> Iterator[str]:
    for group, names in keys.groups().items():
        yield textwrap.fill(
            ", ".join(names), 100, initial_indent=f"  {group:16}", subsequent_indent=" " * 18
        )


def _reworded(error: Exception) -> UserError:
    text = str(error).strip()
    if isinstance(error, hydra_errors.MissingConfigException) and error.options:
        group, _, name = (error.missing_cfg_file or "").rpartition("/")
        if group == "hydra/launcher" and name.startswith(("joblib", "submitit")):
            return missing_extra(f"the {name} launcher", "sweeps")
        if group == "hydra/sweeper" and name == "optuna":
            return UserError(
                "the optuna sweeper is a plug-in: run pip install hydra-optuna-sweeper"
            )
        choices = ", ".join(option for option in error.options if not option.startswith("_"))
        return UserError(f"unknown {group} {name!r}; choose from {choices}")
    if found := re.match(r"Could not override '([^']+)'", text):
        key, known = found[1], keys.known_keys()
        if known.get(key):
            return UserError(f"{key} applies only with {' or '.join(known[key])}")
        close = difflib.get_close_matches(key, known, 1) or [
            k for k in known if k.endswith(f".{key}")
        ]
        advice = f"did you mean {close[0]}?" if close else "--cfg job lists the options"
        return UserError(f"unknown option {key}; {advice}")
    if isinstance(error, hydra_errors.OverrideParseException):
        return UserError(f"cannot read the argument {error.override!r}; write it as KEY=VALUE")
    if found := re.match(r"Ambiguous value for argument '(.*)'", text):
        return UserError(
            f"{found[1]} lists several values; add -m to sweep, or write a list as [a,b]"
        )
    return UserError(text.splitlines()[0])
