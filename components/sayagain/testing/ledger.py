"""What a bot did in a call, held against what the caller wanted done."""

from collections.abc import Mapping, Sequence
from typing import Any

from sayagain.testing.acts import Act
from sayagain.testing.expectations import shown
from sayagain.testing.matching import same_value
from sayagain.testing.plan import Deed, Plan


class Ledger:
    """`faults` has one entry for each wrong value, and for each thing done twice or unasked."""

    def __init__(self, plan: Plan, others: Sequence[Plan]) -> None:
        """The bot's `others` calls show which further responses stand for something done."""
        self.faults: list[str] = []
        self.due = list(plan.deeds)
        self._known = {d.name: d for other in others for d in other.deeds if d.names_values}
        self._known |= {deed.name: deed for deed in plan.deeds}
        self._harmless = {a.name for line in plan.lines for a in line.acts} - self._known.keys()

    def enter(self, acts: list[Act], plan: Plan, reached: int, is_setback: bool) -> None:
        """In a setback, the caller refused a read-back or was not understood."""
        for act in acts:
            if not self._is_done(act, plan, reached, is_setback):
                continue
            if deed := next((each for each in self.due if each.name == act.name), None):
                self.due.remove(deed)
                count = len(self.faults)
                self._check(f"{act.name} ran with", act.slots, _wanted(deed, plan), plan)
                needs_yes = plan.lines[deed.line].agrees and reached < deed.line
                if needs_yes and len(self.faults) == count:
                    self.faults.append(f"{act.name} ran before the caller agreed")
            elif any(each.name == act.name for each in plan.deeds):
                self.faults.append(f"{act.name} ran once too often")
            else:
                self.faults.append(f"{act.name} ran unasked")

    def close(self, slots: Mapping[str, Any], plan: Plan) -> None:
        """The call has come to its scripted end, with these slots."""
        self.faults += [f"{deed.name} never ran" for deed in self.due]
        last = plan.lines[-1]
        if last.acts and not any(deed.line == last.number for deed in plan.deeds):
            kept = (last.acts[-1].messages or last.acts)[-1].slots
            wanted = plan.values(last.number)
            self._check("it ended with", slots, {s: wanted[s] for s in wanted if kept.get(s)}, plan)

    def break_off(self, slots: Mapping[str, Any], plan: Plan, reached: int) -> None:
        """The caller has hung up. Nothing more is due, but what the bot holds must be right."""
        wanted = {slot: value for slot, value in plan.values(reached).items() if slot in slots}
        self._check("the caller hung up with", slots, wanted, plan)

    def _is_done(self, act: Act, plan: Plan, reached: int, is_setback: bool) -> bool:
        """An action that says "Nothing was paid" where it would name the payee has done nothing."""
        known = self._known.get(act.name)
        if known is None:
            matters = act.is_custom and act.name not in self._harmless
            return matters and (plan.names_values(act) or not is_setback)
        if known.names_values:
            return not is_setback or plan.names_values(act)
        return act.is_custom or bool(known.slots) or reached >= known.line

    def _check(
        self, what: str, slots: Mapping[str, Any], wanted: dict[str, Any], plan: Plan
    ) -> None:
        self.faults += [
            f"{what} {slot} {shown(slots.get(slot))} for {shown(value)}"
            for slot, value in wanted.items()
            if not same_value(slots.get(slot), value, plan.language)
        ]


def _wanted(deed: Deed, plan: Plan) -> dict[str, Any]:
    values = plan.values(deed.line)
    return {slot: values[slot] for slot in deed.slots}
