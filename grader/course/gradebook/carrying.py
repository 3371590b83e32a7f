"""A finding that was set aside stays so when a newer release only tells it in another way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.course.gradebook.records import SetAside, finding_key, in_force
from grader.findings import Finding
from grader.results import Assessment

# With these the same, a finding about the same files is about the same result.
_SUBSTANCE = ("method", "dim", "stated_dim", "correct", "total")


def carried_over(
    records: Sequence[SetAside], before: Assessment, after: Assessment
) -> Iterator[SetAside]:
    """New records for a group. Both assessments are of one version of its hand-in."""
    aside, decided = in_force(records), {record.key for record in records}
    for finding in after.findings:
        earlier = [old for old in before.findings if old.code == finding.code]
        same = [old for old in earlier if _is_retold(old, finding)]
        # Several findings may have become one, and then each of them must have been set aside.
        is_all_aside = all(finding_key(old) in aside for old in earlier)
        if same and is_all_aside and finding_key(finding) not in decided:
            record = aside[finding_key(same[0])]
            yield replace(record, id=0, key=finding_key(finding), question=finding.question)


def _is_retold(old: Finding, new: Finding) -> bool:
    """Within one release the values have the same names, and other values are another finding."""
    if not (old.source and new.source) or old.values.keys() == new.values.keys():
        return False
    shared = (name for name in _SUBSTANCE if name in old.values and name in new.values)
    return old.source.file == new.source.file and all(
        old.values[name] == new.values[name] for name in shared
    )
