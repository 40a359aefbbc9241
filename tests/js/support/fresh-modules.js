// A hook of Node's loader. What `module.js?load=1` imports gets that query too, and so runs anew.
export async function resolve(specifier, context, nextResolve) {
  const resolved = await nextResolve(specifier, context);
  const query = /\?load=\d+$/.exec(context.parentURL)?.[0] ?? "";
  return { ...resolved, url: resolved.url + query };
}
