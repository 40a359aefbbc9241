import { onClick } from "../lib/dom.js";
import { showToast } from "../lib/toast.js";

// Fetched at the first press, since most visits never need it.
onClick("#share", () =>
  import("./dialog.js").then(
    ({ openDialog }) => openDialog(),
    () => showToast(gettext("That cannot be done without a connection.")),
  ),
);
