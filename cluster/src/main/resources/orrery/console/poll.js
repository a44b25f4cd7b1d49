// Keeps a view's facts fresh, and keeps still while someone reads or copies them.

import { request, token } from "./api.js";
import { shared, useEffect, useState } from "./dom.js";

export const paused = shared(false);
export const selecting = shared(false);

function lookAtSelection() {
  const now = !getSelection().isCollapsed && Boolean(getSelection().anchorNode.parentElement?.closest("main"));
  if (now !== selecting.get()) selecting.set(now);
}

document.addEventListener("selectionchange", lookAtSelection);

const isHeld = () => paused.get() || selecting.get() || document.hidden;

/** A row that moves in its table loses the focus, so this gives it back once it is drawn. */
function keepFocus() {
  const focused = document.activeElement;
  setTimeout(() => document.activeElement === document.body && focused.focus({ preventScroll: true }));
}

/**
 * Asks again that long after each answer. It gives `data`, the answer `before` it, the `time` that
 * it came, and the `failure` of the latest request, which leaves the last answer in place.
 */
export function usePolled(topic, parameters, seconds) {
  const key = JSON.stringify([topic, parameters]);
  const [state, setState] = useState({});
  useEffect(() => {
    // A new token asks again at once, even while held, and keeps the last answer meanwhile.
    let last = state.key === key ? state : { key };
    let answered = false;
    let timer;
    let ended = false;
    const mayShow = () => !ended && !(answered && last.data && isHeld());
    async function poll() {
      // No event tells of a selection that went with its view.
      lookAtSelection();
      if (mayShow()) {
        const next = await request("GET", topic, parameters).then(
          (data) => ({ key, data, before: last.data, time: Date.now() }),
          (failure) => ({ ...last, failure }),
        );
        lookAtSelection();
        if (mayShow()) {
          answered = true;
          setState((last = next));
          keepFocus();
        }
      }
      if (!ended) timer = setTimeout(poll, (isHeld() || last.failure ? 1 : seconds) * 1000);
    }
    poll();
    return () => {
      ended = true;
      clearTimeout(timer);
    };
  }, [key, token.use()]);
  return state.key === key ? state : {};
}

/** The time, once a second. */
export function useNow() {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
