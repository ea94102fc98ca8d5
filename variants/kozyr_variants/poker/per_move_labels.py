"""The words that per-move-trump poker adds."""

WHAT_CHANGES = """\
In this game no card is turned. The first trick has no trump. After that the trump is the suit \
after the one just led, in the order spades, clubs, diamonds, hearts, and round again."""

LABELS = {
    "en": {
        "option.rotation": "Next trump",
        "option.rotation.after_lead": "The suit after the one led",
        "option.rotation.step": "The suit after the last trump",
    },
    "ru": {
        "title": "Покер со сменой козыря",
        "option.rotation": "Следующий козырь",
        "option.rotation.after_lead": "Масть после масти захода",
        "option.rotation.step": "Масть после прошлого козыря",
    },
}
