"""The words that transfer Durak adds to those of throw-in Durak."""

RULES_TEXT = """\
In transfer Durak, a defender who has not beaten a card yet may add one or more cards of the \
attack's rank and pass the whole attack on. He becomes the attacker, and the next player must \
defend or transfer in turn. The attack must fit the bout's limit and that player's hand."""

ENGLISH = {
    "title": "Transfer Durak",
    "verb.transfer": "Transfer",
    "verb.show": "Show the trump",
    "option.show_trump": "Transfer by showing a trump",
    "option.first_bout_transfer": "Transfers in the first bout",
    "event.transferred": "{seat} transfers with {cards}",
    "event.showed": "{seat} transfers by showing {cards}",
    "event.defender_changed": "{seat} must now defend",
    "rule.no_showing": "This table does not allow a transfer by showing a trump.",
    "rule.no_first_transfer": "This table does not allow a transfer in the first bout.",
    "rule.too_late_to_transfer": "You have beaten a card, so you can no longer transfer.",
    "rule.wrong_rank": "To transfer, you need a card of the same rank as {attack}.",
    "rule.already_shown": "The trump can be shown only once in a bout.",
    "rule.not_a_trump": "Only a trump can be shown. Any other card must be played.",
    "rule.nobody_to_transfer_to": "No opponent holds a card, so there is nobody to transfer to.",
    "rule.transfer_over_limit": "The next defender's limit is {limit}, and he would face {count}.",
}

RUSSIAN = {
    "title": "Переводной дурак",
    "verb.transfer": "Перевести",
    "verb.show": "Показать козырь",
    "option.show_trump": "Перевод показом козыря",
    "option.first_bout_transfer": "Перевод в первом заходе",
    "event.transferred": "{seat} переводит: {cards}",
    "event.showed": "{seat} переводит, показав {cards}",
    "event.defender_changed": "Теперь отбивается {seat}",
    "rule.no_showing": "За этим столом нельзя переводить показом козыря.",
    "rule.no_first_transfer": "За этим столом нельзя переводить в первом заходе.",
    "rule.too_late_to_transfer": "Вы уже побили карту, поэтому переводить поздно.",
    "rule.wrong_rank": "Для перевода нужна карта того же достоинства, что и {attack}.",
    "rule.already_shown": "Показать козырь можно только один раз за заход.",
    "rule.not_a_trump": "Показать можно только козырь. Другую карту нужно положить на стол.",
    "rule.nobody_to_transfer_to": "У соперников нет карт, поэтому переводить не на кого.",
    "rule.transfer_over_limit": "Предел карт для следующего игрока — {limit}, а выйдет {count}.",
}
