"""The engine's values as protobuf messages. Cards come here only as views, already filtered."""

from datetime import timedelta
from typing import Any

from google.protobuf.struct_pb2 import Struct
from google.protobuf.timestamp_pb2 import Timestamp

from kozyr.bots import bot_names
from kozyr.game import EventView, Facts, Layout, Move, Place, Result, Row, Variant, ZoneView
from kozyr.game.options import options_schema
from kozyr.game.scene import write_facts
from kozyr.storage.interface import Status, Summary
from kozyr.tables.table import Player, Settings
from kozyr.v1 import table_pb2 as pb

STATUSES = {
    Status.WAITING: pb.TABLE_STATUS_WAITING,
    Status.PLAYING: pb.TABLE_STATUS_PLAYING,
    Status.FINISHED: pb.TABLE_STATUS_FINISHED,
    Status.ABORTED: pb.TABLE_STATUS_ABORTED,
}
_LAYOUTS = {
    Layout.ROW: pb.LAYOUT_ROW,
    Layout.FAN: pb.LAYOUT_FAN,
    Layout.PILE: pb.LAYOUT_PILE,
    Layout.OVERLAP: pb.LAYOUT_OVERLAP,
}


def variant(variant: Variant) -> pb.Variant:
    return pb.Variant(
        id=variant.id,
        title=variant.title,
        min_seats=variant.min_seats,
        max_seats=variant.max_seats,
        options_schema=struct(options_schema(variant.options)),
        rules_text=variant.rules_text,
        rules_version=variant.version,
        labels={language: pb.Labels(texts=texts) for language, texts in variant.labels.items()},
        bots=bot_names(variant),
    )


def player(player: Player, facts: Facts, *, connected: bool) -> pb.Player:
    return pb.Player(
        seat=player.seat,
        name=player.name,
        facts=write_facts(facts),
        bot=player.bot,
        connected=connected,
        resigned=player.resigned,
        away=player.away,
        expected=player.expected,
    )


def move(move: Move) -> pb.Move:
    return pb.Move(
        text=move.text,
        verb=move.verb,
        cards=[card.text for card in move.cards],
        target=move.target.text if move.target else "",
        words=move.words,
    )


def zone(zone: ZoneView) -> pb.Zone:
    return pb.Zone(
        name=zone.name,
        seat=zone.seat,
        index=zone.index,
        count=zone.count,
        cards=[card.text for card in zone.cards],
        facts=zone.facts or None,
        layout=_LAYOUTS[zone.layout],
        mirror=zone.mirror,
    )


def event(seq: int, event: EventView) -> pb.Event:
    return pb.Event(
        seq=seq,
        kind=event.kind,
        seat=event.seat,
        cards=[card.text for card in event.cards],
        count=event.count,
        source=_place(event.source),
        destination=_place(event.destination),
        values=event.values or None,
    )


def result(result: Result) -> pb.Result:
    return pb.Result(
        places=result.places,
        scores=result.scores,
        settlement=result.settlement,
        losers=result.losers,
        reason=result.reason,
        facts=write_facts(result.facts),
    )


def row(row: Row) -> pb.Row:
    cells = [
        pb.Cell(bid=cell.bid, tricks=cell.tricks, points=cell.points, total=cell.total)
        for cell in row.cells
    ]
    return pb.Row(cells=cells, facts=write_facts(row.facts))


def settings(settings: Settings) -> pb.TableSettings:
    return pb.TableSettings(
        move_time=timedelta(milliseconds=settings.move_time) or None,
        max_timeouts=settings.max_timeouts,
        bot_delay=timedelta(milliseconds=settings.bot_delay) or None,
        hints=settings.hints,
    )


def summary(summary: Summary) -> pb.TableSummary:
    return pb.TableSummary(
        table_id=summary.table_id,
        variant=summary.variant,
        status=STATUSES[summary.status],
        seq=summary.seq,
        create_time=timestamp(summary.created),
        update_time=timestamp(summary.updated),
    )


def timestamp(milliseconds: int) -> Timestamp:
    return Timestamp(seconds=milliseconds // 1000, nanos=milliseconds % 1000 * 10**6)


def struct(values: dict[str, Any]) -> Struct:
    message = Struct()
    message.update(values)
    return message


def _place(place: Place | None) -> pb.Place | None:
    return pb.Place(name=place.name, seat=place.seat, index=place.index) if place else None
