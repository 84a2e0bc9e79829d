import { h, render } from "preact";
import { App } from "./app";
import { remember, send } from "./extension-link";
import type { ToPanel } from "./messages";
import "./panel.css";

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  remember(data.visit);
  render(h(App, { ...data, key: data.visitId }), document.body);
});
send({ kind: "ready" });
