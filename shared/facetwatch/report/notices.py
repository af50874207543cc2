"""Say when the page cannot be taken at its word."""

from facetwatch.minutes import DAY, HOUR, MINUTE_MS
from facetwatch.report.answers import Notice
from facetwatch.store import Store
from facetwatch.trends.bursts import LEAST_BASELINE_POSTS

QUIET_MINUTES, STALE_MINUTES, BEHIND_MINUTES = 15, 10, 30


def live_notices(store: Store, product: str, counted: int, now_ms: int) -> list[Notice]:
    progress, checkpoint = store.partitions.progress().values(), store.findings(product).checkpoint()
    if not counted:
        read, rejected = sum(each.posts for each in progress), sum(each.rejected for each in progress)
        why = (
            f"The taggers have read {read:,} posts and rejected {rejected:,} records. Nothing kept is about {product}."
            if read or rejected
            else "Start a tagger, and feed it with `facetwatch collect` or `facetwatch publish`."
        )
        return [Notice("no_input", "No posts yet", why)]

    notices = []
    quiet = (now_ms - max((each.committed_ms for each in progress), default=now_ms)) // MINUTE_MS
    if quiet >= QUIET_MINUTES:
        text = f"Nothing has come in for {_lasting(quiet)}. If that is unusual, check the collector and the taggers."
        notices.append(Notice("no_input", "No input", text))

    checked_ms = max(checkpoint.checked_ms or 0, checkpoint.learned_ms or 0)
    if not checked_ms:
        text = "The analyst has yet to learn keywords or look for incidents. If this lasts, check that it is running."
        return [*notices, Notice("warming_up", "Warming up", text)]
    if (idle := (now_ms - checked_ms) // MINUTE_MS) >= STALE_MINUTES:
        text = f"The analyst last ran {_lasting(idle)} ago, so new incidents are not being found. Check its log."
        notices.append(Notice("stale", "Stale", text))
    elif (behind := (now_ms - (store.clock_ms() or now_ms)) // MINUTE_MS) >= BEHIND_MINUTES:
        text = f"The feed's time is {_lasting(behind)} ago: it is catching up, or replaying old posts."
        notices.append(Notice("behind", "Behind", text))
    if counted < LEAST_BASELINE_POSTS:
        text = f"It takes {LEAST_BASELINE_POSTS} posts to know what is usual, and there are {counted:,} so far."
        notices.append(Notice("warming_up", "Warming up", text))
    return notices


def finished_notices(product: str, counted: int, timed: bool) -> list[Notice]:
    if not counted:
        return [Notice("no_input", "No posts", f"No readable post is about {product}. See rejected.jsonl.")]
    if not timed:
        return [Notice("no_times", "No times", "These posts are not dated, so there are no trends and no incidents.")]
    if counted < LEAST_BASELINE_POSTS:
        text = f"It takes {LEAST_BASELINE_POSTS} posts to know what is usual, and this analysis has {counted:,}."
        return [Notice("too_few", "Too few posts to find incidents", text)]
    return []


def _lasting(minutes: int) -> str:
    if minutes >= 2 * DAY:
        return f"{minutes // DAY:,} days"
    return f"{minutes // HOUR} hours" if minutes >= 2 * HOUR else f"{minutes} minutes"
