"""The terminal's own words. A variant brings the rest, and may replace any of these."""

from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    RUSSIAN = "ru"


_PHRASES = {
    "event.table_joined": ("{seat} sits down", "{seat} садится за стол"),
    "event.table_left": ("A player leaves", "Игрок уходит"),
    "event.table_seat_changed": ("{seat} changes seats", "{seat} пересаживается"),
    "event.table_arrived": ("{seat} accepts the rematch", "{seat} принимает реванш"),
    "event.table_started": ("The game starts", "Игра начинается"),
    "event.table_timeout": ("{seat} runs out of time", "{seat}: время вышло"),
    "event.table_away": ("{seat} is away, and a bot stands in", "{seat} отходит, играет бот"),
    "event.table_back": ("{seat} is back", "{seat} возвращается"),
    "event.table_resigned": ("{seat} resigns, and a bot plays on", "{seat} сдаётся, играет бот"),
    "event.table_removed": ("The host removes {seat}", "Хозяин стола удаляет игрока {seat}"),
    "event.table_finished": ("The game is over", "Игра окончена"),
    "event.table_aborted": ("The host ends the game", "Хозяин стола прерывает игру"),
    "event.table_rematch": ("A rematch is called", "Предложен реванш"),
    "event.table_tokens_revoked": ("{seat} is signed out", "{seat}: доступ отозван"),
    "event.table_clock_advanced": ("The clock is moved on", "Часы переведены вперёд"),
    "event.table_moved": ("{seat} moves", "{seat} делает ход"),
    "error.NOT_YOUR_TURN": ("It is not your turn.", "Сейчас не ваш ход."),
    "error.STALE_MOVE": (
        "The table has moved on. Look again, and choose again.",
        "На столе всё изменилось. Выберите ход заново.",
    ),
    "rule.not_listed": ("That is not one of your legal moves.", "Такого хода у вас нет."),
    "on": ("on", "поверх"),
    "demo": (
        "{title}, played at random, as {name} sees it",
        "{title}: случайная игра, смотрит {name}",
    ),
    "seed": ("To see it again, add --seed {seed}", "Повторить эту игру: --seed {seed}"),
    "seat": ("Seat {number}", "Место {number}"),
    "you": ("you", "вы"),
    "bot": ("bot", "бот"),
    "away": ("away", "отошёл"),
    "resigned": ("resigned", "сдался"),
    "offline": ("offline", "не в сети"),
    "expected": ("expected", "ждём"),
    "free": ("free", "свободно"),
    "place": ("Place", "Место"),
    "player": ("Player", "Игрок"),
    "score": ("Score", "Очки"),
    "settlement": ("Settlement", "Расчёт"),
    "loses": ("loses", "проигрыш"),
    "legend": ("bid/tricks, points, total", "заказ/взятки, очки, итог"),
    "no_sheet": ("There is no score sheet yet.", "Записи пока нет."),
    "your_move": ("Your move", "Ваш ход"),
    "may_move": ("You may move", "Можно сходить"),
    "waiting": ("Waiting for {names}", "Ждём: {names}"),
    "invite": ("Friends join with: {command}", "Друзьям: {command}"),
    "fill": ("Type bots to give the free seats to bots.", "Команда bots посадит ботов."),
    "over": ("Type rematch, sheet or quit.", "Введите rematch, sheet или quit."),
    "standing_in": ("A bot stands in for you. Type back.", "За вас играет бот. Введите back."),
    "rigged": ("rigged", "подтасовано"),
    "hint": ("Hint: {move}", "Подсказка: {move}"),
    "no_number": ("There is no move {number}.", "Хода с номером {number} нет."),
    "which": ("Which one? {moves}", "Какой именно? {moves}"),
    "host_only": ("Only the host can do that.", "Это может только хозяин стола."),
    "keys": ("A number, a card or a move; help; quit", "Номер, карта или ход; help; quit"),
    "scroll": ("Up and Down scroll; Enter goes back", "Стрелки листают; Enter — назад"),
    "resume": ("Your seat is kept. Come back with: {command}", "Место за вами. Назад: {command}"),
    "help": (
        "Make a move by its number, by its card (7s, 10h), or in full (defend 9s on 7s).\n\n"
        "hint     what the best bot would do\n"
        "sheet    the score sheet\n"
        "log      what has happened\n"
        "rules    how to play\n"
        "bots     give the free seats to bots (the host, before the start)\n"
        "back     take your seat back from the bot that stands in\n"
        "resign   hand your seat to a bot, or before the start leave it\n"
        "rematch  play again\n"
        "quit     leave, keeping your seat",
        "Ход можно задать номером, картой (7s, 10h) или целиком (defend 9s on 7s).\n\n"
        "hint     как сходил бы лучший бот\n"
        "sheet    запись\n"
        "log      что произошло\n"
        "rules    правила (по-английски)\n"
        "bots     отдать свободные места ботам (хозяин стола, до начала)\n"
        "back     забрать место у подменяющего бота\n"
        "resign   отдать место боту, а до начала — освободить его\n"
        "rematch  сыграть ещё раз\n"
        "quit     выйти, сохранив место",
    ),
}


def phrases_in(language: Language) -> dict[str, str]:
    column = list(Language).index(language)
    return {key: translations[column] for key, translations in _PHRASES.items()}
