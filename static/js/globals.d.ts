// Django's script catalog defines these.
declare function gettext(text: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function interpolate(
  text: string,
  values: Record<string, string | number>,
  named: true,
): string;
