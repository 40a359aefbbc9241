addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(/** @type {any} */ (globalThis).clients.openWindow(event.notification.tag));
});
