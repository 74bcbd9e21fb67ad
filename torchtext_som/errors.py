"""What the package raises and warns when the user has to act."""


class UserError(ValueError):
    """A fault in the input or the options. The message gives the cause and what to change."""


class LimitError(UserError):
    """Input is larger than a stated limit."""


class NotFittedError(UserError, AttributeError):
    """A model was used before `fit`. An AttributeError too, so that `hasattr` works on results."""


class NotNumericError(UserError, TypeError):
    """A model was given something other than numbers."""


class ConvergenceWarning(UserWarning):
    """A solver stopped before reaching its tolerance."""


def missing_extra(what: str, extra: str) -> UserError:
    return UserError(
        f'{what} needs the {extra} extra: run pip install ".[{extra}]" in the torchtext-som folder'
    )


def explain(error: BaseException) -> str | None:
    """One line for a failure that the user can mend; None for a fault of ours."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}" + f": {error.filename}" * bool(error.filename)
    # On a CPU, torch has no class of its own for this.
    signs = ("OutOfMemoryError", "DefaultCPUAllocator", "std::bad_alloc", "can't start new thread")
    if isinstance(error, MemoryError) or any(sign in repr(error) for sign in signs):
        return "out of memory; lower vocabulary.max_features, model.rows or model.cols"
    return None
