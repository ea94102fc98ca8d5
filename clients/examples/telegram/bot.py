"""A Telegram bot for every game on a Kozyr server. See README.md."""

import asyncio
import logging
import os
from contextlib import suppress

from aiogram import Bot, Dispatcher, F, Router
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.filters import Command, CommandObject, CommandStart, ExceptionTypeFilter
from aiogram.types import CallbackQuery, ErrorEvent, Message, User
from aiogram.utils.deep_linking import create_start_link
from chats import Chats, wait_when_told
from drawing import Choice, Press, keyboard, say, short_id

from kozyr.v1.table_pb2 import TABLE_STATUS_WAITING
from kozyr_client import Access, AsyncClient, CallError

MOVE_SECONDS = 120
BOTS_AFTER_SECONDS = 60
BOT_DELAY_SECONDS = float(os.environ.get("BOT_DELAY", 1))
WAYS = ("now", "bots", "invite", "ratings")

router = Router()
router.message.filter(F.chat.type == "private")


@router.message(CommandStart(deep_link=True))
async def accept_invite(message: Message, command: CommandObject, user: User, chats: Chats) -> None:
    await chats.client(user.id).join_table(
        command.args or "", user.first_name, user_id=str(user.id), request_id=_once(message)
    )


@router.message(Command("resign"))
async def resign(message: Message, user: User, chats: Chats) -> None:
    client, (player, _) = chats.client(user.id), chats.latest_table(user.id)
    in_lobby = (await client.get_state(player)).status == TABLE_STATUS_WAITING
    await (client.leave_table if in_lobby else client.resign)(player, request_id=_once(message))
    chats.redraw(player)


@router.message(F.text & ~F.text.startswith("/"))
async def typed_move(message: Message, user: User, chats: Chats) -> None:
    player, seen = chats.latest_table(user.id)
    client = chats.client(user.id)
    await client.make_move(player, message.text or "", seen=seen, request_id=_once(message))
    chats.redraw(player)


@router.message()
async def menu(message: Message, user: User, chats: Chats) -> None:
    variants = await chats.client(user.id).list_variants()
    games = [(v.title, Choice(what="game", variant=short_id(v.id))) for v in variants.values()]
    await message.answer(say(user, "welcome"), reply_markup=keyboard(games))
    chats.redraw_where("user = ?", user.id)  # he may have had us blocked


@router.callback_query(Choice.filter())
async def choose(query: CallbackQuery, callback_data: Choice, bot: Bot, chats: Chats) -> None:
    user, what, short = query.from_user, callback_data.what, callback_data.variant
    client = chats.client(user.id)
    variants = await client.list_variants()
    id = next((id for id in variants if short_id(id) == short), short)
    if not (variant := variants.get(id)):
        await query.answer(say(user, "gone"), show_alert=True)
        return
    seats, name, user_id = variant.seat_counts[0], user.first_name, str(user.id)
    if what == "game":
        ways = [(say(user, way), Choice(what=way, variant=short)) for way in WAYS]
        text = f"{variant.title}\n\n{variant.rules_text}"[:4096]
        await bot.send_message(user.id, text, reply_markup=keyboard(ways))
    elif what == "ratings":
        await bot.send_message(user.id, f"{variant.title}\n\n{await _ratings(chats, user, id)}")
    elif what == "now":
        found = await client.find_table(
            id,
            seats,
            name=name,
            user_id=user_id,
            rated=True,
            end_on_forfeit=True,
            move_time=MOVE_SECONDS,
            bots_after=BOTS_AFTER_SECONDS,
            bot_delay=BOT_DELAY_SECONDS,
            request_id=query.id,
        )
        await query.answer(found.state.prompt[:200])  # it may be a game that he already has
        return
    else:
        table = await client.create_table(
            id, seats, bot_delay=BOT_DELAY_SECONDS, request_id=query.id
        )
        await client.join_table(table.invite_code, name, user_id=user_id, request_id=query.id + "j")
        if what == "invite":
            link = await create_start_link(bot, table.invite_code)
            await bot.send_message(user.id, f"{say(user, 'link')}\n{link}")
        for seat in range(1, seats) if what == "bots" else ():
            await client.add_bot(table, name=say(user, "bot"), request_id=f"{query.id} {seat}")
    await query.answer()


@router.callback_query(Press.filter())
async def press(query: CallbackQuery, callback_data: Press, chats: Chats) -> None:
    client, seen, what = chats.client(query.from_user.id), callback_data.seq, callback_data.what
    player = Access(callback_data.table, user_id=str(query.from_user.id))
    if what.isdecimal():
        what = (await client.get_state(player, at_seq=seen)).legal_moves[int(what)].text
    if what == "back":
        await client.reclaim_seat(player, request_id=query.id)
    else:  # a move, or a bare card, which the server reads or explains
        await client.make_move(player, what, seen=seen, request_id=query.id)
    chats.redraw(player)
    await query.answer()


@router.error(ExceptionTypeFilter(CallError))
async def explain(event: ErrorEvent) -> None:
    assert isinstance(event.exception, CallError)
    text = event.exception.localized_message
    if query := event.update.callback_query:
        await query.answer(text[:200], show_alert=True)
    elif message := event.update.message:
        await message.answer(text)


async def _ratings(chats: Chats, user: User, variant: str) -> str:
    client = chats.client(user.id)
    ranked = dict(enumerate((await client.list_ratings(variant, page_size=10)).ratings, 1))
    with suppress(CallError):  # he may have no rating
        own = await client.get_rating(variant, str(user.id))
        ranked[own.rank] = own.rating
    lines = [
        f"{rank}. {chats.name(int(each.user_id))}: {each.rating:.0f} ({each.wins}/{each.games})"
        for rank, each in ranked.items()
    ]
    return "\n".join(lines) or say(user, "no_ratings")


def _once(message: Message) -> str:
    """A request id, so that an update that Telegram delivers again acts once."""
    return f"{message.chat.id} {message.message_id}"


async def main() -> None:
    env = os.environ
    session = AiohttpSession()
    if "TELEGRAM_API" in env:
        session.api = TelegramAPIServer.from_base(env["TELEGRAM_API"])
    session.middleware(wait_when_told)
    bot = Bot(env["TELEGRAM_TOKEN"].strip(), session)
    address, key = env.get("KOZYR_SERVER", "127.0.0.1:50051").strip(), env["KOZYR_KEY"].strip()
    async with AsyncClient(address, key=key, tls=bool(env.get("KOZYR_TLS"))) as client:
        chats = Chats(env.get("BOT_DB", "telegram.db"), client, bot)
        dispatcher = Dispatcher(chats=chats)
        dispatcher.update.outer_middleware(chats.remember_user)
        dispatcher.include_router(router)
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(chats.follow_changes())
            await dispatcher.start_polling(bot)
            following.cancel()


if __name__ == "__main__":
    if missing := [name for name in ("TELEGRAM_TOKEN", "KOZYR_KEY") if not os.environ.get(name)]:
        raise SystemExit(f"Set {' and '.join(missing)}. See README.md.")
    logging.basicConfig(level=logging.INFO)
    asyncio.run(main())
