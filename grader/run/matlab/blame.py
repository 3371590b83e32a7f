"""Whether MATLAB would have stopped at an error too, or only Octave does."""

import difflib
import re
from dataclasses import replace

from grader.run.matlab.program import LOCAL, Program
from grader.run.matlab.project import Project
from grader.run.recorded.recording import FAILURES, Event, Recording

# With these, Octave and MATLAB have the same rules.
_AS_IN_MATLAB = (
    *("grader:syntax", "Octave:index-out-of-bounds", "Octave:bad-index"),
    "Octave:nonconformant-args",
)
# MATLAB has these and Octave lacks them, and they are written without parentheses.
_BARE_WORDS = """
datetime missing matlab parallel coder groot gcbo memory profile why NaT today
autumn seconds timetable duration java simulink snapnow
""".split()  # noqa: SIM905


def missing_name(event: Event) -> str | None:
    found = re.match(r"'(\w+)' undefined", event.message)
    return found[1] if found and event.identifier == "Octave:undefined-function" else None


def blamed(recording: Recording, project: Project, scripts: list[Program]) -> Recording:
    """The recording, with the errors that are the group's own marked as such."""
    used = [file for script in scripts for file in project.used_by(script)]
    events = []
    # After these the run may have taken another way than MATLAB's.
    is_changed = False
    for event in recording.events:
        event = replace(event, message=re.sub(rf"{LOCAL}\d+", "", event.message))  # noqa: PLW2901
        is_changed |= event.kind in ("input", "caught")
        is_own = (
            event.kind in FAILURES and not is_changed and _is_own(event, used, project, scripts)
        )
        events.append(replace(event, is_own=is_own))
    return replace(recording, events=events)


def _is_own(event: Event, used: list[Program], project: Project, scripts: list[Program]) -> bool:
    if not (name := missing_name(event)):
        # What is drawn or printed may hold our stand-ins, which have no true size.
        is_computed = event.kind == "error" or event.identifier == "grader:syntax"
        return is_computed and event.identifier in _AS_IN_MATLAB
    if name in _BARE_WORDS or project.preparation_for(scripts[-1], name):
        return False
    variables = {variable for program in used for variable in program.names.assigned}
    is_a_variable = name in variables or not any(name in program.names.called for program in used)
    return is_a_variable or bool(
        len(name) > 5 and difflib.get_close_matches(name, variables, 1, 0.93)
    )
