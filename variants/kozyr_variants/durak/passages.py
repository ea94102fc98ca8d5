"""The passages of Durak's rules that its options change, and what replaces each."""

ENGLISH = {
    "passage.first": "The holder of the lowest trump attacks first",
    "passage.first if first_attacker": "Seat {first_attacker:from1} attacks first",
    "passage.throwers": "The other players may throw in",
    "passage.throwers if teams": "The defender's opponents may throw in",
    "passage.throwers if throwers=neighbours": "The defender's neighbours may throw in",
    "passage.throwers if throwers=attacker": "Only the attacker may throw in",
    "passage.limit": "at most six attack cards (five in the first bout), and never more than",
    "passage.limit if !bout_limit !first_bout_limit": "no more attack cards than",
    "passage.limit if bout_limit !first_bout_limit": (
        "at most {bout_limit:# attack card|# attack cards}, and never more than"
    ),
    "passage.limit if !bout_limit first_bout_limit": (
        "no limit (but {first_bout_limit} in the first bout), yet never more attack cards than"
    ),
    "passage.limit if bout_limit first_bout_limit": (
        "at most {bout_limit:# attack card|# attack cards} (no more than {first_bout_limit} in the "
        "first bout), and never more than"
    ),
    "passage.until": "in the first bout)",
    "passage.until if first_limit_until=first_discard": "until the first discard)",
    "passage.take": "he picks them all up",
    "passage.take if !throw_after_take": "nothing more is thrown in: he picks them all up",
    "passage.fool": "the last player left holding any is the fool.",
    "passage.fool if teams": (
        "alternate seats are partners, and the team that is left holding any loses."
    ),
}

RUSSIAN = {
    "passage.first": "Первым ходит тот, у кого младший козырь",
    "passage.first if first_attacker": "Первым ходит игрок на месте {first_attacker:from1}",
    "passage.throwers": "Остальные могут подкидывать",
    "passage.throwers if teams": "Соперники отбивающегося могут подкидывать",
    "passage.throwers if throwers=neighbours": "Соседи отбивающегося могут подкидывать",
    "passage.throwers if throwers=attacker": "Только ходивший может подкидывать",
    "passage.limit": "не больше шести карт (в первом — не больше пяти) и не больше,",
    "passage.limit if !bout_limit !first_bout_limit": "не больше карт,",
    "passage.limit if bout_limit !first_bout_limit": (
        "не больше {bout_limit:# карты|# карт} и не больше,"
    ),
    "passage.limit if !bout_limit first_bout_limit": (
        "сколько угодно карт (в первом — не больше {first_bout_limit}), но не больше,"
    ),
    "passage.limit if bout_limit first_bout_limit": (
        "не больше {bout_limit:# карты|# карт} (в первом — не больше {first_bout_limit}) и не "
        "больше,"
    ),
    "passage.until": "(в первом —",
    "passage.until if first_limit_until=first_discard": "(до первого отбоя —",
    "passage.take": "Кто берёт, тот забирает",
    "passage.take if !throw_after_take": "Кто берёт, тому больше не подкидывают: он забирает",
    "passage.fool": "кто останется с ними последним, тот дурак.",
    "passage.fool if teams": "партнёры сидят через одного, и проигрывает команда, у которой они "
    "останутся.",
}
