"""What the pickles of an index, a scene and a mechanism have in common."""

import copyreg
from typing import Any


def check_format(name: str, state: dict[str, Any], known: tuple[int, ...]) -> None:
    if state["version"] not in known:
        raise ValueError(
            f"this {name} was pickled in format {state['version']}; upgrade gts_bbox to load it"
        )


def attributes_of(instance: object, own: tuple[str, ...]) -> dict[str, Any]:
    """The entry for those that a subclass or a user has added, if there are any."""
    slots = getattr(copyreg, "_slotnames")(type(instance))
    names = [name for name in (*vars(instance), *slots) if hasattr(instance, name)]
    added = {name: getattr(instance, name) for name in names if name not in own}
    return {"attributes": added} if added else {}


def restore_attributes(instance: object, state: dict[str, Any]) -> None:
    for name, value in state.get("attributes", {}).items():
        object.__setattr__(instance, name, value)
