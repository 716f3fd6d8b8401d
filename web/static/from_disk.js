// A plain script, since browsers run no module from a file.
if (location.protocol === "file:") {
  addEventListener("DOMContentLoaded", () => {
    /** @type {HTMLElement} */ (document.querySelector("main p")).textContent =
      "A browser cannot run this game straight from a folder. To serve it, run " +
      "“python3 -m http.server --bind 127.0.0.1” in that folder, and open http://127.0.0.1:8000/. " +
      "Or put the folder on any static host.";
  });
}
