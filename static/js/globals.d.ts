// The shapes that the server sends and takes are in wire.d.ts, which `npm run types` writes.

/** A point of the board as two letters, column then row, as in SGF. */
type Point = string;
type ByColour<T> = Record<Colour, T>;
/** A request as a script makes it. The connection gives it an id. */
type Unsent<T> = T extends unknown ? Omit<T, "id"> : never;
type Command = Unsent<GameCommand | ChatRequest>;
type MoveChoice = Pick<Move, "move" | "enclose" | "enclose_all">;

// Django's script catalog defines these.
declare function gettext(text: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function pgettext(context: string, text: string): string;
declare function npgettext(context: string, one: string, many: string, count: number): string;
declare function interpolate(
  text: string,
  values: Record<string, string | number>,
  named: true,
): string;
