"""When a schedule fires, and which schedules are allowed."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice, pairwise
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from automations.schedules.models import Automation, Trigger
from core.errors import RefusalError

SCHEDULE = ["trigger", "cron", "every_minutes", "at", "time_zone"]
SHORTEST_MINUTES = 5
LONGEST_DAYS = 366
SHOWN = 5
TOO_OFTEN = f"An automation fires at most once every {SHORTEST_MINUTES} minutes."
CRON_FORM = "Write five fields: minute, hour, day, month and weekday, as in “0 9 * * 1-5”."


def upcoming(automation: Automation, after: datetime, most: int = SHOWN) -> list[datetime]:
    """Return its next times in UTC, whether or not it is paused."""
    return list(islice(_times(automation, after), most))


def following(automation: Automation, after: datetime) -> datetime | None:
    return None if automation.paused else next(_times(automation, after), None)


def settle_schedule(automation: Automation, now: datetime) -> None:
    """Refuse a schedule that is not allowed, and blank the fields that its trigger ignores."""
    zone = _zone(automation.time_zone)
    cron, minutes, at = automation.cron, automation.every_minutes, automation.at
    automation.cron, automation.every_minutes, automation.at = "", None, None
    match automation.trigger:
        case Trigger.CRON:
            automation.cron = _checked_cron(cron, now)
        case Trigger.INTERVAL:
            automation.every_minutes = _checked_interval(minutes)
        case Trigger.ONCE:
            automation.at = _checked_moment(at, zone, now)


def _times(automation: Automation, after: datetime) -> Iterator[datetime]:
    if automation.cron:
        for local in CronSim(automation.cron, after.astimezone(ZoneInfo(automation.time_zone))):
            # In an hour that the clocks repeat, cronsim offers a time of day that is already past.
            if (moment := local.astimezone(UTC)) > after:
                yield (after := moment)
    elif automation.every_minutes:
        step, start = timedelta(minutes=automation.every_minutes), automation.next_at or after
        yield from (start + step * n for n in count(max((after - start) // step + 1, 0)))
    elif automation.at and automation.at > after:
        yield automation.at


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise _invalid("That is no time zone. Use a name such as Europe/Berlin.") from None


def _checked_cron(cron: str, now: datetime) -> str:
    if len(cron.split()) != 5 or not cron.isascii():
        raise _invalid(CRON_FORM)
    try:
        sample = list(islice(CronSim(cron, now), 50))
    except CronSimError as error:
        raise _invalid(f"{error}. {CRON_FORM}") from None
    if not sample:
        raise _invalid("No date matches that schedule.")
    if any(b - a < timedelta(minutes=SHORTEST_MINUTES) for a, b in pairwise(sample)):
        raise _invalid(TOO_OFTEN)
    return " ".join(cron.split())


def _checked_interval(minutes: int | None) -> int:
    if minutes is None:
        raise _invalid("Say how many minutes pass between firings.")
    if minutes < SHORTEST_MINUTES:
        raise _invalid(TOO_OFTEN)
    if minutes > LONGEST_DAYS * 24 * 60:
        raise _invalid(f"An interval is at most {LONGEST_DAYS} days.")
    return minutes


def _checked_moment(at: datetime | None, zone: ZoneInfo, now: datetime) -> datetime:
    if at is None:
        raise _invalid("Say at which date and time it fires.")
    at = at if at.tzinfo else at.replace(tzinfo=zone)
    if at <= now:
        raise _invalid("That time has passed. Pick a later one.")
    if at > now + timedelta(days=LONGEST_DAYS):
        raise _invalid(f"Pick a time within {LONGEST_DAYS} days.")
    return at.astimezone(UTC)


def _invalid(sentence: str) -> RefusalError:
    return RefusalError("invalid_schedule", sentence)
