"""Every word of throw-in Durak that a player reads, in English and Russian."""

from collections.abc import Mapping
from functools import partial

from kozyr.game import Card, Cards, Refusal

_RULES = """\
Get rid of your cards: the last player left holding any is the fool. Everyone is dealt six, and \
one more is turned up to name the trump suit. The holder of the lowest trump attacks first, and \
the next player defends.

The attacker leads one or more cards of one rank. {defence} The other players may throw in cards \
of any rank that is already on the table, or pass. A bout has at most six attack cards (five in \
the first bout), and never more than the defender held.

If every card is beaten, they are all discarded and the defender attacks next. If he takes, he \
picks them all up and loses his turn to attack. Then everyone draws back up to six, the attacker \
first and the defender last. Once the stock is gone, a player who ends a bout with no cards is \
out. If the last players go out together, the game is a draw."""

_RUSSIAN_RULES = """\
Избавьтесь от карт: кто останется с ними последним, тот дурак. Каждому сдают по шесть карт и ещё \
одну открывают: её масть — козырь. Первым ходит тот, у кого младший козырь, а следующий игрок \
отбивается.

Ходят одной или несколькими картами одного достоинства. {defence} Остальные могут подкидывать \
карты тех достоинств, что уже есть на столе, или пасовать. За один заход кладут не больше шести \
карт (в первом — не больше пяти) и не больше, чем было у отбивающегося.

Если всё побито, карты уходят в отбой, и следующим ходит тот, кто отбился. Кто берёт, тот забирает \
все карты со стола и пропускает ход. Затем все добирают до шести: первым ходивший, последним \
отбивавшийся. Когда колода кончилась, игрок, оставшийся после захода без карт, выходит из игры. \
Если последние игроки выходят вместе, это ничья."""

rules_with = _RULES.format
russian_rules_with = _RUSSIAN_RULES.format

RULES_TEXT = rules_with(
    defence="The defender must beat each with a higher card of its suit, or with a trump if it is "
    "not a trump itself, or else take."
)

ENGLISH = {
    "title": "Durak",
    "verb.attack": "Attack",
    "verb.defend": "Beat",
    "verb.take": "Take",
    "verb.pass": "Pass",
    "zone.hand": "Hand",
    "zone.stock": "Stock",
    "zone.trump": "Trump",
    "zone.bout": "Bout",
    "zone.discard": "Discard",
    "fact.trump": "Trump",
    "fact.trump.S": "Spades",
    "fact.trump.C": "Clubs",
    "fact.trump.D": "Diamonds",
    "fact.trump.H": "Hearts",
    "fact.trump.none": "none",
    "fact.dealer": "Dealer",
    "fact.attacker": "Attacker",
    "fact.defender": "Defender",
    "fact.bout": "Bout",
    "fact.limit": "Card limit",
    "fact.phase": "Phase",
    "fact.phase.opening": "Opening attack",
    "fact.phase.defending": "Defending",
    "fact.phase.throwing": "Throwing in",
    "fact.phase.taking": "The defender takes",
    "fact.phase.closing": "Ending the bout",
    "fact.team": "Team",
    "fact.team.0": "First team",
    "fact.team.1": "Second team",
    "fact.passed": "Passed",
    "fact.out": "Out",
    "fact.bouts": "Bouts played",
    "option.first_dealer": "First dealer",
    "option.deck": "Deck",
    "option.deck.24": "24 cards",
    "option.deck.32": "32 cards",
    "option.deck.36": "36 cards",
    "option.deck.52": "52 cards",
    "option.first_attacker": "First attacker",
    "option.throwers": "Who throws in",
    "option.throwers.all": "Everyone",
    "option.throwers.neighbours": "The defender's neighbours",
    "option.throwers.attacker": "Only the attacker",
    "option.throw_order": "Order of throwing",
    "option.throw_order.turns": "In turn",
    "option.throw_order.free": "Whoever is first",
    "option.throw_after_take": "Throw in after a take",
    "option.bout_limit": "Most cards in a bout",
    "option.first_bout_limit": "Most cards in the first bout",
    "option.first_limit_until": "The first limit lasts",
    "option.first_limit_until.first_bout": "For one bout",
    "option.first_limit_until.first_discard": "Until the first discard",
    "option.auto_pass": "Pass automatically",
    "option.teams": "Teams",
    "option.stall_bouts": "Idle bouts before a stall",
    "result.fool": "The last player with cards is the fool",
    "result.draw": "A draw: the last players went out together",
    "result.team_out": "A whole team is out, and wins",
    "result.stall": "The game stalled, so there is no fool",
    "event.dealt": "{seat} is dealt {count} cards",
    "event.trump_turned": "{seat} turns up {cards}",
    "event.turned_back": "{seat} turns up {cards}, and shuffles it back",
    "event.trump_set": "Trump: {trump}",
    "event.bout_opened": "Bout {bout}: {seat} to attack",
    "event.attacked": "{seat} attacks with {cards}",
    "event.defended": "{seat} defends with {cards}",
    "event.took": "{seat} takes",
    "event.passed": "{seat} passes",
    "event.picked_up": "{seat} picks up {cards}",
    "event.discarded": "{seat} beats off the attack",
    "event.drew": "{seat} draws {count}",
    "event.went_out": "{seat} is out",
    "rule.must_open": "You open this bout, so you must attack.",
    "rule.must_answer": "You are the defender, so you must beat the attack or take.",
    "rule.not_defender": "Only the defender can do that.",
    "rule.too_early_to_pass": "You can pass only once the defender has beaten every card or taken.",
    "rule.only_pass": "The bout is played out, so you can only pass.",
    "rule.wrong_form": "Write that move as: {form}",
    "rule.not_held": "You do not hold {cards}.",
    "rule.mixed_ranks": "Cards played together must be of one rank.",
    "rule.rank_not_on_table": "You cannot throw in {cards}: no card of that rank is on the table.",
    "rule.over_limit": "This bout's limit is {limit}, which leaves room for {room} more.",
    "rule.not_an_attack": "{attack} is not one of the attack cards.",
    "rule.already_beaten": "{attack} is already beaten.",
    "rule.does_not_beat": "{card} does not beat {attack}.",
    "rule.over_limit if room=0": "This bout is full: its limit is {limit:# card|# cards}.",
    "verb.attack if phase=opening": "Attack with {cards}",
    "verb.attack if !phase=opening": "Throw in {cards}",
    "verb.defend if target": "Beat {target} {cards:with}",
    "typed.attack": "lead, throw, throw in, play",
    "typed.defend": "cover, play",
    "typed.take": "pick up",
    "typed.pass": "done, beaten",
    "prompt if phase=opening can.attack": "Attack {defender}",
    "prompt if can.take": "You cannot beat {unbeaten}: take",
    "prompt if can.take can.defend": "Beat {unbeaten} or take",
    "prompt if can.attack": "You may throw in",
    "prompt if can.pass": "You have nothing to throw in: pass",
    "prompt if can.pass can.attack": "Throw in or pass",
    "prompt if can.pass can.attack phase=taking": "{defender} takes. Throw in more, or pass",
    "prompt if can.pass phase=closing": "Pass to end the bout",
    "waiting if phase=opening": "Waiting for {waiting} to attack",
    "waiting if phase=defending": "Waiting for {waiting} to defend",
    "result.fool if losers": "{losers:# is the fool|# are the fools}",
    "result.team_out if losers": "{losers:# is the fool|# are the fools}",
    "event.dealt if cards": "{seat} is dealt {cards}",
    "event.drew if cards": "{seat} draws {cards}",
    "event.trump_turned if trump": "{seat} turns up {cards}: {trump} are trump",
    "event.trump_turned if trump=none": "{seat} turns up {cards}, and there is no trump",
    "event.trump_set if trump=none": "There is no trump",
    "event.bout_opened if defender": "Bout {bout}: {seat} attacks {defender}",
    "event.attacked if !to_index=0": "{seat} throws in {cards}",
    "problem.deck_too_small": (
        "{option}: {cards} cards are enough for {most:# player|# players}, not {seats}."
    ),
    "problem.teams_seats": "{option}: that needs 4 or 6 players, not {seats}.",
    "description.deck": "How many cards. There must be six for each player.",
    "description.first_attacker": "If nobody is chosen, the holder of the lowest trump.",
    "description.bout_limit": "If there is none, only the defender's hand limits the attack.",
    "description.first_bout_limit": "A smaller limit for the first bout, if you want one.",
    "description.teams": "Every other player is a partner. Needs 4 or 6 players.",
}

RUSSIAN = {
    "title": "Подкидной дурак",
    "verb.attack": "Ходить",
    "verb.defend": "Побить",
    "verb.take": "Беру",
    "verb.pass": "Пас",
    "zone.hand": "Рука",
    "zone.stock": "Колода",
    "zone.trump": "Козырь",
    "zone.bout": "Стол",
    "zone.discard": "Отбой",
    "fact.trump": "Козырь",
    "fact.trump.S": "Пики",
    "fact.trump.C": "Трефы",
    "fact.trump.D": "Бубны",
    "fact.trump.H": "Червы",
    "fact.trump.none": "нет",
    "fact.dealer": "Сдаёт",
    "fact.attacker": "Ходит",
    "fact.defender": "Отбивается",
    "fact.bout": "Заход",
    "fact.limit": "Предел карт",
    "fact.phase": "Этап",
    "fact.phase.opening": "Первый ход",
    "fact.phase.defending": "Защита",
    "fact.phase.throwing": "Подкидывание",
    "fact.phase.taking": "Отбивающийся берёт",
    "fact.phase.closing": "Конец захода",
    "fact.team": "Команда",
    "fact.team.0": "Первая команда",
    "fact.team.1": "Вторая команда",
    "fact.passed": "Пас",
    "fact.out": "Вне игры",
    "fact.bouts": "Сыграно заходов",
    "option.first_dealer": "Кто сдаёт",
    "option.deck": "Колода",
    "option.deck.24": "24 карты",
    "option.deck.32": "32 карты",
    "option.deck.36": "36 карт",
    "option.deck.52": "52 карты",
    "option.first_attacker": "Кто ходит первым",
    "option.throwers": "Кто подкидывает",
    "option.throwers.all": "Все",
    "option.throwers.neighbours": "Соседи отбивающегося",
    "option.throwers.attacker": "Только ходящий",
    "option.throw_order": "Порядок подкидывания",
    "option.throw_order.turns": "По очереди",
    "option.throw_order.free": "Кто успеет",
    "option.throw_after_take": "Подкидывать вдогонку",
    "option.bout_limit": "Предел карт в заходе",
    "option.first_bout_limit": "Предел карт в первом заходе",
    "option.first_limit_until": "Первый предел действует",
    "option.first_limit_until.first_bout": "Один заход",
    "option.first_limit_until.first_discard": "До первого отбоя",
    "option.auto_pass": "Автоматический пас",
    "option.teams": "Команды",
    "option.stall_bouts": "Холостых заходов до остановки",
    "result.fool": "Кто остался с картами, тот дурак",
    "result.draw": "Ничья: последние игроки вышли вместе",
    "result.team_out": "Команда вышла целиком и победила",
    "result.stall": "Игра зашла в тупик, дурака нет",
    "event.dealt": "{seat} получает карты: {count}",
    "event.trump_turned": "{seat} открывает {cards}",
    "event.turned_back": "{seat} открывает {cards} и замешивает обратно",
    "event.turned_back if cards": "{seat} открывает {cards:object} и замешивает обратно",
    "event.trump_set": "Козырь — {trump}",
    "event.bout_opened": "Заход {bout}: ходит {seat}",
    "event.attacked": "{seat} ходит: {cards}",
    "event.defended": "{seat} бьёт: {cards}",
    "event.took": "{seat} берёт",
    "event.passed": "{seat} пасует",
    "event.picked_up": "{seat} забирает {cards}",
    "event.picked_up if cards": "{seat} забирает {cards:object}",
    "event.discarded": "{seat} отбивается: бито",
    "event.drew": "{seat} добирает из колоды: {count}",
    "event.went_out": "{seat} выходит из игры",
    "rule.must_open": "Заход начинаете вы, поэтому нужно сходить.",
    "rule.must_answer": "Вы отбиваетесь: побейте карты или возьмите их.",
    "rule.not_defender": "Это может сделать только отбивающийся.",
    "rule.too_early_to_pass": "Пасовать можно, когда отбивающийся всё побил или решил взять.",
    "rule.only_pass": "Заход сыгран, осталось только спасовать.",
    "rule.wrong_form": "В этом ходе не хватает карты или есть что-то лишнее.",
    "rule.not_held": "Этого нет у вас на руках: {cards}.",
    "rule.mixed_ranks": "Вместе можно класть только карты одного достоинства.",
    "rule.rank_not_on_table": "Нельзя подкинуть {cards}: на столе нет карт такого достоинства.",
    "rule.rank_not_on_table if attack": (
        "Нельзя подкинуть {cards:object}: на столе нет карт такого достоинства."
    ),
    "rule.over_limit": "Предел карт в этом заходе — {limit}, положить можно ещё {room}.",
    "rule.not_an_attack": "Под вас не ходили такой картой: {attack}.",
    "rule.already_beaten": "Эта карта уже побита: {attack}.",
    "rule.does_not_beat": "{card} не бьёт {attack}.",
    "rule.does_not_beat if attack": "{card} не бьёт {attack:object}.",
    "rule.over_limit if room=0": ("Больше класть нельзя: предел — {limit:# карта|# карты|# карт}."),
    "verb.attack if phase=opening": "Пойти {cards:from}",
    "verb.attack if !phase=opening": "Подкинуть {cards:object}",
    "verb.defend if target": "Побить {target:object} {cards:with}",
    "verb.pass if phase=throwing": "Бито",
    "typed.attack": "ход, хожу, пойти, сходить, захожу, подкинуть, подкидываю, подкину, кладу",
    "typed.defend": "бью, бить, побью, крою, покрыть, отбить, отбиваюсь, кладу",
    "typed.take": "взять, взял, взяла, забираю, забрать, принимаю",
    "typed.pass": "бито, бита, отбой, пасую, хватит, всё",
    "prompt if phase=opening can.attack": "Ваш ход. Отбивается {defender}",
    "prompt if can.take": "Побить {unbeaten:object} нечем, придётся взять",
    "prompt if can.take can.defend": "Побейте {unbeaten:object} или берите",
    "prompt if can.attack": "Можно подкинуть",
    "prompt if can.pass": "Подкинуть нечего: скажите «бито»",
    "prompt if can.pass phase=taking": "{defender} берёт. Подкинуть нечего: пасуйте",
    "prompt if can.pass can.attack": "Подкиньте или скажите «бито»",
    "prompt if can.pass can.attack phase=taking": "{defender} берёт. Подкиньте или пасуйте",
    "prompt if can.pass phase=closing": "Спасуйте, чтобы закончить заход",
    "waiting if phase=opening": "Ходит {waiting}",
    "waiting if phase=defending": "Отбивается {waiting}",
    "waiting if phase=throwing": "{waiting:Подкидывает #|Подкидывают #}",
    "waiting if phase=taking": "{defender} берёт. {waiting:Подкидывает #|Подкидывают #}",
    "waiting if phase=closing": "Ждём: {waiting}",
    "result.fool if losers": "{losers:# остаётся|# остаются} в дураках",
    "result.team_out if losers": "{losers:# остаётся|# остаются} в дураках",
    "event.dealt if cards": "{seat} получает {cards:object}",
    "event.drew if cards": "{seat} добирает {cards:object}",
    "event.trump_turned if trump": "{seat} открывает {cards:object}. Козырь — {trump}",
    "event.trump_turned if trump=none": "{seat} открывает {cards:object}. Игра без козыря",
    "event.trump_set if trump=none": "Игра без козыря",
    "event.bout_opened if defender": "Заход {bout}: ходит {seat}, отбивается {defender}",
    "event.attacked if to_index=0": "{seat} ходит {cards:from}",
    "event.discarded if seen": "Бито: карты уходят в отбой",
    "event.attacked if !to_index=0": "{seat} подкидывает {cards:object}",
    "event.defended if seen": "{seat} бьёт {cards:with}",
    "problem.deck_too_small": (
        "{option}: {cards:# карты|# карт} хватит только на {most:# игрока|# игроков}, "
        "а не на {seats}."
    ),
    "problem.teams_seats": "{option}: для этого нужно 4 или 6 игроков, а не {seats}.",
    "description.deck": "Сколько карт в колоде. На каждого игрока нужно по шесть.",
    "description.first_attacker": "Если никого не выбрать, ходит тот, у кого младший козырь.",
    "description.throwers": "Подкидывать могут все, соседи отбивающегося или только ходящий.",
    "description.throw_order": "Подкидывают по очереди или кто когда захочет.",
    "description.throw_after_take": "Можно подкидывать и после того, как сказано «беру».",
    "description.bout_limit": "Без предела кладут столько карт, сколько есть у отбивающегося.",
    "description.first_bout_limit": "Отдельный, меньший предел для первого захода.",
    "description.first_limit_until": "Меньший предел действует один заход или до первого отбоя.",
    "description.auto_pass": "Кому нечего подкинуть, того не ждут. Остальные это заметят.",
    "description.teams": "Партнёры сидят через одного. Нужно 4 или 6 игроков.",
    "description.stall_bouts": (
        "После стольких заходов подряд без добора и без отбоя игра останавливается."
    ),
    "rules_text": russian_rules_with(
        defence="Отбивающийся должен побить каждую старшей картой той же масти, а некозырную — "
        "и любым козырем, либо взять."
    ),
}


def refusal_in(
    english: Mapping[str, str], rule: str, /, **values: str | int | Card | Cards
) -> Refusal:
    """A refusal whose template is the label `rule.RULE`, so that the two cannot drift apart."""
    return Refusal(rule, english[f"rule.{rule}"], **values)


refusal = partial(refusal_in, ENGLISH)
