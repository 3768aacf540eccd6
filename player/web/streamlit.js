// Puts the player in a Streamlit page, and keeps the step in the address bar.

import { h } from "./dom.js";
import { Player } from "./player.js";

const loaded = (element) => new Promise((resolve, reject) => {
  Object.assign(element, { onload: resolve, onerror: reject });
  document.head.append(element);
});
const beside = (name) => new URL(name, import.meta.url);
const ready = Promise.all([
  loaded(h("script", { src: beside("plotly.min.js") })).then(() => window.Plotly),
  loaded(h("link", { rel: "stylesheet", href: beside("player.css") })),
]);

function linkTo(step) {
  const url = new URL(location.href);
  url.searchParams.set("step", step);
  return url.href;
}

/** The server hears of the step only while it asks, by saying which step it has `heard`. */
function report({ about, trigger }, step) {
  if (about.heard !== null && about.heard !== step) trigger("gesture", { step: (about.heard = step) });
}

/** After a reconnect Streamlit would wait for a click, with a picture of data that the server may have lost. */
function rerunOnReconnect(parentElement) {
  const app = document.querySelector("[data-test-connection-state]");
  new MutationObserver((_changes, observer) => {
    if (!parentElement.isConnected) observer.disconnect();
    else if (app.dataset.testConnectionState === "CONNECTED") parentElement.trigger("gesture", { step: parentElement.player.cursor.step });
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** `data` is a line of JSON about the film, then the film. Streamlit calls this again whenever it changes. */
export default async function show({ parentElement, data, setTriggerValue }) {
  const lineEnd = data.indexOf(10);
  const about = JSON.parse(new TextDecoder().decode(data.subarray(0, lineEnd)));
  const [Plotly] = await ready;
  if (!parentElement.isConnected) return;
  if (!parentElement.player) {
    const [page, step] = [location.pathname, Number.parseInt(new URLSearchParams(location.search).get("step"))];
    if (step >= 0) about.step = step;
    parentElement.player = new Player(parentElement, Plotly, {
      send: (change) => parentElement.trigger("gesture", change),
      rested: (step) => {
        if (location.pathname === page) history.replaceState(history.state, "", linkTo(step));
        report(parentElement, step);
      },
      link: (step) => `${linkTo(step).replace(/&lang=\w+|lang=\w+&/, "")}&lang=${parentElement.player.film.lang}`,
    });
    rerunOnReconnect(parentElement);
  }
  const isNew = about.id !== parentElement.about?.id;
  Object.assign(parentElement, { about, trigger: setTriggerValue });
  if (isNew) await parentElement.player.load(data.subarray(lineEnd + 1), about);
  if (!parentElement.player.playing) report(parentElement, parentElement.player.cursor.step);
}
