"""The ways in which a column of dates can be read. A time is taken as written, in its own zone."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.arrays import as_numpy

DAY_FIRST, MONTH_FIRST = "dates with the day first", "dates with the month first"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CENTURY_TURNS = 50  # a year of two digits below this is in the 2000s
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)", r"(?P<year>\d{4}|\d\d)"
_NAMED = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r"[ \x{202f}\x{a0}]?(?:(?P<half>[ap])\.?m\.?)? ?(?:[a-z]{1,5})? ?(?:[-+]\d\d?(?::?\d\d)?)?)?"
)


def _year(text: str) -> int:
    century = 0 if len(text) > 2 else 2000 if int(text) < _CENTURY_TURNS else 1900
    return century + int(text)


def _dates(pattern: str, texts: pa.Array) -> np.ndarray | None:
    fields = pc.extract_regex(pc.utf8_lower(texts), f"^{pattern}$")
    if fields.null_count:
        return None

    def numbers(name: str, meaning: object = int) -> np.ndarray:
        encoded = fields.field(name).dictionary_encode()
        found = [meaning(text) if text else 0 for text in encoded.dictionary.to_pylist()]  # type: ignore[operator]
        return np.array(found).take(as_numpy(encoded.indices))

    day, hour, minute, second = map(numbers, ("day", "hour", "minute", "second"))
    year = numbers("year", _year)
    month = numbers("month", lambda text: int(text) if text.isdigit() else _MONTHS.index(text) + 1)
    half = numbers("half", {"a": 1, "p": 2}.get)
    hour = np.where(half > 0, hour % 12 + 12 * (half - 1), hour)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    if not (real & (hour <= 24) & (minute < 60) & (second <= 60)).all():
        return None
    return days + (hour * 3600 + minute * 60 + second).astype("timedelta64[s]")


READINGS = {
    name: partial(_dates, pattern)
    for name, pattern in {
        "dates with the year first": rf"(?P<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}/?{_TIME}",
        DAY_FIRST: rf"{_DAY}[-/.] ?{_MONTH}[-/.] ?{_YEAR}{_TIME}",
        MONTH_FIRST: rf"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}{_TIME}",
        "dates such as 24 Feb 2015": rf"{_WEEKDAY}{_DAY}[-/ ]{_NAMED}[-/ ]{_YEAR}{_TIME}",
        "dates such as Feb 24, 2015": rf"{_WEEKDAY}{_NAMED} {_DAY},? {_YEAR}{_TIME}",
        "dates such as 2015 Feb 24": rf"(?P<year>\d{{4}}) {_NAMED} {_DAY}{_TIME}",
        "Twitter's dates": rf"{_WEEKDAY}{_NAMED} +{_DAY}{_TIME} (?P<year>\d{{4}})",
    }.items()
}
