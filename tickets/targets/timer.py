"""An inquiry's clock, read against the desk's targets. Only `save` touches the database."""

from dataclasses import dataclass
from datetime import datetime

from tickets.models import Inquiry
from tickets.models.targets import Clock, Target, Targets
from tickets.targets.hours import Calendar

Stage = Clock.Stage
Status = Inquiry.Status


@dataclass(frozen=True)
class Deadline:
    """A target that is still to be met. Its times are empty while the clock is paused."""

    target: Target
    stage: Stage
    seconds_left: int
    warn_at: datetime | None
    due_at: datetime | None


class Timer:
    def __init__(self, inquiry: Inquiry, clock: Clock, targets: Targets, now: datetime) -> None:
        self.inquiry, self.clock, self.targets, self.now = inquiry, clock, targets, now
        self.calendar = Calendar.of(targets)
        self._due_at_was = inquiry.due_at

    @property
    def spent(self) -> int:
        since = self.clock.running_since
        return self.clock.counted_seconds + (self.calendar.between(since, self.now) if since else 0)

    def deadlines(self) -> list[Deadline]:
        owed = [each for each in Target if self.clock.owes_reply or each != Target.FIRST_REPLY]
        return [deadline for target in owed if (deadline := self._deadline(target))]

    def follow_status(self) -> None:
        """A snooze leaves the clock as it is: it means nothing to a customer who is waiting."""
        clock, status = self.clock, self.inquiry.status
        # A customer who has heard nothing yet is still the one who waits.
        if status == Status.OPEN or (status == Status.WAITING and clock.owes_reply):
            clock.running_since = clock.running_since or self.now
        elif status != Status.SNOOZED:
            clock.counted_seconds, clock.running_since = self.spent, None
        clock.resolution_seconds = clock.counted_seconds if status == Status.CLOSED else None

    def note_first_reply(self, at: datetime) -> None:
        deadline = self._deadline(Target.FIRST_REPLY)
        self.clock.owes_reply, self.clock.first_reply_at = False, at
        self.clock.first_reply_seconds = self.spent
        self.clock.first_reply_missed = deadline.stage == Stage.MISSED if deadline else None
        self.follow_status()

    def take_in(self, other: "Timer") -> None:
        """The longer wait goes on, so that a merge buys no time."""
        clock, theirs = self.clock, other.clock
        if clock.owes_reply and not theirs.owes_reply:
            clock.owes_reply, clock.first_reply_at = False, theirs.first_reply_at
            clock.first_reply_seconds = theirs.first_reply_seconds
            clock.first_reply_missed = theirs.first_reply_missed
        clock.counted_seconds = max(self.spent, other.spent)
        clock.running_since = self.now if clock.running_since or theirs.running_since else None
        self.follow_status()

    def news(self) -> list[Deadline]:
        """What nobody has been told yet. From here on they count as told."""
        untold = [each for each in self.deadlines() if each.stage > self._told(each)]
        for deadline in untold:
            setattr(self.clock, f"{deadline.target}_told", deadline.stage)
        return untold

    def work_out(self) -> None:
        """Set all that follows from the time spent: what is missed, what is due, and the alarm."""
        clock = self.clock
        deadlines = [] if self.inquiry.status == Status.SPAM else self.deadlines()
        missed = {each.target: each.stage == Stage.MISSED for each in deadlines}
        if clock.owes_reply:
            clock.first_reply_missed = missed.get(Target.FIRST_REPLY) or None
        clock.resolution_missed = missed.get(Target.RESOLUTION)
        if clock.resolution_seconds is None:
            clock.resolution_missed = clock.resolution_missed or None
        for each in deadlines:
            # A deadline that has moved further off earns its warnings anew.
            setattr(clock, f"{each.target}_told", min(self._told(each), each.stage))
        clock.alarm_at = min(filter(None, map(self._alarm, deadlines)), default=None)
        clock.edition = self.targets.edition
        self.inquiry.due_at = min((each.due_at for each in deadlines if each.due_at), default=None)

    def save(self) -> None:
        self.work_out()
        self.clock.save(force_insert=self.clock._state.adding)
        if self.inquiry.due_at != self._due_at_was:
            Inquiry.objects.filter(pk=self.inquiry.pk).update(due_at=self.inquiry.due_at)

    def _deadline(self, target: Target) -> Deadline | None:
        allowed = self.targets.seconds_for(target, self.inquiry.priority)
        if allowed is None:
            return None
        spent, warning = self.spent, allowed * self.targets.warn_at_percent // 100
        stage = Stage((spent >= warning) + (spent >= allowed))
        return Deadline(target, stage, allowed - spent, self._when(warning), self._when(allowed))

    def _when(self, spent: int) -> datetime | None:
        since = self.clock.running_since
        return self.calendar.after(since, spent - self.clock.counted_seconds) if since else None

    def _told(self, deadline: Deadline) -> Stage:
        return Stage(getattr(self.clock, f"{deadline.target}_told"))

    def _alarm(self, deadline: Deadline) -> datetime | None:
        alarms = {Stage.IN_TIME: deadline.warn_at, Stage.NEARLY_DUE: deadline.due_at}
        return alarms.get(self._told(deadline))
