// Refuses CSS that the browsers listed in package.json lack. The first plugin reads MDN's tables,
// which know properties and values; the second reads caniuse, which knows syntax such as nesting.
export default {
  plugins: ["stylelint-browser-compat", "stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/browser-compat": [
      true,
      {
        allow: {
          // A page loses only polish where these are missing or partly done.
          features: [
            "properties.-webkit-tap-highlight-color",
            "properties.accent-color",
            "properties.align-content.flex_context.start_end",
            "properties.field-sizing",
            "properties.outline",
            "properties.resize",
          ],
        },
      },
    ],
    "plugin/no-unsupported-browser-features": [
      true,
      {
        ignorePartialSupport: true,
        // Missing only on devices that have no mouse, or no touch screen.
        ignore: ["css-resize", "css3-cursors", "css-touch-action"],
      },
    ],
  },
};
