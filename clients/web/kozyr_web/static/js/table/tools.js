// The table's buttons in the top bar, and its menu.

import { amend, button, h, icon, signButton } from "../dom.js";
import { link } from "../links.js";
import { isHost, recall, remember } from "../memory.js";
import { confirmed, showDialog } from "../notices.js";
import { checkbox, field, fold } from "../pages/forms.js";
import { drawRules, drawTerms } from "../pages/terms.js";
import { hasEnded, playerAt } from "../server/messages.js";
import { t } from "../words/language.js";
import { shareField } from "./lobby.js";
import { panelsOf, togglePanel } from "./notes.js";
import { drawStandings } from "./result.js";
import { chime } from "./sound.js";

/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawTools(sitting) {
  const panels = panelsOf(sitting).map((name) => {
    const look = `quiet to-notes ${name === "talk" && sitting.unreadTalk ? "unread" : ""}`;
    const toggle = signButton(name, icon(name), t(name), () => togglePanel(sitting, name), look);
    return amend(toggle, { "aria-expanded": String(sitting.panel === name) });
  });
  return [
    h("h1", {}, sitting.labels.variant.title),
    panels,
    signButton("menu", icon("menu"), t("menu"), () => showMenu(sitting), "quiet"),
  ];
}

/** @param {Sitting} sitting */
function showMenu(sitting) {
  const { labels, table, pass } = sitting;
  const { state } = sitting.frame;
  const { watchToken, seedCommitment } = table;
  const playing = state.status === "playing";
  const me = playerAt(state, state.seat);
  /** @type {(text: string, question: string, yes: string, action: () => unknown) => HTMLElement} */
  const grave = (text, question, yes, action) =>
    button(text, text, async () => {
      dialog.close();
      if (await confirmed(question, yes)) action();
    });
  const resign = () => sitting.act(() => sitting.send("Resign"));
  const abort = () => sitting.host("AbortTable");
  const gone = state.players.filter((player) => player !== me && !player.bot && !player.connected);
  const removals = gone.map(({ seat, displayName: name }) => {
    const remove = () => sitting.host("RemovePlayer", { seat, seenSeq: state.seq });
    return grave(t("removeName", { name }), t("confirmRemove", { name }), t("remove"), remove);
  });
  /** @param {boolean} on */
  const setSound = (on) => {
    remember("sound", on);
    chime();
  };
  const dialog = showDialog(
    labels.variant.title,
    drawTerms(table),
    state.match?.previousTableId && drawStandings(state.match, state),
    field(t("sound"), checkbox("sound", Boolean(recall("sound")), setSound)),
    h(
      "div",
      { class: "buttons" },
      playing && me && !me.resigned && grave(t("resign"), t("confirmResign"), t("resign"), resign),
      isHost(pass) && !hasEnded(state) && grave(t("abort"), t("confirmAbort"), t("abort"), abort),
      isHost(pass) && playing && removals,
    ),
    watchToken && shareField(t("watchLink"), link({ table: pass.tableId, token: watchToken })),
    fold("rules", t("rules"), drawRules(table, table.rulesText)),
    seedCommitment && h("p", { class: "commitment" }, `${t("commitment")}: ${seedCommitment}`),
  );
}
