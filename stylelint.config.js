// Refuses CSS that the browsers listed in package.json lack. The first plugin reads MDN's tables,
// which know properties and values; the second reads caniuse, which knows syntax such as nesting.
import { cssFunctions, cssKeywordsByProperty } from "./scripts/browsers/too-new.js";

export default {
  plugins: ["stylelint-browser-compat", "stylelint-no-unsupported-browser-features"],
  rules: {
    "function-disallowed-list": cssFunctions,
    "declaration-property-value-disallowed-list": {
      ...cssKeywordsByProperty,
      "align-content": [],
      cursor: [],
    },
    "plugin/browser-compat": [
      true,
      {
        allow: {
          prefix: false,
          // A page loses only polish where these are missing or partly done.
          features: [
            "at-rules.page",
            "at-rules.page.size",
            "properties.-webkit-tap-highlight-color",
            "properties.accent-color",
            "properties.align-content.flex_context.start_end",
            "properties.field-sizing",
            "properties.outline",
            "properties.resize",
            // Written together with its -webkit- form.
            "properties.user-select",
          ],
        },
      },
    ],
    "plugin/no-unsupported-browser-features": [
      true,
      {
        ignorePartialSupport: true,
        // Missing only on devices that have no mouse, or no touch screen. Without `@page`, the
        // printer's own paper and margins apply.
        ignore: ["css-paged-media", "css-resize", "css3-cursors", "css-touch-action"],
      },
    ],
  },
};
