"""Says which text of a conversation is searched."""

from conversations.models import Entry
from conversations.statuses import EntryKind, EntryStatus

KINDS = (EntryKind.MESSAGE, EntryKind.REPLY)

# SQL about a row called `entry`.
SEARCHED = f"""
    entry.kind IN ({", ".join(f"'{kind}'" for kind in KINDS)})
    AND entry.status <> '{EntryStatus.STREAMING}' AND NOT entry.superseded
"""
TEXT = """
    array_to_string(ARRAY(
        SELECT jsonb_path_query(entry.blocks, '$[*] ? (@.type == "text").text') #>> '{}'
        UNION ALL
        SELECT E'\\n' || (jsonb_path_query(entry.details, '$.files[*].file.name') #>> '{}')
    ), '')
"""


def concerns_search(entry: Entry) -> bool:
    """Whether a change to the entry may have put text into the index, or taken it out."""
    return entry.kind in KINDS and entry.status != EntryStatus.STREAMING
