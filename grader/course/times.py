"""Times as people write them, and working days. Every time is kept in UTC."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from grader.wording import WordedError

_MONTHS = {
    "jan": 1, "feb": 2, "mar": 3, "apr": 4, "may": 5, "maj": 5, "jun": 6, "jul": 7, "aug": 8,
    "sep": 9, "oct": 10, "okt": 10, "nov": 11, "dec": 12,
}  # fmt: skip
_WEEKDAY = r"(?:[^\W\d]+,? )?"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<month>[a-z]{3,})\.?,?[ -](?P<year>\d{4})",
    r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_CLOCK = (
    r"(?:(?:t|,? (?:at |kl\.? ?)?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r"(?:\.\d+)? ?(?P<half>[ap]m)? ?(?P<offset>z|utc|[+-]\d\d:?\d\d)?)?"
)


def now() -> datetime:
    return datetime.now(UTC)


def parse_time(text: str, zone: ZoneInfo) -> datetime:
    """A time without an offset is in `zone`. A day alone lasts to its end.

    Raises `ValueError` for what is no time, or could be either of two.
    """
    typed = " ".join(text.lower().split())
    if slashed := re.match(r"(\d\d?)/(\d\d?)/(?=\d{4})", typed):
        low, high = sorted(map(int, slashed.groups()))
        if high > 12 or low == high:
            typed = f"{high}.{low}.{typed[slashed.end() :]}"
    patterns = (f"{_WEEKDAY}{day}{_CLOCK}" for day in _DATES)
    found = next(filter(None, (re.fullmatch(pattern, typed) for pattern in patterns)), None)
    # 01/02/2027 is another day in Sweden than in the United States, so it is never guessed.
    problem = ValueError(text)
    if not found:
        raise problem
    try:
        month = int(_MONTHS.get(found["month"][:3], found["month"]))
        moment = datetime(int(found["year"]), month, int(found["day"]), tzinfo=zone)
        hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
        if not found["hour"] or (hour, minute) == (24, 0):
            hour, minute, second = 23, 59, 59
        elif found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "pm")
        moment = moment.replace(hour=hour, minute=minute, second=second)
        if offset := found["offset"]:
            stated = datetime.strptime(offset if offset[0] in "+-" else "Z", "%z")
            moment = moment.replace(tzinfo=stated.tzinfo)
        return moment.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise problem from error


@cache
def after_working_days(start: date, days: int, country: str) -> date:
    while days:
        start += timedelta(days=1)
        days -= start.weekday() < 5 and start not in _days_off(country, start.year)
    return start


@cache
def _days_off(country: str, year: int) -> frozenset[date]:
    import holidays

    # Midsummer Eve, Christmas Eve and New Year's Eve are days off in Sweden, though not by law.
    categories = ("public", "de_facto") if country.upper() == "SE" else None
    try:
        return frozenset(
            holidays.country_holidays(country.upper(), years=year, categories=categories)
        )
    except NotImplementedError as error:
        raise WordedError("country", country=country) from error
