"""The backend guide's paying reader, but strict: a change that comes twice or never is an error."""

from collections import Counter

HOUSE = ""  # a bot's user id


class Ledger:
    def __init__(self):
        self.cursor = ""
        self.coins = Counter()
        self.holds = {}  # by match and user
        self.settled = {}  # the change, by match

    async def catch_up(self, client):
        while changes := (await client.list_changes(self.cursor)).changes:
            for change in changes:
                if change.table.HasField("stake"):
                    self._book(change)
            self.cursor = changes[-1].cursor

    def _book(self, change):
        match = change.table.match.id
        if change.kind == "joined" and change.user_id:
            assert (match, change.user_id) not in self.holds and match not in self.settled
            self.holds[match, change.user_id] = change.table.stake.amount
        elif change.kind == "left":
            del self.holds[match, change.user_id]
        elif change.kind == "settled":
            assert match not in self.settled
            self.settled[match] = change
            for payout in change.payouts:
                if payout.user_id != HOUSE:
                    assert -payout.amount <= self.holds.pop((match, payout.user_id))
                self.coins[payout.user_id] += payout.amount
