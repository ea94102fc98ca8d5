import type { State } from "./gen/kozyr/v1/table_pb.js";

const MOST_PLAYERS = 10_000; // deserted tables are never forgotten otherwise

interface Player {
  token?: string;
  tableId?: string;
  userId?: string;
}

/** The last state that each player was handed, so that his move can name it in `seenSeq`. */
export class SeenStates {
  readonly #offered = new Map<string, { seq: number; moves: string[] }>();

  remember(player: Player, { tableId, seq, legalMoves }: State): void {
    const key = keyOf({ token: player.token, userId: player.userId, tableId });
    this.#offered.delete(key);
    if (legalMoves.length) this.#offered.set(key, { seq, moves: legalMoves.map((m) => m.text) });
    const [oldest = ""] = this.#offered.keys();
    if (this.#offered.size > MOST_PLAYERS) this.#offered.delete(oldest);
  }

  /** A move that the state did not list was not chosen from it, and gets no `seenSeq`. */
  seqFor(player: Player, move: string): number | undefined {
    const offered = this.#offered.get(keyOf(player));
    return offered?.moves.includes(move) ? offered.seq : undefined;
  }
}

function keyOf({ token = "", tableId, userId }: Player): string {
  return userId ? `${tableId} ${userId}` : token.trim();
}
