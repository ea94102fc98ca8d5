// The part of `ws` that is used: it stands in for the WebSocket that Node 20 lacks.
declare module "ws" {
  export const WebSocket: typeof globalThis.WebSocket;
}
