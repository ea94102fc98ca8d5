"""Who is calling, and about which table."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlencode

from kozyr.v1 import game_service_pb2 as pb


@dataclass(frozen=True)
class Access:
    """A table and a seat, host or watch token for it.

    Without a token the client's application key is sent, acting for `user_id` if there is one.
    """

    table_id: str
    token: str = field(default="", repr=False)
    user_id: str = ""

    def link(self, http_url: str) -> str:
        """The web table's address for this token. Whoever has the link has the seat."""
        return f"{http_url.rstrip('/')}/#{urlencode({'table': self.table_id, 'token': self.token})}"

    @classmethod
    def from_link(cls, link: str) -> "Access":
        match parse_qs(link.strip().rpartition("#")[2]):
            case {"table": [table_id], "token": [token]}:
                return cls(table_id, token)
        raise ValueError("A table's link ends with #table=TABLE_ID&token=TOKEN.")

    @classmethod
    def after(cls, who: "Who", update: pb.WatchTableResponse | pb.Update) -> "Access":
        """The caller at the table of a watch's update: `me = Access.after(me, update)`."""
        old = access_of(who)
        token = old.token if old.user_id else update.token or old.token
        return cls(update.state.table_id or old.table_id, token, old.user_id)


Who = (
    Access
    | pb.CreateTableResponse
    | pb.ForkTableResponse
    | pb.JoinTableResponse
    | pb.FindTableResponse
    | pb.HandOverSeatResponse
    | pb.RematchResponse
)
"""An answer that holds a token stands for its holder: the host, or the player."""


def access_of(who: Who) -> Access:
    match who:
        case Access():
            return who
        case pb.CreateTableResponse() | pb.ForkTableResponse():
            return Access(who.table_id, who.host_token)
        case pb.JoinTableResponse() | pb.FindTableResponse():
            return Access(who.table_id, who.seat_token)
        case pb.HandOverSeatResponse():
            return Access(who.state.table_id, who.seat_token)
        case pb.RematchResponse():
            return Access(who.table_id, who.seat_token or who.host_token or who.watch_token)
    raise TypeError(
        "expected an Access, or an answer that holds a token, such as that of join_table, "
        f"not a {type(who).__name__}"
    )
