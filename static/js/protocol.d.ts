interface Presence extends ByColour<boolean> {
  watching: number;
  watchers: string[];
  away_since: ByColour<number | null>;
  nicks: ByColour<string | null>;
  bots: string[];
}

interface ChatLine {
  id: number;
  nick: string;
  bot: boolean;
  colour: Colour | null;
  text: string;
  at: number;
}

interface ChatUpdate {
  type: "chat";
  lines: ChatLine[];
  gone: number[];
}
