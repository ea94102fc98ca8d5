"""The words that transfer Durak adds to those of throw-in Durak."""

from kozyr_variants.durak.labels import rules_with, russian_rules_with

WHOLE_RULES_TEXT = rules_with(
    defence="The defender must beat each with a higher card of its suit, or with a trump if it is "
    "not a trump itself, or take, or transfer. To transfer, before he has beaten any card, he adds "
    "one or more cards of the attack's rank. He becomes the attacker, and the next player must "
    "answer the whole attack, which has to fit that player's hand and the bout's limit."
)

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
    "rule.does_not_beat if transfer=no": "{card} does not beat {attack}, and cannot transfer it.",
    "rule.does_not_beat if transfer=yes": "{card} does not beat {attack}, but can transfer it.",
    "verb.transfer if cards": "Transfer with {cards}",
    "verb.show if cards": "Transfer by showing {cards}",
    "typed.show": "show",
    "prompt if can.take can.transfer": "Transfer or take",
    "prompt if can.take can.show": "Transfer or take",
    "prompt if can.take can.defend can.transfer": "Beat {unbeaten}, transfer or take",
    "prompt if can.take can.defend can.show": "Beat {unbeaten}, transfer or take",
}

RUSSIAN = {
    "title": "Переводной дурак",
    "verb.transfer": "Перевести",
    "verb.show": "Показать козырь",
    "option.show_trump": "Перевод показом козыря",
    "option.first_bout_transfer": "Перевод в первом заходе",
    "event.transferred": "{seat} переводит: {cards}",
    "event.showed": "{seat} переводит, показав {cards}",
    "event.showed if cards": "{seat} переводит, показав {cards:object}",
    "event.defender_changed": "Теперь отбивается {seat}",
    "rule.no_showing": "За этим столом нельзя переводить показом козыря.",
    "rule.no_first_transfer": "За этим столом нельзя переводить в первом заходе.",
    "rule.too_late_to_transfer": "Вы уже побили карту, поэтому переводить поздно.",
    "rule.wrong_rank": "Для перевода нужна карта того же достоинства, что и {attack}.",
    "rule.already_shown": "Показать козырь можно только один раз за заход.",
    "rule.not_a_trump": "Показать можно только козырь. Другую карту нужно положить на стол.",
    "rule.nobody_to_transfer_to": "У соперников нет карт, поэтому переводить не на кого.",
    "rule.transfer_over_limit": "Предел карт для следующего игрока — {limit}, а выйдет {count}.",
    "rule.does_not_beat if transfer=no": (
        "{card} не бьёт {attack:object} и не годится для перевода."
    ),
    "rule.does_not_beat if transfer=yes": (
        "{card} не бьёт {attack:object}, но годится для перевода."
    ),
    "verb.transfer if cards": "Перевести: {cards}",
    "verb.transfer if cards count=1": "Перевести {cards:with}",
    "event.transferred if count=1": "{seat} переводит {cards:with}",
    "verb.show if cards": "Перевести, показав {cards:object}",
    "typed.transfer": "перевод, перевожу, переведу",
    "typed.show": "показать, показываю, покажу, проездной",
    "prompt if can.take can.transfer": "Переведите или берите",
    "prompt if can.take can.show": "Переведите или берите",
    "prompt if can.take can.defend can.transfer": (
        "Побейте {unbeaten:object}, переведите или берите"
    ),
    "prompt if can.take can.defend can.show": "Побейте {unbeaten:object}, переведите или берите",
    "description.show_trump": "Раз за заход можно перевести, показав козырь того же достоинства.",
    "description.first_bout_transfer": "Переводить можно уже в первом заходе.",
    "rules_text": russian_rules_with(
        defence="Отбивающийся может побить каждую старшей картой той же масти, а некозырную — и "
        "любым козырем, может взять, а может перевести. Для перевода он, пока ничего не побил, "
        "кладёт одну или несколько карт того же достоинства и сам становится ходящим. Тогда на "
        "все карты отвечает следующий игрок, если у него хватает карт и не превышен предел захода."
    ),
}
