"""What the package raises and warns when the user has to act."""


class UserError(ValueError):
    """A fault in the input or the options. The message gives the cause and what to change."""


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
