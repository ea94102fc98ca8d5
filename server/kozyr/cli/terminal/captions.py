"""The terminal's own headings and commands. All that is said of the game comes from the server."""

_CAPTIONS = {
    "demo": (
        "{title}, played at random, as {name} sees it",
        "{title}: случайная игра, смотрит {name}",
    ),
    "demo_names": (
        "Anna Boris Vera Gleb Dina Egor Zoya Ilya",
        "Анна Борис Вера Глеб Дина Егор Зоя Илья",
    ),
    "seed": ("To see it again, add --seed {seed}", "Повторить эту игру: --seed {seed}"),
    "seat": ("Seat {number}", "Место {number}"),
    "you": ("you", "вы"),
    "partner": ("partner", "партнёр"),
    "away": ("away", "не отвечает"),
    "resigned": ("resigned", "играет бот"),
    "offline": ("offline", "не в сети"),
    "expected": ("expected", "ждём"),
    "free": ("free", "свободно"),
    "place": ("Place", "Место"),
    "player": ("Player", "Игрок"),
    "score": ("Score", "Очки"),
    "settlement": ("Settlement", "Расчёт"),
    "no_sheet": ("There is no score sheet yet.", "Записи пока нет."),
    "invite": ("Friends join with: {command}", "Друзьям: {command}"),
    "fill": ("Type bots to give the free seats to bots.", "Команда «боты» посадит ботов."),
    "over": ("Type rematch, sheet or quit.", "Введите «реванш», «запись» или «выход»."),
    "come_back": ("Type back.", "Введите «вернуться»."),
    "rigged": ("rigged", "подтасовано"),
    "hint": ("Hint: {move}", "Подсказка: {move}"),
    "no_number": ("There is no move {number}.", "Хода с номером {number} нет."),
    "host_only": ("Only the host can do that.", "Это может только хозяин стола."),
    "keys": ("A number, a card or a move; help; quit", "Номер, карта или ход; помощь; выход"),
    "scroll": ("Up and Down scroll; Enter goes back", "Стрелки листают; Enter — назад"),
    "resume": ("Your seat is kept. Come back with: {command}", "Место за вами. Назад: {command}"),
    "help": (
        "Make a move by its number, by its card (7s, 10h, queen of hearts), or as it is shown.\n\n"
        "hint     what the best bot would do\n"
        "sheet    the score sheet\n"
        "log      what has happened\n"
        "rules    how to play\n"
        "bots     give the free seats to bots (the host, before the start)\n"
        "back     take your seat back from the bot that stands in\n"
        "resign   give up the game, or before the start leave your seat\n"
        "rematch  play again\n"
        "quit     leave, keeping your seat",
        "Ход можно задать номером, картой (7 пик, Д♥, 10ч) или словами (беру, бито, пас).\n\n"
        "подсказка  как сходил бы лучший бот\n"
        "запись     таблица очков\n"
        "журнал     что произошло\n"
        "правила    как играть\n"
        "боты       отдать свободные места ботам (хозяин стола, до начала)\n"
        "вернуться  забрать место у подменяющего бота\n"
        "сдаться    признать поражение, а до начала — освободить место\n"
        "реванш     сыграть ещё раз\n"
        "выход      выйти, сохранив место",
    ),
}

RUSSIAN_COMMANDS = {
    "помощь": "help",
    "подсказка": "hint",
    "запись": "sheet",
    "журнал": "log",
    "правила": "rules",
    "боты": "bots",
    "вернуться": "back",
    "сдаться": "resign",
    "реванш": "rematch",
    "выход": "quit",
}


def captions_in(language: str) -> dict[str, str]:
    column = language.partition("-")[0] == "ru"
    return {key: translations[column] for key, translations in _CAPTIONS.items()}
