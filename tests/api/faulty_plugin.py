"""Durak, with a fault that the option `fault` chooses. It strikes when a card is taken."""

import os
import time
from pathlib import Path

from msgspec.structs import replace

from kozyr.game import IllegalMoveError, hookimpl
from kozyr_variants.durak import DURAK, DurakOptions, DurakRules


def loop():
    while True:
        pass


def sleep():
    time.sleep(1000)


def swallow():
    while True:
        try:
            loop()
        except Exception:
            continue


def stay_in_c():
    sum(range(10**14))


def interrupt():
    raise KeyboardInterrupt


def refuse():
    raise IllegalMoveError("a secret")


def wait_to_be_let_go():
    gate = Path(os.environ["GATE"])
    gate.touch()
    while gate.exists():
        time.sleep(0.01)


def fail_once_told():
    if Path(os.environ["GATE"]).exists():
        raise ValueError("a secret")


def hang_once_told():
    while Path(os.environ["GATE"]).exists():
        time.sleep(0.01)


class FaultOptions(DurakOptions, frozen=True):
    fault: str = ""
    where: str = "apply"


class Faulty(DurakRules):
    def strike(self, where):
        if self.options.where == where and self.options.fault:
            globals()[self.options.fault]()

    def check_options(self):
        self.strike("check_options")

    def apply(self, state, seat, move, step):
        if move.verb == "take":
            self.strike("apply")
        return super().apply(state, seat, move, step)

    def fallback(self, state, seat):
        self.strike("fallback")
        return super().fallback(state, seat)

    def explain(self, state, seat, move):
        self.strike("explain")
        return super().explain(state, seat, move)

    def score_sheet(self, state):
        self.strike("score_sheet")
        return ()

    def scene(self, state):
        if state.bout.taken:
            self.strike("scene")
        scene = super().scene(state)
        changing = {"changing": 1 if state.bout.attacks else True}
        return replace(
            scene,
            facts={**scene.facts, **changing},
            players=(changing,) * self.seats,
            zones=tuple(replace(zone, facts=changing) for zone in scene.zones),
        )


def hanging_bot(sight):
    loop()


@hookimpl
def register_variants():
    bots = {**DURAK.bots, "hanging": hanging_bot}
    return [
        DURAK.derive(id="faulty", title="Faulty", rules=Faulty, options=FaultOptions, bots=bots)
    ]
