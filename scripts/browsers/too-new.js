// The names, from MDN's tables, of what one of the browsers listed in package.json lacks.
// The linters' plugins miss members such as `form.requestSubmit`, HTML, and the newest CSS values.
import { createRequire } from "node:module";
import browserslist from "browserslist";

const tables = createRequire(import.meta.url)("@mdn/browser-compat-data");
const MDN_NAMES = { ios_saf: "safari_ios" };
const browsers = browserslist().map((each) => {
  const [name, version] = each.split(" ");
  return { name: MDN_NAMES[name] ?? name, version: Number.parseFloat(version) };
});

/** Whether every listed browser has the feature under its standard name. */
function isSupported(feature) {
  return browsers.every(({ name, version }) =>
    [feature.__compat.support[name]].flat().some((range) => {
      if (range.flags || range.prefix || range.alternative_name) return false;
      const [added, removed] = [range.version_added, range.version_removed].map((number) =>
        Number.parseFloat(`${number}`.replace("≤", "")),
      );
      return added <= version && !(removed <= version);
    }),
  );
}

const childrenOf = (table) => Object.entries(table).filter(([, feature]) => feature.__compat);
const namesOf = (features) => features.map(([name]) => name);
const lacking = (features) => features.filter(([, feature]) => !isSupported(feature));

/** Types are not known here, so a name passes if any of its bearers is supported. */
function lackingEverywhere(features) {
  const supported = new Set(namesOf(features.filter(([, feature]) => isSupported(feature))));
  return [...new Set(namesOf(features))].filter((name) => !supported.has(name));
}

/** TypeScript refuses a member that only one engine has, and our own names may collide with it. */
function isWidelyAdopted([, feature]) {
  const engines = ["chrome", "firefox", "safari"].filter(
    (name) => [feature.__compat.support[name]].flat()[0].version_added,
  );
  return engines.length >= 2;
}

const interfaces = [...childrenOf(tables.api), ...childrenOf(tables.javascript.builtins)];
// An interface that is lacking as a whole is caught by its own name or by the member that leads
// to it.
const reachable = interfaces.filter(([, feature]) => isSupported(feature));
const lackingMembers = lackingEverywhere(
  reachable.flatMap(([, feature]) => childrenOf(feature)).filter(isWidelyAdopted),
);
const elements = childrenOf(tables.html.elements);

export const globals = namesOf(lacking(interfaces));
export const members = lackingMembers.filter((name) => /^[a-z][a-zA-Z\d]*$/.test(name));
export const staticMembers = reachable.flatMap(([object, feature]) =>
  namesOf(lacking(childrenOf(feature))).map((name) => ({
    object,
    property: name.replace(/_static$/, ""),
  })),
);
export const events = lackingMembers.flatMap((name) => name.match(/^(.+)_event$/)?.[1] ?? []);
export const staticBlocks = !isSupported(tables.javascript.classes.static.initialization_blocks);
export const lookbehinds = !isSupported(tables.javascript.regular_expressions.lookbehind_assertion);
export const tags = namesOf(lacking(elements));
export const globalAttributes = namesOf(lacking(childrenOf(tables.html.global_attributes)));
export const attributesByTag = elements.map(([tag, feature]) => ({
  tag,
  attributes: namesOf(lacking(childrenOf(feature))),
}));

const descendantsOf = (table) =>
  childrenOf(table).flatMap((child) => [child, ...descendantsOf(child[1])]);

export const cssFunctions = lackingEverywhere(
  descendantsOf(tables.css.types).filter(
    ([name, { __compat }]) => __compat.description === `<code>${name}()</code>`,
  ),
);
export const cssKeywordsByProperty = Object.fromEntries(
  childrenOf(tables.css.properties)
    .filter(([, feature]) => isSupported(feature))
    .map(([property, feature]) => [property, namesOf(lacking(childrenOf(feature)))]),
);
