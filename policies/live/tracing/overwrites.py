"""Records which keys of a program's maps a statement may overwrite, such as `alias["memory"] = 256`."""

from collections import defaultdict

from ...model.resource import SourceLine
from .values import UNKNOWN, Items, Keys, Text, Values, all_keys, flatten, hides_keys


class Overwrites:
    """The keys that one file may overwrite. Whether a statement runs, and when, is not known."""

    def __init__(self) -> None:
        # Each gives the lines that overwrite. None stands for a write whose keys the source does not show.
        self._by_key: dict[tuple[str, SourceLine], set[SourceLine | None]] = defaultdict(set)
        self._in_any_map: dict[str, set[SourceLine | None]] = defaultdict(set)
        self._wholly_overwritten: set[Keys] = set()

    def record(self, targets: Values, written: Values) -> None:
        """Notes that the entries of `written` are put into one of `targets`."""
        new_keys = all_keys(written)
        for key in new_keys if UNKNOWN in targets else ():
            self._in_any_map[key.text].add(key.place)
        for target in targets:
            sets_an_item = isinstance(target, Items) and any(isinstance(each, Keys) for each in written)
            if sets_an_item or (isinstance(target, Keys) and hides_keys(written)):
                self.record_replacement([target])
            elif isinstance(target, Keys):
                for key in new_keys:
                    for old in target.keys.get(key.text, ()):
                        self._by_key[old.text, old.place].add(key.place)

    def record_replacement(self, targets: Values) -> None:
        """Notes that any key of these maps, or of the maps in these lists, may be overwritten."""
        for target in flatten(targets):
            if isinstance(target, Keys) and target not in self._wholly_overwritten:
                self._wholly_overwritten.add(target)
                for old in all_keys([target]):
                    self._by_key[old.text, old.place].add(None)

    def may_overwrite(self, key: Text) -> bool:
        writers = (self._by_key.get((key.text, key.place), ()), self._in_any_map.get(key.text, ()))
        return any(place != key.place for places in writers for place in places)
