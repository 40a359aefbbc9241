// Refuses JavaScript and HTML that the browsers listed in package.json lack. Style is Biome's job.
import html from "@html-eslint/eslint-plugin";
import htmlParser, { TEMPLATE_ENGINE_SYNTAX } from "@html-eslint/parser";
import compat from "eslint-plugin-compat";
import ecmascript from "eslint-plugin-es-x";
import * as tooNew from "./scripts/browsers/too-new.js";

const message = "A browser listed in package.json lacks it.";
// Used only after asking whether the browser has them, or harmless where they are ignored.
const OPTIONAL = [
  ...["Notification", "getNotifications", "showNotification", "notificationclick"],
  ...["PushManager", "pushManager", "push"],
  ...["autocapitalize", "autofocus", "beforeunload", "contextmenu", "wheel"],
  ...["touchstart", "touchmove", "touchend", "touchcancel"],
];
// Members of our own objects that share a name with a new one of the browser's.
const OUR_OWN = ["bytes", "command", "connection", "handle", "side", "variant"];

const refused = (names) => names.filter((name) => ![...OPTIONAL, ...OUR_OWN].includes(name));
const anyOf = (names) => `^(${refused(names).join("|")})$`;

export default [
  {
    files: ["static/js/**/*.js"],
    // Later syntax does not parse. Of what came before, the browsers may lack two things.
    languageOptions: { ecmaVersion: 2022 },
    plugins: { compat, ecmascript },
    settings: { polyfills: OPTIONAL, ignoreConditionalChecks: true },
    rules: {
      "compat/compat": "error",
      "ecmascript/no-class-static-block": tooNew.staticBlocks ? "error" : "off",
      "ecmascript/no-regexp-lookbehind-assertions": tooNew.lookbehinds ? "error" : "off",
      "no-restricted-globals": [
        "error",
        ...refused([...new Set([...tooNew.globals, ...tooNew.members])]).map((name) => ({
          name,
          message,
        })),
      ],
      "no-restricted-properties": [
        "error",
        ...refused(tooNew.members).map((property) => ({ property, message })),
        ...tooNew.staticMembers.map((member) => ({ ...member, message })),
      ],
      "no-restricted-syntax": [
        "error",
        ...[
          `[callee.property.name=addEventListener] > Literal[value=/${anyOf(tooNew.events)}/]`,
          `[callee.name=addEventListener] > Literal[value=/${anyOf(tooNew.events)}/]`,
          `[callee.name=html] > Literal:first-child[value=/${anyOf(tooNew.tags)}/]`,
          `[callee.name=html] > * > Property[key.name=/${anyOf(tooNew.members)}/]`,
        ].map((selector) => ({ selector, message })),
      ],
    },
  },
  {
    files: ["templates/**/*.html"],
    languageOptions: {
      parser: htmlParser,
      parserOptions: { templateEngineSyntax: TEMPLATE_ENGINE_SYNTAX.TWIG },
    },
    plugins: { html },
    rules: {
      "html/no-restricted-tags": ["error", { tagPatterns: [anyOf(tooNew.tags)], message }],
      "html/no-restricted-attrs": [
        "error",
        { tagPatterns: [".*"], attrPatterns: [anyOf(tooNew.globalAttributes)], message },
        ...tooNew.attributesByTag.map(({ tag, attributes }) => ({
          tagPatterns: [`^${tag}$`],
          attrPatterns: [anyOf(attributes)],
          message,
        })),
      ],
    },
  },
];
