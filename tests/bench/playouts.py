"""Random playouts in process, dealing included. OpenSpiel's are shown if it is installed."""

import random
import time
from functools import partial
from importlib.util import find_spec

from kozyr.game import Game, Seed
from kozyr.plugins import load_catalogue
from tests.bench.medians import interleaved

SECONDS = 2


def measure(runs):
    catalogue = load_catalogue()
    games = {
        "durak": partial(_kozyr_game, catalogue.newest("durak"), 2),
        "georgian-poker": partial(_kozyr_game, catalogue.newest("georgian-poker"), 4),
    }
    if find_spec("pyspiel"):
        import pyspiel

        oh_hell = pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": 9})
        games["OpenSpiel oh_hell"] = partial(_openspiel_game, oh_hell)
    else:
        print("OpenSpiel is left out: `.venv/bin/pip install open-spiel` adds it.")
    medians = interleaved({name: partial(_rate, game) for name, game in games.items()}, runs)
    return {name: round(figures["moves_per_s"]) for name, figures in medians.items()}


def _rate(play_a_game):
    moves, began = 0, time.process_time()
    while (spent := time.process_time() - began) < SECONDS:
        moves += play_a_game()
    return {"moves_per_s": moves / spent}


def _kozyr_game(variant, seats):
    game, moves = Game.start(variant, seats, {}, Seed(str(random.random()))), 0
    while game.waiting_for:
        seat = game.waiting_for[0]
        game = game.play(seat, random.choice(game.legal_moves(seat)))
        moves += 1
    return moves


def _openspiel_game(game):
    state, moves = game.new_initial_state(), 0
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
        moves += 1
    return moves
