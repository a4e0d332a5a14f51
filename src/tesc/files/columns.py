"""Which column holds the text, the question and the label."""

import re
import unicodedata
from collections.abc import Container, Sequence

from tesc.files.options import TableOptions
from tesc_shared.errors import BadInput

# For each role, groups of usual names. An earlier group wins; two columns in one group are ambiguous.
_USUAL = {
    "text": (
        "text sentence",
        "review message body content passage context story paragraph document tweet utterance phrase",
        "comment description feedback input",
        "question query headline",
    ),
    "question": ("question", "query"),
    "label": ("label", "answer sentiment class category intent polarity target", "topic gold tag type"),
}


def usual_columns(names: Sequence[str], role: str, *, exact: bool = False) -> list[int]:
    """The positions of the best candidates for a role: 'Reviews', or failing that (unless `exact`) 'Raw review'."""
    words = [_words(name) for name in names]
    exact = exact or any(name.strip().isdecimal() for name in names)  # 'Great story,1' is data
    for group in _USUAL[role]:
        usual = {form for name in group.split() for form in (name, name + "s")}
        for longest in (1,) if exact else (1, 3):
            if found := [i for i, name in enumerate(words) if 0 < len(name) <= longest and name[-1] in usual]:
                return found
    return []


def named_columns(names: Sequence[str], wanted: str) -> list[int]:
    """The positions of the columns with this name; letter case and spacing count only to break a tie."""
    same = [i for i, name in enumerate(names) if name == wanted]
    return same or [i for i, name in enumerate(names) if _words(name) and _words(name) == _words(wanted)]


def find_columns(names: Sequence[str], roles: Sequence[str], options: TableOptions) -> dict[str, int]:
    """The position of each role's column."""
    found = {role: _given(names, role, wanted) for role in roles if (wanted := options.column(role))}
    for role in ("question", "label", "text"):  # text last: it may be called 'question', or be all that is left
        if role not in roles or role in found:
            continue
        free = ["" if i in found.values() else name for i, name in enumerate(names)]
        candidates = usual_columns(free, role)
        if role == "text" and not candidates and len(names) == len(found) + 1:
            candidates = [i for i in range(len(names)) if i not in found.values()]
        found[role] = _only(candidates, names, role)
    if len(set(found.values())) < len(found):
        raise BadInput("Text, question and label each need a column of their own. Name different ones.")
    return found


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with empty and repeated ones made unique so that no column is lost."""
    result: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        result[unused(name.strip() or f"column_{number}", result)] = None
    return list(result)


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or the first of `name_2`, `name_3`... that is not taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _given(names: Sequence[str], role: str, wanted: str) -> int:
    candidates = named_columns(names, wanted)
    if not candidates and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if not candidates:
        raise BadInput(f"--{role}-column names no column of the file. Its columns are {_listed(names)}.")
    return _only(candidates, names, role)


def _only(candidates: list[int], names: Sequence[str], role: str) -> int:
    if len(candidates) == 1:
        return candidates[0]
    remedy = f"Give its name or number with --{role}-column"
    if candidates:
        raise BadInput(f"The {role} could be in any of the columns {_listed(names, candidates)}. {remedy}.")
    raise BadInput(
        f"Found no {role} column among {_listed(names)}. {remedy}. If those are data, add --no-header; "
        "if each line is one message, use --input-format text."
    )


def _listed(names: Sequence[str], positions: Sequence[int] | None = None) -> str:
    return ", ".join(f"{i + 1} {names[i].strip()[:30]!r}" for i in (positions or range(len(names)))[:30])


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return re.findall(r"[^\W_]+", spaced.casefold())
