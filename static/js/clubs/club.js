import { joinRoom } from "../net/room.js";

// Not this page's address, since a refused form leaves its own in the browser's bar.
joinRoom(`/ws${location.pathname.split("/", 3).join("/")}/`);
