// The console's own words, in English and Russian.

import { translate } from "../words/language.js";

const TEXTS = {
  console: ["Console", "Консоль"],
  key: ["Application key", "Ключ приложения"],
  keptForTab: ["Only this tab keeps the key.", "Ключ хранится только в этой вкладке."],
  badKey: ["That is no live key of this server.", "На этом сервере нет такого действующего ключа."],
  open: ["Open", "Открыть"],
  forgetKey: ["Forget the key", "Забыть ключ"],
  readOnly: ["read-only", "только чтение"],
  fullKey: ["full key", "полный доступ"],

  tables: ["Tables", "Столы"],
  user: ["User", "Пользователь"],
  other: ["Together with", "Вместе с"],
  awaited: ["Waiting for user", "Ждёт хода пользователя"],
  from: ["Made from", "Создан с"],
  to: ["Made before", "Создан до"],
  note: ["Metadata", "Метаданные"],
  table: ["Table id", "Номер стола"],
  free: ["Has a free seat", "Есть место"],
  variant: ["Game", "Игра"],
  any: ["Any", "Все"],
  find: ["Find", "Найти"],
  nothing: ["Nothing was found.", "Ничего не найдено."],
  previous: ["Previous page", "Предыдущая страница"],
  next: ["Next page", "Следующая страница"],
  made: ["Made", "Создан"],
  status: ["Status", "Состояние"],
  players: ["Players", "Игроки"],
  notes: ["Notes", "Заметки"],
  waiting: ["Waiting", "Ожидает"],
  playing: ["Playing", "Идёт игра"],
  finished: ["Finished", "Сыграна"],
  aborted: ["Aborted", "Прервана"],
  gameOf: ["game {game} of {games}", "партия {game} из {games}"],
  stake: ["stake {amount}", "ставка {amount}"],
  rated: ["rated", "на рейтинг"],

  leaderboard: ["Leaderboard", "Рейтинг"],
  rank: ["Rank", "Место"],
  rating: ["Rating", "Рейтинг"],
  games: ["Games", "Партии"],
  wins: ["Wins", "Победы"],
  losses: ["Losses", "Поражения"],
  unrated: ["No rated games.", "Партий на рейтинг нет."],

  previousGame: ["Previous game", "Предыдущая партия"],
  nextGame: ["Next game", "Следующая партия"],
  timeout: ["timeout", "время вышло"],
  forfeit: ["forfeit", "техническое поражение"],
  botMove: ["bot's move", "ход бота"],
  confirmRemove: [
    "Remove {name}? Once the cards are dealt, that is a forfeit.",
    "Убрать игрока {name}? После раздачи это техническое поражение.",
  ],
};

/**
 * @param {keyof typeof TEXTS} key
 * @param {Record<string, string | number>} values
 */
export function say(key, values = {}) {
  return (translate(TEXTS, key) ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
